// The module and its entry points.
#include "compiler/targets/spirv/print.h"

#include "analysis/language/capabilities.h"
#include "analysis/language/spirv_grammar.h"
#include "compiler/targets/spirv/printer.h"
#include "compiler/targets/spirv/stage_limits.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::spirv {

using shader::Storage;

namespace {

constexpr unsigned defaultVersion = 5;
/// Storage buffers as we print them, and waves.
constexpr unsigned oldestVersion = 3;

unsigned versionFor(const shader::Shader& shader, const LanguageOptions& options) {
  const bool hasProfile = options.profile.version != Capability::none;
  const std::optional<unsigned> ofProfile = hasProfile ? spirvVersionOf(options.profile.version) : std::nullopt;
  unsigned version = std::max(ofProfile.value_or(defaultVersion), oldestVersion);
  for (const Capability capability : options.capabilities)
    version = std::max(version, spirvVersionOf(capability).value_or(0));

  const bool needsFour = llvm::any_of(shader.module.entryPoints, [](const ir::EntryPoint& entry) {
    return (stages::Rays | Stage::Mesh | Stage::Amplification).has(entry.stage);
  });
  return std::max(version, needsFour ? 4U : 0U);
}

spv::ExecutionModel modelOf(Stage stage) {
  switch (stage) {
  case Stage::Vertex: return spv::ExecutionModelVertex;
  case Stage::Hull: return spv::ExecutionModelTessellationControl;
  case Stage::Domain: return spv::ExecutionModelTessellationEvaluation;
  case Stage::Geometry: return spv::ExecutionModelGeometry;
  case Stage::Fragment: return spv::ExecutionModelFragment;
  case Stage::Compute: return spv::ExecutionModelGLCompute;
  case Stage::Amplification: return spv::ExecutionModelTaskEXT;
  case Stage::Mesh: return spv::ExecutionModelMeshEXT;
  case Stage::RayGeneration: return spv::ExecutionModelRayGenerationKHR;
  case Stage::Intersection: return spv::ExecutionModelIntersectionKHR;
  case Stage::AnyHit: return spv::ExecutionModelAnyHitKHR;
  case Stage::ClosestHit: return spv::ExecutionModelClosestHitKHR;
  case Stage::Miss: return spv::ExecutionModelMissKHR;
  case Stage::Callable: return spv::ExecutionModelCallableKHR;
  case Stage::None:
  case Stage::Dispatch:
  case Stage::Node:
  case Stage::Patch: break;
  }
  llvm_unreachable("specialisation refuses the stages that the target lacks");
}

} // namespace

ModulePrinter::ModulePrinter(const shader::Shader& shader, const LanguageOptions& options, const PlaceResolver& places,
                             Diagnostics& diagnostics)
    : shader(shader), types(shader.module.types), writer(versionFor(shader, options)), options(options),
      debug(*this, places), diagnostics(diagnostics) {}

void ModulePrinter::unsupported(Place place, const llvm::Twine& what) {
  diagnostics.push_back(notSupportedIn(Target::Spirv, place, what));
}

void ModulePrinter::requireStage(llvm::StringRef name, Place place, llvm::StringRef description) {
  if (!isAllowedIn(entry->stage, name))
    unsupported(place, (description.empty() ? "what needs '" + name.str() + "'" : description.str()) + " in a " +
                           nameOf(entry->stage) + " shader");
}

Word ModulePrinter::function(ir::FunctionId id) {
  Word& known = functionIds[id];
  if (known == 0) {
    known = writer.newId();
    queue.push_back(id);
  }
  return known;
}

void ModulePrinter::printEntryPoint(size_t index) {
  entry = &shader.module.entryPoints[index];
  entryId = function(entry->function);
  const bool isNamed = options.target.keepsEntryPointName || shader.module.entryPoints.size() > 1;
  Words words = {modelOf(entry->stage), entryId};
  appendString(words, isNamed ? shader.module.functions[entry->function].name : "main");
  const size_t interfaceStart = words.size();
  std::set<Storage> seen;
  for (const ir::GlobalId id : shader.used[index]) {
    const Storage storage = shader[id].storage;
    const Word variable = global(id);
    if (storage == Storage::Input || storage == Storage::Output ||
        (writer.minorVersion >= 4 && storage != Storage::SpecializationConstant))
      if (!llvm::is_contained(llvm::drop_begin(words, interfaceStart), variable))
        words.push_back(variable);
    const bool isSingle = storage == Storage::PushConstant || storage == Storage::ShaderRecord ||
                          storage == Storage::HitAttribute ||
                          (storage >= Storage::TaskPayload && storage <= Storage::IncomingCallableData);
    const Place place = shader.module.globals[id].place ? shader.module.globals[id].place : entry->attributes.place;
    if (isSingle && !seen.insert(storage).second)
      unsupported(place, "a second block of push constants, shader record, payload or hit attributes in one shader");
    if (const Entry* known = findKind("StorageClass")->find(storageClassOf(storage)))
      requireStage(known->name, place, storage == Storage::GroupShared ? "'groupshared'" : "");
    requireStage(shader[id].builtin, place);
  }
  writer.add(EntryPoints, spv::OpEntryPoint, words);
  addModes(shader.modes[index]);
  while (!queue.empty())
    for (const ir::FunctionId id : std::exchange(queue, {}))
      FunctionPrinter(*this, shader.module.functions[id]).print(function(id));
}

std::vector<Word> ModulePrinter::print() {
  for (size_t i = 0; i < shader.module.entryPoints.size(); ++i)
    printEntryPoint(i);
  for (const ir::GlobalId id : shader.declared)
    global(id);
  debug.finish();
  return writer.finish();
}

std::vector<uint32_t> print(const shader::Shader& shader, const LanguageOptions& options, const PlaceResolver& places,
                            Diagnostics& diagnostics, bool namesValues) {
  ModulePrinter printer(shader, options, places, diagnostics);
  printer.namesValues = namesValues;
  return printer.print();
}

} // namespace patois::spirv
