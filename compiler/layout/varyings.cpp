#include "compiler/layout/varyings.h"

#include "analysis/ir/resources.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace patois::layout {

using ir::ResourceRole;
using ir::TypeId;
using ir::TypeKind;

namespace {

/// Numbers the inputs, or the outputs, of one stage.
class Numbering {
public:
  Numbering(const ir::TypeTable& types, const ProgramLayout& layout, Stage stage, bool isOutput)
      : types(types), matrices(types, layout.rowMajorMatrices), target(layout.target), stage(stage),
        isOutput(isOutput) {}

  /// Keeps the locations that declarations ask for from being given to others.
  void reserve(TypeId type, const ir::Attributes& attributes) {
    if (const auto location = attributes.number(Attr::Location))
      for (uint32_t i = 0; i < roomForLeaf(type); ++i)
        reserved.insert(*location + i);
    for (const ir::Field& field : types[type].fields)
      reserve(field.type, field.attributes);
  }

  Varying describe(Name name, TypeId type, const ir::Attributes& attributes) {
    Varying whole;
    return describe(name, type, attributes, whole, next, true);
  }

  uint32_t next = 0;
  /// Some declaration gives its own location.
  bool hasGiven = false;

private:
  bool isByColumns(TypeId id) const {
    const ir::Type& type = types[id];
    return target == Target::Spirv && type.kind == TypeKind::Matrix && isReal(type.scalar) &&
           !matrices.isRowMajor(id) && type.count > 1 && types[type.element].count > 1;
  }

  uint32_t roomForLeaf(TypeId id) const {
    const ir::Type& type = types[id];
    const bool isWide = bitWidth(type.scalar) == 64 && type.count > 2;
    return isByColumns(id) ? types[type.element].count * (isWide ? 2 : 1) : roomFor(id);
  }

  /// A column-major matrix that is held by rows still has room for its columns.
  uint32_t roomFor(TypeId id) const {
    const ir::Type& type = types[id];
    if (type.kind == TypeKind::Array)
      return type.count * roomFor(type.element);
    if (type.kind == TypeKind::Matrix && !matrices.isRowMajor(id))
      return std::max(locationsIn(types, id), types[type.element].count);
    uint32_t count = 0;
    for (const ir::Field& field : type.fields)
      count += roomForLeaf(field.type);
    return type.kind == TypeKind::Struct ? count : locationsIn(types, id);
  }

  bool holdsStruct(TypeId id) const {
    return types[id].kind == TypeKind::Struct || (types[id].kind == TypeKind::Array && holdsStruct(types[id].element));
  }

  static void applyModifiers(Varying& varying, const ir::Attributes& attributes) {
    Interpolation& interpolation = varying.interpolation;
    interpolation.isFlat |= attributes.has(Attr::NoInterpolation);
    interpolation.isLinear |= attributes.has(Attr::NoPerspective);
    interpolation.isCentroid |= attributes.has(Attr::Centroid);
    interpolation.isPerSample |= attributes.has(Attr::Sample);
    interpolation.isPerVertex |= attributes.has(Attr::PerVertex);
    varying.isInvariant |= attributes.has(Attr::Precise) || attributes.has(Attr::Invariant);
    varying.blendIndex = attributes.number(Attr::BlendIndex).value_or(varying.blendIndex);
    const llvm::StringRef semantic = attributes.word(Attr::Semantic);
    if (!varying.semantic.empty() || semantic.empty())
      return;
    varying.semantic = semantic.rtrim("0123456789").str();
    semantic.drop_front(varying.semantic.size()).getAsInteger(10, varying.semanticIndex);
  }

  /// An outer semantic is shared out among the parts, each with the next number.
  Varying describe(Name name, TypeId type, const ir::Attributes& attributes, Varying& outer, uint32_t& outerNext,
                   bool isFree) {
    Varying varying{name, type, attributes.place ? attributes.place : outer.place, outer.semantic, outer.semanticIndex};
    varying.interpolation = outer.interpolation;
    varying.blendIndex = outer.blendIndex;
    applyModifiers(varying, attributes);
    varying.system = findSystemValue(varying.semantic);
    std::optional<uint32_t> given = attributes.number(Attr::Location);
    hasGiven |= given.has_value();
    const bool isTarget = varying.system == SystemValue::Target && isOutput && stage == Stage::Fragment;
    if (isTarget && !given && isFree)
      given = varying.semanticIndex;
    uint32_t own = given.value_or(0);
    uint32_t& cursor = given ? own : outerNext;
    isFree &= !given;

    const uint32_t firstIndex = varying.semanticIndex;
    if (holdsStruct(type)) {
      for (const ir::Field& field : types[type].fields)
        varying.parts.push_back(describe(field.name, field.type, field.attributes, varying, cursor, isFree));
      for (uint32_t i = 0; types[type].kind == TypeKind::Array && i < types[type].count; ++i)
        varying.parts.push_back(describe(Name(std::to_string(i)), types[type].element, {}, varying, cursor, isFree));
      for (const Varying& part : varying.parts) {
        varying.location = varying.location ? varying.location : part.location;
        varying.locationCount += part.locationCount;
      }
    } else {
      varying.semanticIndex += locationsIn(types, type);
      if (isTarget || !isSystemValue(varying))
        place(varying, cursor, isFree);
    }
    const uint32_t lastIndex = std::exchange(varying.semanticIndex, firstIndex);
    if (!outer.semantic.empty())
      outer.semanticIndex = lastIndex;
    return varying;
  }

  bool isSystemValue(const Varying& varying) const {
    // Vulkan gives the instance to a vertex shader only, which may pass it on.
    if (varying.system == SystemValue::InstanceID)
      return stage == Stage::Vertex && !isOutput;
    return varying.semantic.starts_with("SV_") || varying.semantic.starts_with("NV_");
  }

  void place(Varying& varying, uint32_t& cursor, bool isFree) {
    varying.isByColumns = isByColumns(varying.type);
    varying.locationCount = roomForLeaf(varying.type);
    for (auto taken = reserved.lower_bound(cursor);
         isFree && taken != reserved.end() && *taken < cursor + varying.locationCount; ++taken)
      cursor = *taken + 1;
    varying.location = cursor;
    for (uint32_t i = 0; i < varying.locationCount; ++i)
      reserved.insert(cursor++);
  }

  const ir::TypeTable& types;
  Layout matrices;
  Target target;
  Stage stage;
  bool isOutput;
  std::set<uint32_t> reserved;
};

struct Use {
  TypeId type;
  bool isInput = false;
  bool isOutput = false;
};

Use useOf(const ir::TypeTable& types, const ir::Parameter& parameter, Stage stage) {
  const ir::Type& type = types[parameter.type];
  const std::optional<SystemValue> system = findSystemValue(parameter.semantic.text());
  if (parameter.attributes.has(Attr::Payload) || (stages::Rays.has(stage) && !system) ||
      system == SystemValue::RayPayload || system == SystemValue::IntersectionAttributes)
    return {parameter.type};
  if (type.kind == TypeKind::Resource) {
    const ResourceRole role = ir::traitsOf(type).role;
    // The patch function reads the hull shader's own outputs.
    return {type.element,
            role == ResourceRole::InputPatch || (role == ResourceRole::OutputPatch && stage != Stage::Patch),
            role >= ResourceRole::PointStream && role != ResourceRole::MeshIndices};
  }
  const bool isArrayed = stage == Stage::Geometry && type.kind == TypeKind::Array;
  return {isArrayed ? type.element : parameter.type, parameter.passing != ir::Passing::Out,
          parameter.passing == ir::Passing::Out || parameter.passing == ir::Passing::InOut};
}

/// A hull shader writes the control points before the patch's own values, so a domain shader reads them in that order.
std::vector<size_t> numberingOrder(const ir::TypeTable& types, const ir::Function& function, Stage stage) {
  std::vector<size_t> order;
  for (const bool early : {true, false})
    for (const auto [index, parameter] : llvm::enumerate(function.parameters))
      if (early == (stage != Stage::Domain || types[parameter.type].kind == TypeKind::Resource))
        order.push_back(index);
  return order;
}

void appendLeaves(Varying& varying, std::vector<Varying*>& leaves) {
  for (Varying& part : varying.parts)
    appendLeaves(part, leaves);
  if (varying.parts.empty() && varying.location)
    leaves.push_back(&varying);
}

void takeLeastLocation(Varying& varying) {
  for (Varying& part : varying.parts) {
    takeLeastLocation(part);
    if (part.location)
      varying.location = std::min(varying.location.value_or(UINT32_MAX), *part.location);
  }
}

/// As the reference does in WGSL: the first varying with each number of a semantic gets that as its location, and the
/// others get the free ones above the least.
void numberBySemantics(llvm::MutableArrayRef<std::optional<Varying>> parameters, std::optional<Varying>* result) {
  std::vector<Varying*> wholes;
  for (std::optional<Varying>& each : parameters)
    if (each)
      wholes.push_back(&*each);
  if (result && *result)
    wholes.push_back(&**result);
  std::vector<Varying*> leaves;
  for (Varying* whole : wholes)
    appendLeaves(*whole, leaves);
  if (llvm::any_of(leaves, [](const Varying* leaf) { return leaf->locationCount != 1 || leaf->system; }))
    return;

  std::set<uint32_t> taken;
  uint32_t unnamed = 0;
  for (Varying* leaf : leaves) {
    const uint32_t wanted = leaf->semantic.empty() ? unnamed++ : leaf->semanticIndex;
    leaf->location = taken.insert(wanted).second ? std::optional(wanted) : std::nullopt;
  }
  for (Varying* leaf : leaves)
    for (uint32_t location = *taken.begin(); !leaf->location; ++location)
      if (taken.insert(location).second)
        leaf->location = location;
  for (Varying* whole : wholes)
    takeLeastLocation(*whole);
}

} // namespace

uint32_t locationsIn(const ir::TypeTable& types, TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Array || type.kind == TypeKind::Matrix)
    return type.count * locationsIn(types, type.element);
  uint32_t count = 0;
  for (const ir::Field& field : type.fields)
    count += locationsIn(types, field.type);
  return type.kind == TypeKind::Struct ? count : bitWidth(type.scalar) == 64 && type.count > 2 ? 2 : 1;
}

std::vector<StageInterface> layOutVaryings(const ir::Module& module, const ProgramLayout& layout) {
  std::vector<StageInterface> interfaces;
  uint32_t hullOutputs = 0;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    const ir::Function& function = module.functions[entry.function];
    Numbering inputs(module.types, layout, entry.stage, false);
    Numbering outputs(module.types, layout, entry.stage, true);
    outputs.next = entry.stage == Stage::Patch ? hullOutputs : 0;
    for (const ir::Parameter& parameter : function.parameters) {
      const Use use = useOf(module.types, parameter, entry.stage);
      if (use.isInput)
        inputs.reserve(use.type, parameter.attributes);
      if (use.isOutput)
        outputs.reserve(use.type, parameter.attributes);
    }
    outputs.reserve(function.result, entry.attributes);

    StageInterface& interface = interfaces.emplace_back();
    interface.inputs.resize(function.parameters.size());
    interface.outputs.resize(function.parameters.size());
    for (const size_t index : numberingOrder(module.types, function, entry.stage)) {
      const ir::Parameter& parameter = function.parameters[index];
      const Use use = useOf(module.types, parameter, entry.stage);
      const Name name = function.values[function.blocks[function.body].parameters[index]].name;
      if (use.isInput)
        interface.inputs[index] = inputs.describe(name, use.type, parameter.attributes);
      if (use.isOutput)
        interface.outputs[index] = outputs.describe(name, use.type, parameter.attributes);
    }
    if (module.types[function.result].kind != TypeKind::Void)
      interface.result = outputs.describe(Name("result"), function.result, entry.attributes);
    if (layout.target == Target::Wgsl && !inputs.hasGiven)
      numberBySemantics(interface.inputs, nullptr);
    if (layout.target == Target::Wgsl && !outputs.hasGiven)
      numberBySemantics(interface.outputs, &interface.result);
    hullOutputs = outputs.next;
  }
  return interfaces;
}

Varying layOutVarying(const ir::Module& module, const ProgramLayout& layout, ir::GlobalId id, uint32_t& next) {
  const ir::Global& global = module.globals[id];
  Numbering numbering(module.types, layout, Stage::None, global.attributes.has(Attr::Out));
  numbering.next = next;
  const bool isArrayed =
      module.types[global.type].kind == TypeKind::Array &&
      llvm::any_of(inputPrimitives, [&](Attr primitive) { return global.attributes.has(primitive); });
  Varying varying = numbering.describe(Name(global.name), isArrayed ? module.types[global.type].element : global.type,
                                       global.attributes);
  next = std::max(next, varying.location.value_or(0) + varying.locationCount);
  return varying;
}

} // namespace patois::layout
