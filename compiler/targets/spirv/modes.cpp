// An entry point's execution modes.
#include "analysis/language/spirv_grammar.h"
#include "compiler/targets/spirv/printer.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::spirv {
namespace {

using namespace stages;

/// The mode that an attribute gives those stages, when it has that word.
struct ModeRule {
  StageSet stages;
  Attr attribute;
  llvm::StringLiteral word;
  llvm::StringLiteral mode;
};

constexpr ModeRule modeRules[] = {
    {Fragment, Attr::EarlyDepthStencil, "", "EarlyFragmentTests"},
    {Fragment, Attr::QuadDerivatives, "", "QuadDerivativesKHR"},
    {Fragment, Attr::RequireFullQuads, "", "RequireFullQuadsKHR"},
    {All, Attr::MaximallyReconverges, "", "MaximallyReconvergesKHR"},
    {All, Attr::Shader64BitIndexing, "", "Shader64BitIndexingEXT"},
    {Mesh, Attr::OutputTopology, "point", "OutputPoints"},
    {Mesh, Attr::OutputTopology, "line", "OutputLinesEXT"},
    {Mesh, Attr::OutputTopology, "triangle", "OutputTrianglesEXT"},
    {Hull | Domain, Attr::Domain, "tri", "Triangles"},
    {Hull | Domain, Attr::Domain, "triangle", "Triangles"},
    {Hull | Domain, Attr::Domain, "quad", "Quads"},
    {Hull | Domain, Attr::Domain, "isoline", "Isolines"},
    {Hull | Domain, Attr::Partitioning, "integer", "SpacingEqual"},
    {Hull | Domain, Attr::Partitioning, "pow2", "SpacingEqual"},
    {Hull | Domain, Attr::Partitioning, "fractional_even", "SpacingFractionalEven"},
    {Hull | Domain, Attr::Partitioning, "fractional_odd", "SpacingFractionalOdd"},
    {Hull | Domain, Attr::OutputTopology, "point", "PointMode"},
    {Hull | Domain, Attr::OutputTopology, "line", ""},
    {Hull | Domain, Attr::OutputTopology, "triangle_cw", "VertexOrderCw"},
    {Hull | Domain, Attr::OutputTopology, "triangle_ccw", "VertexOrderCcw"},
};

spv::ExecutionMode inputModeOf(Attr primitive) {
  switch (primitive) {
  case Attr::Point: return spv::ExecutionModeInputPoints;
  case Attr::Line: return spv::ExecutionModeInputLines;
  case Attr::LineAdj: return spv::ExecutionModeInputLinesAdjacency;
  case Attr::TriangleAdj: return spv::ExecutionModeInputTrianglesAdjacency;
  default: return spv::ExecutionModeTriangles;
  }
}

} // namespace

void ModulePrinter::addMode(Word mode, llvm::ArrayRef<Word> operands) {
  Words words = {entryId, mode};
  words.append(operands.begin(), operands.end());
  writer.addOnce(Modes, mode == spv::ExecutionModeLocalSizeId ? spv::OpExecutionModeId : spv::OpExecutionMode, words);
}

void ModulePrinter::useDerivatives() {
  if (entry->stage == Stage::Fragment)
    return;

  // The pipeline answers for a side that is a specialisation constant.
  const auto side = [&](size_t axis) { return entry->groupSizeConstants[axis] ? 4 : entry->groupSize[axis]; };
  const auto [x, y, z] = std::array{side(0), side(1), side(2)};
  const bool areSidesEven = x % 2 == 0 && y % 2 == 0;
  const bool wantsQuads = entry->attributes.has(Attr::DerivativeGroupQuad) ||
                          (areSidesEven && !entry->attributes.has(Attr::DerivativeGroupLinear));
  if (entry->stage != Stage::Compute || (wantsQuads ? !areSidesEven : x * y * z % 4 != 0))
    unsupported(entry->attributes.place, "a derivative across threads that do not form quads");
  addMode(wantsQuads ? spv::ExecutionModeDerivativeGroupQuadsNV : spv::ExecutionModeDerivativeGroupLinearNV);
}

Word ModulePrinter::requiredNumber(Attr attribute) {
  const std::optional<uint32_t> number = entry->attributes.number(attribute);
  if (number.value_or(0) == 0)
    unsupported(entry->attributes.placeOf(attribute),
                "a " + nameOf(entry->stage) + " shader without a positive '" + infoOf(attribute).words + "'");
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

void ModulePrinter::addStageModes(const shader::Modes& modes) {
  switch (entry->stage) {
  case Stage::Fragment:
    addMode(spv::ExecutionModeOriginUpperLeft);
    if (modes.depth)
      addMode(spv::ExecutionModeDepthReplacing);
    if (modes.depth == SystemValue::DepthGreaterEqual || modes.depth == SystemValue::DepthLessEqual)
      addMode(modes.depth == SystemValue::DepthLessEqual ? spv::ExecutionModeDepthLess
                                                         : spv::ExecutionModeDepthGreater);
    return;
  case Stage::Geometry:
    if (modes.stream == ir::ResourceRole::Plain)
      unsupported(entry->attributes.place, "a geometry shader without an output stream");
    addMode(inputModeOf(modes.inputPrimitive));
    addMode(modes.stream == ir::ResourceRole::PointStream  ? spv::ExecutionModeOutputPoints
            : modes.stream == ir::ResourceRole::LineStream ? spv::ExecutionModeOutputLineStrip
                                                           : spv::ExecutionModeOutputTriangleStrip);
    addMode(spv::ExecutionModeOutputVertices, requiredNumber(Attr::MaxVertexCount));
    return addMode(spv::ExecutionModeInvocations,
                   entry->attributes.has(Attr::Instance) ? requiredNumber(Attr::Instance) : 1);
  case Stage::Mesh:
    if (!entry->attributes.has(Attr::OutputTopology))
      unsupported(entry->attributes.place, "a mesh shader without '[outputtopology]'");
    addMode(spv::ExecutionModeOutputVertices, modes.vertexCount);
    return addMode(spv::ExecutionModeOutputPrimitivesEXT, modes.primitiveCount);
  case Stage::Hull: return addMode(spv::ExecutionModeOutputVertices, requiredNumber(Attr::OutputControlPoints));
  default: return;
  }
}

void ModulePrinter::addAttributeMode(const ir::Attribute& attribute) {
  const llvm::StringRef given = attribute.words.empty() ? "" : attribute.words[0].text();
  const auto applies = [&](const ModeRule& rule) {
    return rule.attribute == attribute.kind && rule.stages.has(entry->stage);
  };
  const auto* rule = llvm::find_if(
      modeRules, [&](const ModeRule& each) { return applies(each) && each.word.equals_insensitive(given); });
  if (rule == std::end(modeRules) && llvm::any_of(modeRules, applies))
    unsupported(attribute.place,
                "'" + given + "' in '" + infoOf(attribute.kind).words + "' of a " + nameOf(entry->stage) + " shader");
  if (rule != std::end(modeRules) && !rule->mode.empty())
    addMode(findKind("ExecutionMode")->find(rule->mode)->value);
}

void ModulePrinter::addModes(const shader::Modes& modes) {
  const ir::Attributes& attributes = entry->attributes;
  if (Grouped.has(entry->stage))
    addGroupSize();
  addStageModes(modes);
  for (const ir::Attribute& attribute : attributes.all)
    addAttributeMode(attribute);

  if (entry->stage == Stage::Compute &&
      (attributes.has(Attr::DerivativeGroupQuad) || attributes.has(Attr::DerivativeGroupLinear)))
    useDerivatives();
  for (const auto [width, choice] : llvm::zip(std::array<Word, 3>{16, 32, 64}, options.target.denormals))
    if (choice == "preserve" || choice == "ftz")
      addMode(choice == "ftz" ? spv::ExecutionModeDenormFlushToZero : spv::ExecutionModeDenormPreserve, width);
}

} // namespace patois::spirv
