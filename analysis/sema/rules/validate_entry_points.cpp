// The rules for entry points: what each stage needs, and which system values it reads and writes.
#include "analysis/language/semantics.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::sema {
namespace {

constexpr Message<Name> unknownSystemValue{49999, "there is no system value '{0}'"};
constexpr Message<Name, StringRef, StringRef> wrongDirection{30702, "'{0}' cannot be {1} of a {2} shader"};
constexpr Message<Name, TermId> wrongType{30701, "'{0}' cannot have the type '{1}'"};
constexpr Message<TermId> badThreadId{38024, "a thread's id is one to three integers, not '{0}'"};
constexpr Message<> secondDepth{30705, "this shader writes a depth already"};
constexpr Message<TermId> badVarying{38050, "a value of type '{0}' cannot pass into or out of this stage"};
constexpr Message<TermId> returnsResource{38011, "an entry point cannot return the resource '{0}'"};
constexpr Message<TermId> returnsArray{38012, "an entry point cannot return the array '{0}'"};
constexpr Message<> needsStream{38045, "a geometry shader needs an 'inout' stream parameter"};
constexpr Message<> needsVertexCount{38046, "a geometry shader needs '[maxvertexcount]'"};
constexpr Message<> needsTopology{38047, "a mesh shader needs '[outputtopology]'"};
constexpr Message<> needsMeshOutputs{38048, "a mesh shader needs outputs for both its vertices and its indices"};
constexpr Message<DeclId> meshOutputNotArray{54002, "the mesh output '{0}' must be an array"};
constexpr Message<DeclId> meshOutputUnsized{54003, "the mesh output '{0}' needs a size"};

bool fits(const SystemValueInfo& value, const Shape& shape) {
  if (!shape || value.shape == ValueShape::Anything)
    return true;
  if (isReal(value.element))
    return shape.category == Shape::Category::Real;
  return shape.category == Shape::Category::Integer ||
         (shape.category == Shape::Category::Bool && value.element == Scalar::Bool);
}

bool isDepth(SystemValue value) {
  return value == SystemValue::Depth || value == SystemValue::DepthGreaterEqual || value == SystemValue::DepthLessEqual;
}

void validateSemantic(Context& cx, const EntryPoint& entryPoint, DeclId decl, TermId type, bool isOutput,
                      int& depthOutputs) {
  const syntax::Tree& tree = cx.treeOf(cx[decl].place);
  for (const NodeId node : tree.children(slotOf(cx, decl, syntax::Modifiers))) {
    const Name name = tree[node].name;
    if (tree[node].kind != Kind::Semantic || !name.text().starts_with_insensitive("SV_"))
      continue;
    const Place where{cx[decl].place.unit, cx[decl].place.tree, node};
    const std::optional<SystemValue> value = findSystemValue(name.text());
    if (!value) {
      report(cx, where, unknownSystemValue, name);
      continue;
    }

    const SystemValueInfo& info = infoOf(*value);
    while (builtinOf(cx, type) == Builtin::Array)
      type = cx[type].args[0];
    if (!(isOutput ? info.writers : info.readers).has(entryPoint.stage))
      report(cx, where, wrongDirection, name, isOutput ? "an output" : "an input", nameOf(entryPoint.stage));
    else if (!fits(info, shapeOf(cx, isKind(cx, type, DeclKind::Enum) ? typeOf(cx, type) : type)))
      *value == SystemValue::DispatchThreadID ? report(cx, where, badThreadId, type)
                                              : report(cx, where, wrongType, name, type);
    else if (isDepth(*value) && ++depthOutputs > 1)
      report(cx, where, secondDepth);
  }
}

void validateVarying(Context& cx, const EntryPoint& entryPoint, DeclId decl, TermId type, bool isOutput,
                     int& depthOutputs) {
  validateSemantic(cx, entryPoint, decl, type, isOutput, depthOutputs);
  const StringRef name = cx[type].decl && builtinOf(cx, type) == Builtin::Opaque ? cx[cx[type].decl].name.text() : "";
  const Stage stage = entryPoint.stage;
  const Shape shape = shapeOf(cx, type);
  const auto exceeds = [&](TermId size) { return integerOf(cx, size) > 4; };
  const Shape indices = name == "OutputIndices" ? shapeOf(cx, cx[type].args[0]) : Shape{};
  const bool isInvalid = builtinOf(cx, type) == Builtin::Pair ||
                         (shape.rank == Shape::Rank::Matrix && (exceeds(shape.rows) || exceeds(shape.columns))) ||
                         (name.ends_with("Stream") && stage != Stage::Geometry) ||
                         (name.starts_with("Output") && name != "OutputPatch" && stage != Stage::Mesh) ||
                         (indices && (indices.scalar != Scalar::UInt32 || integerOf(cx, indices.columns) > 3));
  if (isInvalid)
    report(cx, cx[decl].kind == DeclKind::Field ? entryPoint.function : decl, badVarying, type);
  // What neighbouring stages share is often one struct, so only what the stage itself starts or ends with is checked.
  if (builtinOf(cx, type) == Builtin::None && cx.inquiry.recursionDepth < 8 &&
      (stage == Stage::Vertex || stage == Stage::Compute || isOutput)) {
    ++cx.inquiry.recursionDepth;
    for (const TermId field : fieldsOf(cx, type))
      validateVarying(cx, entryPoint, cx[field].decl, typeOf(cx, field), isOutput, depthOutputs);
    --cx.inquiry.recursionDepth;
  }
}

void validateStageNeeds(Context& cx, const EntryPoint& entryPoint) {
  const DeclId function = entryPoint.function;
  const Signature& signature = declaredSignature(cx, function);
  const auto takes = [&](StringRef suffix) {
    return llvm::any_of(signature.parameters, [&](const SignatureParameter& p) {
      return cx[p.type].hasError || (cx[p.type].decl && cx[cx[p.type].decl].name.text().ends_with(suffix));
    });
  };
  bool outputsAreBroken = false;
  for (const SignatureParameter& p : signature.parameters) {
    if (!attributeOf(cx, p.decl, Attr::Vertices) && !attributeOf(cx, p.decl, Attr::Indices) &&
        !attributeOf(cx, p.decl, Attr::Primitives))
      continue;
    const bool isArray = builtinOf(cx, p.type) == Builtin::Opaque;
    if (!cx[p.type].hasError && (!isArray || integerOf(cx, cx[p.type].args.back()) == unsizedLength)) {
      report(cx, p.decl, isArray ? meshOutputUnsized : meshOutputNotArray, p.decl);
      outputsAreBroken = true;
    }
  }
  if (entryPoint.stage == Stage::Geometry && !takes("Stream"))
    report(cx, function, needsStream);
  else if (entryPoint.stage == Stage::Geometry && !attributeOf(cx, function, Attr::MaxVertexCount))
    report(cx, function, needsVertexCount);
  else if (entryPoint.stage == Stage::Mesh && !attributeOf(cx, function, Attr::OutputTopology))
    report(cx, function, needsTopology);
  else if (entryPoint.stage == Stage::Mesh && !outputsAreBroken &&
           (!takes("OutputVertices") || !takes("OutputIndices")))
    report(cx, function, needsMeshOutputs);
  if (builtinOf(cx, signature.result) == Builtin::Array)
    report(cx, function, returnsArray, signature.result);
  else if (holdsResource(cx, signature.result))
    report(cx, function, returnsResource, signature.result);
}

} // namespace

void validateEntryPoints(Context& cx, ModuleId module) {
  for (const EntryPoint& entryPoint : entryPointsOf(cx, module)) {
    // Without `[shader]`, the stage is only a guess.
    const bool isStated = attributeOf(cx, entryPoint.function, Attr::Shader) || !cx.options.entryPoints.empty() ||
                          entryPoint.stage == Stage::Compute || entryPoint.stage == Stage::Mesh;
    // The parameters of the ray tracing stages are not varyings.
    if (!isStated || !(stages::Drawing | Stage::Compute | Stage::Node).has(entryPoint.stage))
      continue;
    Context inner(cx, entryPoint.function);
    inner.findings = cx.findings;
    validateStageNeeds(inner, entryPoint);
    const Signature& signature = declaredSignature(inner, entryPoint.function);
    int depthOutputs = 0;
    for (const SignatureParameter& p : signature.parameters) {
      if (inner[p.decl].has(Trait::Uniform) || attributeOf(inner, p.decl, Attr::Payload))
        continue;
      const bool isMeshOutput = entryPoint.stage == Stage::Mesh && builtinOf(inner, p.type) == Builtin::Opaque;
      if (p.passing != Passing::Out && !isMeshOutput)
        validateVarying(inner, entryPoint, p.decl, p.type, false, depthOutputs);
      if (p.passing == Passing::Out || p.passing == Passing::InOut || isMeshOutput)
        validateVarying(inner, entryPoint, p.decl, p.type, true, depthOutputs);
    }
    validateVarying(inner, entryPoint, entryPoint.function, signature.result, true, depthOutputs);
  }
}

} // namespace patois::sema
