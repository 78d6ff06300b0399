// The rules for entry points: what each stage needs.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::sema {
namespace {

constexpr Message<TermId> returnsResource{38011, "an entry point cannot return the resource '{0}'"};
constexpr Message<TermId> returnsArray{38012, "an entry point cannot return the array '{0}'"};
constexpr Message<> needsStream{38045, "a geometry shader needs an 'inout' stream parameter"};
constexpr Message<> needsVertexCount{38046, "a geometry shader needs '[maxvertexcount]'"};
constexpr Message<> needsTopology{38047, "a mesh shader needs '[outputtopology]'"};
constexpr Message<> needsMeshOutputs{38048, "a mesh shader needs outputs for both its vertices and its indices"};
constexpr Message<DeclId> meshOutputNotArray{54002, "the mesh output '{0}' must be an array"};
constexpr Message<DeclId> meshOutputUnsized{54003, "the mesh output '{0}' needs a size"};
constexpr Message<Name> noPatchFunction{31006, "there is no function '{0}' to compute the patch's constants"};
constexpr Message<> oddQuads{31210, "derivatives over quads need a group whose width and height are even"};
constexpr Message<> partialRow{31211, "derivatives over rows need a group whose size is a multiple of four"};
constexpr Message<> twoGroupings{31212, "threads cannot be grouped both into quads and into rows"};

void validatePatchFunction(Context& cx, DeclId hull) {
  const Place attribute = attributeOf(cx, hull, Attr::PatchConstantFunc);
  const NodeId word = attribute ? cx.child(attribute.node, 1) : NodeId();
  if (!word || cx[word].kind != Kind::StringLiteral || cx.modules[cx.module].hasMissingImport)
    return;

  // A qualified or generic name is resolved when the entry point is compiled.
  const Name name = cx[word].name;
  const auto isFunction = [&](const Found& found) { return cx[found.decl].isFunction(); };
  if (name.text().find_first_of(".:<") == StringRef::npos && llvm::none_of(lookup(cx, name).items, isFunction))
    report(cx, word, noPatchFunction, name);
}

void validateDerivativeGroups(Context& cx, DeclId function) {
  const Place quads = attributeOf(cx, function, Attr::DerivativeGroupQuad);
  const Place rows = attributeOf(cx, function, Attr::DerivativeGroupLinear);
  const Place threads = attributeOf(cx, function, Attr::NumThreads);
  if (quads && rows)
    report(cx, function, twoGroupings);
  if ((!quads && !rows) || !threads)
    return;

  std::array<uint64_t, 3> size{1, 1, 1};
  for (auto [side, argument] : llvm::zip(size, cx.children(threads.node).drop_front())) {
    TermId value;
    succeeds(cx, [&, node = argument] { value = checkConstant(cx, node); });
    side = integerOf(cx, value).value_or(4);
  }

  if (quads && (size[0] % 2 != 0 || size[1] % 2 != 0))
    report(cx, function, oddQuads);
  else if (rows && size[0] * size[1] * size[2] % 4 != 0)
    report(cx, function, partialRow);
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
  else if (holdsHandle(cx, signature.result) || isUnsized(cx, signature.result))
    report(cx, function, returnsResource, signature.result);
}

} // namespace

void validateEntryPoints(Context& cx, ModuleId module) {
  for (const EntryPoint& entryPoint : entryPointsOf(cx, module)) {
    // Without `[shader]`, the stage is only a guess.
    const bool isStated = attributeOf(cx, entryPoint.function, Attr::Shader) || !cx.options.entryPoints.empty() ||
                          entryPoint.stage == Stage::Compute || entryPoint.stage == Stage::Mesh;
    if (!isStated || entryPoint.stage == Stage::None)
      continue;
    Context inner(cx, entryPoint.function);
    inner.findings = cx.findings;
    validateStageNeeds(inner, entryPoint);
    validatePatchFunction(inner, entryPoint.function);
    validateDerivativeGroups(inner, entryPoint.function);
    validateVaryings(inner, entryPoint);
  }
}

} // namespace patois::sema
