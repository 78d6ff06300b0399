// What passes into and out of a stage: the types that can, and the system values that each stage has.
#include "analysis/language/semantics.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<Name> unknownSystemValue{49999, "there is no system value '{0}'"};
constexpr Message<Name, StringRef, StringRef> wrongDirection{30702, "'{0}' cannot be {1} of a {2} shader"};
constexpr Message<Name, TermId> wrongType{30701, "'{0}' cannot have the type '{1}'"};
constexpr Message<TermId> badThreadId{38024, "a thread's id is one to three integers, not '{0}'"};
constexpr Message<> secondDepth{30705, "this shader writes a depth already"};
constexpr Message<TermId> badVarying{38050, "a value of type '{0}' cannot pass into or out of this stage"};
constexpr Message<Name> primitiveInVertex{30703,
                                          "'{0}' belongs to a primitive, so it must be in the 'primitives' output"};

/// The parameter or result that is being walked.
struct Varying {
  Stage stage = Stage::None;
  /// Where a type that cannot pass is reported.
  DeclId root;
  bool isOutput = false;
  /// Inside the vertices or indices of a mesh shader.
  bool isOfVertex = false;
  unsigned depth = 0;
};

/// Bit N says that the source may have N components.
unsigned componentCountsOf(const SystemValueInfo& info) {
  if (info.value == SystemValue::Barycentrics)
    return 0b1000;
  switch (info.shape) {
  case ValueShape::Two: return 0b100;
  case ValueShape::Three: return isReal(info.element) ? 0b1100 : 0b1110;
  case ValueShape::Four: return 0b11100;
  default: return 0b10;
  }
}

bool fits(Context& cx, const SystemValueInfo& info, TermId type) {
  if (info.shape == ValueShape::Anything || cx[type].hasParameters)
    return true;

  const bool mayBeArray =
      llvm::is_contained({ValueShape::OuterFactors, ValueShape::InnerFactors, ValueShape::Distances}, info.shape);
  if (mayBeArray && builtinOf(cx, type) == Builtin::Array)
    type = cx[type].args[0];

  const Shape shape = shapeOf(cx, type);
  const int64_t count = shape.rank == Shape::Rank::Scalar ? 1 : integerOf(cx, shape.columns).value_or(0);
  if (!shape || shape.rank == Shape::Rank::Matrix || count < 1 || count > 4 ||
      (componentCountsOf(info) >> count & 1) == 0)
    return false;
  return shape.category == shapeOf(cx, scalarType(cx, info.element)).category;
}

bool isThreadId(Context& cx, TermId type) {
  const Shape shape = shapeOf(cx, type);
  const bool isWord = shape.scalar == Scalar::Int32 || shape.scalar == Scalar::UInt32;
  return isWord && shape.rank != Shape::Rank::Matrix && integerOf(cx, shape.columns).value_or(1) <= 3;
}

bool isDepth(SystemValue value) {
  return value == SystemValue::Depth || value == SystemValue::DepthGreaterEqual || value == SystemValue::DepthLessEqual;
}

bool isStream(StringRef name) { return name == "PointStream" || name == "LineStream" || name == "TriangleStream"; }

bool isMeshOutput(StringRef name) {
  return name == "OutputVertices" || name == "OutputIndices" || name == "OutputPrimitives";
}

bool canPass(Context& cx, Stage stage, TermId type) {
  const StringRef name = libraryNameOf(cx, type);
  if (builtinOf(cx, type) == Builtin::Pair || name == "Atomic")
    return false;
  if ((isStream(name) && stage != Stage::Geometry) || (isMeshOutput(name) && stage != Stage::Mesh))
    return false;
  if (!(stages::MakingVertices | Stage::Fragment).has(stage))
    return true;

  if (name == "OutputIndices") {
    const Shape indices = shapeOf(cx, cx[type].args[0]);
    return cx[type].hasParameters || (indices.scalar == Scalar::UInt32 && isThreadId(cx, cx[type].args[0]));
  }
  const auto isSide = [&](TermId size) { return integerOf(cx, size).value_or(1) >= 1 && integerOf(cx, size) <= 4; };
  if (builtinOf(cx, type) == Builtin::Matrix)
    return isSide(cx[type].args[1]) && isSide(cx[type].args[2]);
  return name != "CoopVec" && name != "CoopMat";
}

/// Walks one entry point's parameters and result.
class Walker {
public:
  explicit Walker(Context& cx) : cx(cx) {}

  void visit(Varying varying, DeclId decl, TermId type) {
    if (cx[type].hasError || ++varying.depth > deepest || ++visited > mostFields)
      return;

    type = unwrapped(type);
    if (!canPass(cx, varying.stage, withoutArrays(cx, type)))
      report(cx, varying.root, badVarying, withoutArrays(cx, type));

    if (const StringRef name = libraryNameOf(cx, type); isStream(name) || isMeshOutput(name)) {
      varying.isOutput = true;
      varying.isOfVertex = name == "OutputVertices" || name == "OutputIndices";
      type = unwrapped(cx[type].args[0]);
    }

    if (builtinOf(cx, type) == Builtin::None)
      for (const TermId field : fieldsOf(cx, type))
        visit(varying, cx[field].decl, typeOf(cx, field));

    const syntax::Tree& tree = cx.treeOf(cx[decl].place);
    for (const NodeId node : tree.children(slotOf(cx, decl, syntax::Modifiers)))
      if (tree[node].kind == Kind::Semantic && tree[node].name.text().starts_with_insensitive("SV_"))
        checkSystemValue(varying, {cx[decl].place.unit, cx[decl].place.tree, node}, type);
  }

private:
  /// Each level of structs can double the fields.
  static constexpr unsigned deepest = 16;
  static constexpr unsigned mostFields = 10'000;

  TermId unwrapped(TermId type) const { return libraryNameOf(cx, type) == "Conditional" ? cx[type].args[0] : type; }

  void checkSystemValue(const Varying& varying, Place where, TermId type) {
    const Name name = cx.treeOf(where)[where.node].name;
    const std::optional<SystemValue> value = findSystemValue(name.text());
    if (!value) {
      report(cx, where, unknownSystemValue, name);
      return;
    }

    const SystemValueInfo& info = infoOf(*value);
    const bool isOwnThreadId =
        *value == SystemValue::DispatchThreadID && varying.stage == Stage::Compute && varying.depth == 1;
    if (isOwnThreadId && !isThreadId(cx, type) && cx[varying.root].kind == DeclKind::Parameter)
      report(cx, where, badThreadId, type);
    else if (varying.isOfVertex && info.isOfPrimitive)
      report(cx, where, primitiveInVertex, name);
    else if (!(varying.isOutput ? info.writers : info.readers).has(varying.stage))
      report(cx, where, wrongDirection, name, varying.isOutput ? "an output" : "an input", nameOf(varying.stage));
    else if (!fits(cx, info, type))
      report(cx, where, wrongType, name, type);
    else if (isDepth(*value) && std::exchange(writesDepth, true))
      report(cx, where, secondDepth);
  }

  Context& cx;
  unsigned visited = 0;
  bool writesDepth = false;
};

} // namespace

void validateVaryings(Context& cx, const EntryPoint& entryPoint) {
  const Signature& signature = declaredSignature(cx, entryPoint.function);
  Walker walker(cx);
  for (const SignatureParameter& parameter : signature.parameters) {
    const DeclId decl = parameter.decl;
    if (cx[decl].has(Trait::Uniform) || attributeOf(cx, decl, Attr::Payload))
      continue;

    if (parameter.passing != Passing::Out)
      walker.visit({entryPoint.stage, decl}, decl, parameter.type);
    if (parameter.passing == Passing::Out || parameter.passing == Passing::InOut)
      walker.visit({entryPoint.stage, decl, true}, decl, parameter.type);
  }
  walker.visit({entryPoint.stage, entryPoint.function, true}, entryPoint.function, signature.result);
}

} // namespace patois::sema
