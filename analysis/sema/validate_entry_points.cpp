// The rules for entry points: what each stage needs, and which system values it reads and writes.
#include "analysis/language/semantics.h"
#include "analysis/sema/queries.h"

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

} // namespace

void Checker::validateSemantic(const EntryPoint& entryPoint, DeclId decl, TermId type, bool isOutput,
                               int& depthOutputs) {
  const syntax::Tree& tree = treeOf(at(decl).place);
  for (const NodeId node : tree.children(slotOf(decl, syntax::Modifiers))) {
    const Name name = tree[node].name;
    if (tree[node].kind != Kind::Semantic || !name.text().starts_with_insensitive("SV_"))
      continue;
    const Place where{at(decl).place.unit, at(decl).place.tree, node};
    const std::optional<SystemValue> value = findSystemValue(name.text());
    if (!value) {
      report(where, unknownSystemValue, name);
      continue;
    }

    const SystemValueInfo& info = infoOf(*value);
    while (builtinOf(type) == Builtin::Array)
      type = at(type).args[0];
    if (!(isOutput ? info.writers : info.readers).has(entryPoint.stage))
      report(where, wrongDirection, name, isOutput ? "an output" : "an input", nameOf(entryPoint.stage));
    else if (!fits(info, shapeOf(isKind(type, DeclKind::Enum) ? typeOf(type) : type)))
      *value == SystemValue::DispatchThreadID ? report(where, badThreadId, type) : report(where, wrongType, name, type);
    else if (isDepth(*value) && ++depthOutputs > 1)
      report(where, secondDepth);
  }
}

void Checker::validateVarying(const EntryPoint& entryPoint, DeclId decl, TermId type, bool isOutput,
                              int& depthOutputs) {
  validateSemantic(entryPoint, decl, type, isOutput, depthOutputs);
  const StringRef name = at(type).decl && builtinOf(type) == Builtin::Opaque ? at(at(type).decl).name.text() : "";
  const Stage stage = entryPoint.stage;
  const Shape shape = shapeOf(type);
  const auto exceeds = [&](TermId size) { return integerOf(size) > 4; };
  const Shape indices = name == "OutputIndices" ? shapeOf(at(type).args[0]) : Shape{};
  const bool isInvalid = builtinOf(type) == Builtin::Pair ||
                         (shape.rank == Shape::Rank::Matrix && (exceeds(shape.rows) || exceeds(shape.columns))) ||
                         (name.ends_with("Stream") && stage != Stage::Geometry) ||
                         (name.starts_with("Output") && name != "OutputPatch" && stage != Stage::Mesh) ||
                         (indices && (indices.scalar != Scalar::UInt32 || integerOf(indices.columns) > 3));
  if (isInvalid)
    report(at(decl).kind == DeclKind::Field ? entryPoint.function : decl, badVarying, type);
  // What neighbouring stages share is often one struct, so only what the stage itself starts or ends with is checked.
  if (builtinOf(type) == Builtin::None && recursionDepth < 8 &&
      (stage == Stage::Vertex || stage == Stage::Compute || isOutput)) {
    ++recursionDepth;
    for (const TermId field : fieldsOf(type))
      validateVarying(entryPoint, at(field).decl, typeOf(field), isOutput, depthOutputs);
    --recursionDepth;
  }
}

void Checker::validateStageNeeds(const EntryPoint& entryPoint) {
  const DeclId function = entryPoint.function;
  const Signature& signature = declaredSignature(function);
  const auto takes = [&](StringRef suffix) {
    return llvm::any_of(signature.parameters, [&](const SignatureParameter& p) {
      return at(p.type).hasError || (at(p.type).decl && at(at(p.type).decl).name.text().ends_with(suffix));
    });
  };
  bool outputsAreBroken = false;
  for (const SignatureParameter& p : signature.parameters) {
    if (!attributeOf(p.decl, Attr::Vertices) && !attributeOf(p.decl, Attr::Indices) &&
        !attributeOf(p.decl, Attr::Primitives))
      continue;
    const bool isArray = builtinOf(p.type) == Builtin::Opaque;
    if (!at(p.type).hasError && (!isArray || integerOf(at(p.type).args.back()) == unsizedLength)) {
      report(p.decl, isArray ? meshOutputUnsized : meshOutputNotArray, p.decl);
      outputsAreBroken = true;
    }
  }
  if (entryPoint.stage == Stage::Geometry && !takes("Stream"))
    report(function, needsStream);
  else if (entryPoint.stage == Stage::Geometry && !attributeOf(function, Attr::MaxVertexCount))
    report(function, needsVertexCount);
  else if (entryPoint.stage == Stage::Mesh && !attributeOf(function, Attr::OutputTopology))
    report(function, needsTopology);
  else if (entryPoint.stage == Stage::Mesh && !outputsAreBroken &&
           (!takes("OutputVertices") || !takes("OutputIndices")))
    report(function, needsMeshOutputs);
  if (builtinOf(signature.result) == Builtin::Array)
    report(function, returnsArray, signature.result);
  else if (holdsResource(*this, signature.result))
    report(function, returnsResource, signature.result);
}

void Checker::validateEntryPoints(ModuleId module) {
  if (std::exchange(modules[module].entryPointsAreValidated, true))
    return;
  for (const EntryPoint& entryPoint : entryPointsOf(module)) {
    // Without `[shader]`, the stage is only a guess.
    const bool isStated = attributeOf(entryPoint.function, Attr::Shader) || !options.entryPoints.empty() ||
                          entryPoint.stage == Stage::Compute || entryPoint.stage == Stage::Mesh;
    // The parameters of the ray tracing stages are not varyings.
    if (!isStated || !(stages::Drawing | Stage::Compute | Stage::Node).has(entryPoint.stage))
      continue;
    const Enter enter(*this, entryPoint.function);
    validateStageNeeds(entryPoint);
    const Signature& signature = declaredSignature(entryPoint.function);
    int depthOutputs = 0;
    for (const SignatureParameter& p : signature.parameters) {
      if (at(p.decl).has(Trait::Uniform) || attributeOf(p.decl, Attr::Payload))
        continue;
      const bool isMeshOutput = entryPoint.stage == Stage::Mesh && builtinOf(p.type) == Builtin::Opaque;
      if (p.passing != Passing::Out && !isMeshOutput)
        validateVarying(entryPoint, p.decl, p.type, false, depthOutputs);
      if (p.passing == Passing::Out || p.passing == Passing::InOut || isMeshOutput)
        validateVarying(entryPoint, p.decl, p.type, true, depthOutputs);
    }
    validateVarying(entryPoint, entryPoint.function, signature.result, true, depthOutputs);
  }
}

} // namespace patois::sema
