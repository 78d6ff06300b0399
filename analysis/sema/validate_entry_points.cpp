// The rules for entry points: what each stage needs, and which system values it reads and writes.
#include "analysis/sema/queries.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::sema {
namespace {

constexpr Message<Name> unknownSystemValue{49999, "there is no system value '{0}'"};
constexpr Message<Name, StringRef, Name> wrongDirection{30702, "'{0}' cannot be {1} of a {2} shader"};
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

/// Stages are letters: Vertex, Hull, Domain, Geometry, Fragment, Compute, Mesh, Amplification, Node.
struct SystemValue {
  StringRef name;
  StringRef readIn;
  StringRef writtenIn;
  /// `f` for floating point, `i` for integers, `b` for bool; `*` for anything.
  char element;
};

constexpr SystemValue systemValues[] = {
    {"barycentrics", "f", "", 'f'},
    {"clipdistance", "f", "vghdm", 'f'},
    {"coverage", "f", "f", 'i'},
    {"culldistance", "f", "vghdm", 'f'},
    {"cullprimitive", "", "m", 'b'},
    {"depth", "", "f", 'f'},
    {"depthgreaterequal", "", "f", 'f'},
    {"depthlessequal", "", "f", 'f'},
    {"deviceindex", "vhdgfcma", "", 'i'},
    {"dispatchgrid", "n", "n", '*'},
    {"dispatchthreadid", "cman", "", 'i'},
    {"domainlocation", "d", "", 'f'},
    {"drawindex", "vma", "", 'i'},
    {"fraginvocationcount", "f", "", 'i'},
    {"fragsize", "f", "", 'i'},
    {"groupid", "cman", "", 'i'},
    {"groupindex", "cman", "", 'i'},
    {"groupthreadid", "cman", "", 'i'},
    {"gsinstanceid", "g", "", 'i'},
    {"innercoverage", "f", "", 'i'},
    {"insidetessfactor", "d", "h", 'f'},
    {"instanceid", "vf", "v", 'i'},
    {"intersectionattributes", "*", "*", '*'},
    {"isfrontface", "f", "g", 'b'},
    {"outputcontrolpointid", "h", "", 'i'},
    {"pointcoord", "f", "", 'f'},
    {"pointsize", "", "vgm", 'f'},
    {"position", "fg", "vghdm", 'f'},
    {"primitiveid", "fghd", "gm", 'i'},
    {"raypayload", "*", "*", '*'},
    {"rendertargetarrayindex", "f", "vghdm", 'i'},
    {"sampleindex", "f", "", 'i'},
    {"shadingrate", "f", "vgm", 'i'},
    {"startinstancelocation", "v", "", 'i'},
    {"startvertexlocation", "v", "", 'i'},
    {"stencilref", "", "f", 'i'},
    {"target", "*", "*", '*'},
    {"tessfactor", "d", "h", 'f'},
    {"vertexid", "v", "", 'i'},
    {"viewid", "vhdgmf", "", 'i'},
    {"viewportarrayindex", "f", "vghdm", 'i'},
    {"vulkaninstanceid", "v", "", 'i'},
    {"vulkansampleposition", "f", "", 'f'},
    {"vulkanvertexid", "v", "", 'i'},
    {"waveindex", "c", "", 'i'},
    {"wavelanecount", "vhdgfcma", "", 'i'},
    {"wavelaneindex", "vhdgfcma", "", 'i'},
};

/// Zero for the ray tracing stages, whose parameters are not varyings.
char letterOf(Name stage) {
  constexpr const char* stages[] = {"vertex",  "hull", "domain",        "geometry", "fragment",
                                    "compute", "mesh", "amplification", "node"};
  return llvm::is_contained(stages, stage.text()) ? stage.text()[0] : '\0';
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
    const std::string key = name.text().drop_front(3).rtrim("0123456789").lower();
    const auto* value = llvm::find_if(systemValues, [&](const SystemValue& v) { return v.name == key; });
    if (value == std::end(systemValues)) {
      report(where, unknownSystemValue, name);
      continue;
    }
    const StringRef stages = isOutput ? value->writtenIn : value->readIn;
    while (builtinOf(type) == Builtin::Array)
      type = at(type).args[0];
    const Shape shape = shapeOf(isKind(type, DeclKind::Enum) ? typeOf(type) : type);
    const char element = shape.category == Shape::Category::Real   ? 'f'
                         : shape.category == Shape::Category::Bool ? 'b'
                                                                   : 'i';
    const bool fits =
        !shape || value->element == '*' || element == value->element || (value->element == 'b' && element == 'i');
    if (stages != "*" && !stages.contains(letterOf(entryPoint.stage)))
      report(where, wrongDirection, name, isOutput ? "an output" : "an input", entryPoint.stage);
    else if (!fits && key == "dispatchthreadid")
      report(where, badThreadId, type);
    else if (!fits)
      report(where, wrongType, name, type);
    else if (StringRef(key).starts_with("depth") && ++depthOutputs > 1)
      report(where, secondDepth);
  }
}

void Checker::validateVarying(const EntryPoint& entryPoint, DeclId decl, TermId type, bool isOutput,
                              int& depthOutputs) {
  validateSemantic(entryPoint, decl, type, isOutput, depthOutputs);
  const StringRef name = at(type).decl && builtinOf(type) == Builtin::Opaque ? at(at(type).decl).name.text() : "";
  const char stage = letterOf(entryPoint.stage);
  const Shape shape = shapeOf(type);
  const auto exceeds = [&](TermId size) { return integerOf(size) > 4; };
  const Shape indices = name == "OutputIndices" ? shapeOf(at(type).args[0]) : Shape{};
  const bool isInvalid = builtinOf(type) == Builtin::Pair ||
                         (shape.rank == Shape::Rank::Matrix && (exceeds(shape.rows) || exceeds(shape.columns))) ||
                         (name.ends_with("Stream") && stage != 'g') ||
                         (name.starts_with("Output") && name != "OutputPatch" && stage != 'm') ||
                         (indices && (indices.scalar != Scalar::UInt32 || integerOf(indices.columns) > 3));
  if (isInvalid)
    report(at(decl).kind == DeclKind::Field ? entryPoint.function : decl, badVarying, type);
  // What neighbouring stages share is often one struct, so only what the stage itself starts or ends with is checked.
  if (builtinOf(type) == Builtin::None && recursionDepth < 8 && (stage == 'v' || stage == 'c' || isOutput)) {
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
    if (!attributeOf(p.decl, "vertices") && !attributeOf(p.decl, "indices") && !attributeOf(p.decl, "primitives"))
      continue;
    const bool isArray = builtinOf(p.type) == Builtin::Opaque;
    if (!at(p.type).hasError && (!isArray || integerOf(at(p.type).args.back()) == unsizedLength)) {
      report(p.decl, isArray ? meshOutputUnsized : meshOutputNotArray, p.decl);
      outputsAreBroken = true;
    }
  }
  if (entryPoint.stage == "geometry" && !takes("Stream"))
    report(function, needsStream);
  else if (entryPoint.stage == "geometry" && !attributeOf(function, "maxvertexcount"))
    report(function, needsVertexCount);
  else if (entryPoint.stage == "mesh" && !attributeOf(function, "outputtopology"))
    report(function, needsTopology);
  else if (entryPoint.stage == "mesh" && !outputsAreBroken && (!takes("OutputVertices") || !takes("OutputIndices")))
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
    const bool isStated = attributeOf(entryPoint.function, "shader") || !options.entryPoints.empty() ||
                          entryPoint.stage == "compute" || entryPoint.stage == "mesh";
    if (!isStated || letterOf(entryPoint.stage) == '\0')
      continue;
    const Enter enter(*this, entryPoint.function);
    validateStageNeeds(entryPoint);
    const Signature& signature = declaredSignature(entryPoint.function);
    int depthOutputs = 0;
    for (const SignatureParameter& p : signature.parameters) {
      if (at(p.decl).has(Trait::Uniform) || attributeOf(p.decl, "payload"))
        continue;
      const bool isMeshOutput = entryPoint.stage == "mesh" && builtinOf(p.type) == Builtin::Opaque;
      if (p.passing != Passing::Out && !isMeshOutput)
        validateVarying(entryPoint, p.decl, p.type, false, depthOutputs);
      if (p.passing == Passing::Out || p.passing == Passing::InOut || isMeshOutput)
        validateVarying(entryPoint, p.decl, p.type, true, depthOutputs);
    }
    validateVarying(entryPoint, entryPoint.function, signature.result, true, depthOutputs);
  }
}

} // namespace patois::sema
