// The module: its entry points and their execution modes.
#include "compiler/targets/spirv/print.h"

#include "compiler/targets/spirv/grammar.h"
#include "compiler/targets/spirv/printer.h"
#include "compiler/targets/spirv/stage_limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

namespace patois::spirv {

using shader::Storage;

namespace {

constexpr unsigned defaultVersion = 5;
/// Storage buffers as we print them, and waves.
constexpr unsigned oldestVersion = 3;

unsigned versionFor(const shader::Shader& shader, const LanguageOptions& options) {
  std::vector<std::string> names = options.capabilities;
  for (const llvm::StringRef name : llvm::split(options.profile, '+'))
    names.push_back(name.str());
  unsigned version = 0;
  for (llvm::StringRef name : names)
    if (unsigned minor = 0; name.consume_front("spirv_1_") && !name.getAsInteger(10, minor))
      version = std::max({version, minor, oldestVersion});
  const bool needsFour = llvm::any_of(shader.module.entryPoints, [](const ir::EntryPoint& entry) {
    return layout::tracesRays(entry.stage) || entry.stage == "mesh" || entry.stage == "amplification";
  });
  return version == 0 ? defaultVersion : std::max(version, needsFour ? 4U : 0U);
}

std::optional<spv::ExecutionModel> modelOf(Name stage) {
  return llvm::StringSwitch<std::optional<spv::ExecutionModel>>(stage.text())
      .Case("vertex", spv::ExecutionModelVertex)
      .Case("hull", spv::ExecutionModelTessellationControl)
      .Case("domain", spv::ExecutionModelTessellationEvaluation)
      .Case("geometry", spv::ExecutionModelGeometry)
      .Case("fragment", spv::ExecutionModelFragment)
      .Case("compute", spv::ExecutionModelGLCompute)
      .Case("amplification", spv::ExecutionModelTaskEXT)
      .Case("mesh", spv::ExecutionModelMeshEXT)
      .Case("raygeneration", spv::ExecutionModelRayGenerationKHR)
      .Case("intersection", spv::ExecutionModelIntersectionKHR)
      .Case("anyhit", spv::ExecutionModelAnyHitKHR)
      .Case("closesthit", spv::ExecutionModelClosestHitKHR)
      .Case("miss", spv::ExecutionModelMissKHR)
      .Case("callable", spv::ExecutionModelCallableKHR)
      .Default(std::nullopt);
}

/// The mode that an attribute gives a stage, when it has that word. An empty stage is any.
struct ModeRule {
  llvm::StringLiteral stage;
  llvm::StringLiteral attribute;
  llvm::StringLiteral word;
  llvm::StringLiteral mode;
};

constexpr ModeRule modeRules[] = {
    {"fragment", "earlydepthstencil", "", "EarlyFragmentTests"},
    {"fragment", "depth", "SV_DEPTHGREATEREQUAL", "DepthGreater"},
    {"fragment", "depth", "SV_DEPTHLESSEQUAL", "DepthLess"},
    {"fragment", "QuadDerivatives", "", "QuadDerivativesKHR"},
    {"fragment", "RequireFullQuads", "", "RequireFullQuadsKHR"},
    {"", "MaximallyReconverges", "", "MaximallyReconvergesKHR"},
    {"", "Shader64BitIndexing", "", "Shader64BitIndexingEXT"},
    {"geometry", "input_primitive", "point", "InputPoints"},
    {"geometry", "input_primitive", "line", "InputLines"},
    {"geometry", "input_primitive", "lineadj", "InputLinesAdjacency"},
    {"geometry", "input_primitive", "triangle", "Triangles"},
    {"geometry", "input_primitive", "triangleadj", "InputTrianglesAdjacency"},
    {"geometry", "output_primitive", "point", "OutputPoints"},
    {"geometry", "output_primitive", "line", "OutputLineStrip"},
    {"geometry", "output_primitive", "triangle", "OutputTriangleStrip"},
    {"mesh", "outputtopology", "point", "OutputPoints"},
    {"mesh", "outputtopology", "line", "OutputLinesEXT"},
    {"mesh", "outputtopology", "triangle", "OutputTrianglesEXT"},
    {"", "domain", "tri", "Triangles"},
    {"", "domain", "quad", "Quads"},
    {"", "domain", "isoline", "Isolines"},
    {"", "partitioning", "integer", "SpacingEqual"},
    {"", "partitioning", "pow2", "SpacingEqual"},
    {"", "partitioning", "fractional_even", "SpacingFractionalEven"},
    {"", "partitioning", "fractional_odd", "SpacingFractionalOdd"},
    {"hull", "outputtopology", "point", "PointMode"},
    {"hull", "outputtopology", "triangle_cw", "VertexOrderCw"},
    {"hull", "outputtopology", "triangle_ccw", "VertexOrderCcw"},
};

/// From the folder of the first, so that the module does not depend on where the project lies.
std::string relativePath(llvm::StringRef first, llvm::StringRef path) {
  std::string climb;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(first); !folder.empty();
       folder = llvm::sys::path::parent_path(folder)) {
    if (path.starts_with(folder) && (folder.ends_with("/") || path.substr(folder.size()).starts_with("/")))
      return climb + path.substr(folder.size()).ltrim('/').str();
    climb += "../";
  }
  return path.str();
}

} // namespace

ModulePrinter::ModulePrinter(const shader::Shader& shader, const LanguageOptions& options, const PlaceResolver& places,
                             Diagnostics& diagnostics)
    : shader(shader), types(shader.module.types), writer(versionFor(shader, options)), options(options), places(places),
      diagnostics(diagnostics) {}

void ModulePrinter::unsupported(Place place, const llvm::Twine& what) {
  diagnostics.push_back(shader::unsupported(layout::Target::Spirv, place, what));
}

void ModulePrinter::requireStage(llvm::StringRef name, Place place, llvm::StringRef description) {
  if (!isAllowedIn(entry->stage, name))
    unsupported(place, (description.empty() ? "what needs '" + name.str() + "'" : description.str()) + " in a " +
                           entry->stage.text() + " shader");
}

Words ModulePrinter::lineOf(Place place) {
  const FileRange range =
      options.target.hasDebugInformation && place && !places.isInLibrary(place) ? places.rangeOf(place) : FileRange();
  if (!range.file)
    return {};
  if (!llvm::is_contained(sources, range.file))
    sources.push_back(range.file);
  const LineColumn at = range.file->lineColumn(range.begin);
  return {writer.string(relativePath(sources[0]->path(), range.file->path())), at.line, at.column};
}

Word ModulePrinter::function(ir::FunctionId id) {
  Word& known = functionIds[id];
  if (known == 0) {
    known = writer.newId();
    queue.push_back(id);
  }
  return known;
}

void ModulePrinter::addMode(Word mode, llvm::ArrayRef<Word> operands) {
  Words words = {entryId, mode};
  words.append(operands.begin(), operands.end());
  writer.addOnce(Modes, mode == spv::ExecutionModeLocalSizeId ? spv::OpExecutionModeId : spv::OpExecutionMode, words);
}

void ModulePrinter::useDerivatives() {
  if (entry->stage == "fragment")
    return;
  const bool hasQuads =
      entry->groupSize[0] % 2 == 0 && entry->groupSize[1] % 2 == 0 && !entry->attributes.has("DerivativeGroupLinear");
  addMode(hasQuads ? spv::ExecutionModeDerivativeGroupQuadsNV : spv::ExecutionModeDerivativeGroupLinearNV);
}

Word ModulePrinter::requiredNumber(llvm::StringRef attribute) {
  const std::optional<uint32_t> number = entry->attributes.number(attribute);
  if (!number)
    unsupported(entry->attributes.place, "a " + entry->stage.text() + " shader without '" + attribute + "'");
  return number.value_or(1);
}

void ModulePrinter::addGroupSize() {
  if (llvm::none_of(entry->groupSizeConstants, [](ir::GlobalId id) { return static_cast<bool>(id); }))
    return addMode(spv::ExecutionModeLocalSize, entry->groupSize);
  Words sizes;
  for (const auto [size, id] : llvm::zip(entry->groupSize, entry->groupSizeConstants))
    sizes.push_back(id ? global(id) : word(size));
  addMode(spv::ExecutionModeLocalSizeId, sizes);
}

void ModulePrinter::addModes() {
  const ir::Attributes& attributes = entry->attributes;
  const Name stage = entry->stage;
  const auto demand = [&](llvm::StringRef attribute, llvm::StringRef what) {
    if (!attributes.has(attribute))
      unsupported(attributes.place, "a " + stage.text() + " shader without " + what);
  };
  if (stage == "compute" || stage == "mesh" || stage == "amplification")
    addGroupSize();
  if (stage == "fragment") {
    addMode(spv::ExecutionModeOriginUpperLeft);
    if (attributes.has("depth"))
      addMode(spv::ExecutionModeDepthReplacing);
  } else if (stage == "geometry") {
    if (!attributes.has("input_primitive"))
      addMode(spv::ExecutionModeTriangles);
    demand("output_primitive", "an output stream");
    addMode(spv::ExecutionModeOutputVertices, requiredNumber("maxvertexcount"));
    addMode(spv::ExecutionModeInvocations, attributes.number("instance").value_or(1));
  } else if (stage == "mesh") {
    demand("outputtopology", "'outputtopology'");
    addMode(spv::ExecutionModeOutputVertices, attributes.number("maxvertices").value_or(1));
    addMode(spv::ExecutionModeOutputPrimitivesEXT, attributes.number("maxprimitives").value_or(1));
  } else if (stage == "hull") {
    addMode(spv::ExecutionModeOutputVertices, requiredNumber("outputcontrolpoints"));
  }
  const bool tessellates = stage == "hull" || stage == "domain";
  for (const ModeRule& rule : modeRules)
    if ((rule.stage.empty() ? tessellates || rule.word.empty() : stage == rule.stage) &&
        attributes.has(rule.attribute) && attributes.word(rule.attribute).equals_insensitive(rule.word))
      addMode(findKind("ExecutionMode")->find(rule.mode)->value);

  if (stage == "compute" && (attributes.has("DerivativeGroupQuad") || attributes.has("DerivativeGroupLinear")))
    useDerivatives();
  for (const auto [width, choice] : llvm::zip(std::array<Word, 3>{16, 32, 64}, options.target.denormals))
    if (choice == "preserve" || choice == "ftz")
      addMode(choice == "ftz" ? spv::ExecutionModeDenormFlushToZero : spv::ExecutionModeDenormPreserve, width);
}

void ModulePrinter::printEntryPoint(size_t index) {
  entry = &shader.module.entryPoints[index];
  const std::optional<spv::ExecutionModel> model = modelOf(entry->stage);
  if (!model)
    return unsupported(entry->attributes.place, "a " + entry->stage.text() + " shader");
  entryId = function(entry->function);
  const bool isNamed = options.target.keepsEntryPointName || shader.module.entryPoints.size() > 1;
  Words words = {*model, entryId};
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
  addModes();
  while (!queue.empty())
    for (const ir::FunctionId id : std::exchange(queue, {}))
      FunctionPrinter(*this, shader.module.functions[id]).print(function(id));
}

std::vector<Word> ModulePrinter::print() {
  for (size_t i = 0; i < shader.module.entryPoints.size(); ++i)
    printEntryPoint(i);
  // Debuggers show this text, since the paths are relative.
  constexpr Word slang = 11;
  constexpr size_t bytesInOne = 200'000;
  for (const SourceFile* file : sources)
    for (llvm::StringRef rest = file->text(); !rest.empty();) {
      const bool isFirst = rest.size() == file->text().size();
      Words words = isFirst ? Words{slang, 1, writer.string(relativePath(sources[0]->path(), file->path()))} : Words();
      const llvm::StringRef part = rest.take_front(
          rest.size() > bytesInOne ? std::min(rest.rfind('\n', bytesInOne), bytesInOne - 1) + 1 : rest.size());
      appendString(words, part);
      writer.add(Strings, isFirst ? spv::OpSource : spv::OpSourceContinued, words);
      rest = rest.drop_front(part.size());
    }
  return writer.finish();
}

std::vector<uint32_t> print(const shader::Shader& shader, const LanguageOptions& options, const PlaceResolver& places,
                            Diagnostics& diagnostics) {
  return ModulePrinter(shader, options, places, diagnostics).print();
}

} // namespace patois::spirv
