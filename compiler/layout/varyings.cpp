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
  Numbering(const ir::TypeTable& types, Name stage, bool isOutput) : types(types), stage(stage), isOutput(isOutput) {}

  /// Keeps the locations that declarations ask for from being given to others.
  void reserve(TypeId type, const ir::Attributes& attributes) {
    if (const auto location = attributes.number("vk_location"))
      for (uint32_t i = 0; i < locationsIn(type); ++i)
        reserved.insert(*location + i);
    for (const ir::Field& field : types[type].fields)
      reserve(field.type, field.attributes);
  }

  Varying describe(Name name, TypeId type, const ir::Attributes& attributes) {
    Varying whole;
    return describe(name, type, attributes, whole, next, true);
  }

  uint32_t next = 0;

private:
  uint32_t locationsIn(TypeId id) const {
    const ir::Type& type = types[id];
    if (type.kind == TypeKind::Array || type.kind == TypeKind::Matrix)
      return type.count * locationsIn(type.element);
    uint32_t count = 0;
    for (const ir::Field& field : type.fields)
      count += locationsIn(field.type);
    return type.kind == TypeKind::Struct ? count : bitWidth(type.scalar) == 64 && type.count > 2 ? 2 : 1;
  }

  bool holdsStruct(TypeId id) const {
    return types[id].kind == TypeKind::Struct || (types[id].kind == TypeKind::Array && holdsStruct(types[id].element));
  }

  static void applyModifiers(Varying& varying, const ir::Attributes& attributes) {
    Interpolation& interpolation = varying.interpolation;
    interpolation.isFlat |= attributes.has("nointerpolation");
    interpolation.isLinear |= attributes.has("noperspective");
    interpolation.isCentroid |= attributes.has("centroid");
    interpolation.isPerSample |= attributes.has("sample");
    interpolation.isPerVertex |= attributes.has("pervertex");
    varying.isInvariant |= attributes.has("precise") || attributes.has("invariant");
    varying.blendIndex = attributes.number("vk_index").value_or(varying.blendIndex);
    const llvm::StringRef semantic = attributes.word("semantic");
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
    std::optional<uint32_t> given = attributes.number("vk_location");
    const bool isTarget = varying.semantic == "SV_TARGET" && isOutput && stage == "fragment";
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
      varying.semanticIndex += locationsIn(type);
      if (isTarget || !isSystemValue(varying.semantic))
        place(varying, cursor, isFree);
    }
    const uint32_t lastIndex = std::exchange(varying.semanticIndex, firstIndex);
    if (!outer.semantic.empty())
      outer.semanticIndex = lastIndex;
    return varying;
  }

  bool isSystemValue(llvm::StringRef semantic) const {
    // Vulkan gives the instance to a vertex shader only, which may pass it on.
    if (semantic == "SV_INSTANCEID")
      return stage == "vertex" && !isOutput;
    return semantic.starts_with("SV_") || semantic.starts_with("NV_");
  }

  void place(Varying& varying, uint32_t& cursor, bool isFree) {
    varying.locationCount = locationsIn(varying.type);
    for (auto taken = reserved.lower_bound(cursor);
         isFree && taken != reserved.end() && *taken < cursor + varying.locationCount; ++taken)
      cursor = *taken + 1;
    varying.location = cursor;
    for (uint32_t i = 0; i < varying.locationCount; ++i)
      reserved.insert(cursor++);
  }

  const ir::TypeTable& types;
  Name stage;
  bool isOutput;
  std::set<uint32_t> reserved;
};

struct Use {
  TypeId type;
  bool isInput = false;
  bool isOutput = false;
};

Use useOf(const ir::TypeTable& types, const ir::Parameter& parameter, Name stage) {
  const ir::Type& type = types[parameter.type];
  if (parameter.attributes.has("payload") || (tracesRays(stage) && !parameter.semantic.text().starts_with("SV_")) ||
      parameter.semantic == "SV_RAYPAYLOAD" || parameter.semantic == "SV_INTERSECTIONATTRIBUTES")
    return {parameter.type};
  if (type.kind == TypeKind::Resource) {
    const ResourceRole role = ir::traitsOf(type).role;
    // The patch function reads the hull shader's own outputs.
    return {type.element, role == ResourceRole::InputPatch || (role == ResourceRole::OutputPatch && stage != "patch"),
            role >= ResourceRole::PointStream && role != ResourceRole::MeshIndices};
  }
  const bool isArrayed = stage == "geometry" && type.kind == TypeKind::Array;
  return {isArrayed ? type.element : parameter.type, parameter.passing != ir::Passing::Out,
          parameter.passing == ir::Passing::Out || parameter.passing == ir::Passing::InOut};
}

} // namespace

bool tracesRays(Name stage) {
  return llvm::is_contained({"raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable"},
                            stage.text());
}

std::vector<StageInterface> layOutVaryings(const ir::Module& module) {
  std::vector<StageInterface> interfaces;
  uint32_t hullOutputs = 0;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    const ir::Function& function = module.functions[entry.function];
    Numbering inputs(module.types, entry.stage, false);
    Numbering outputs(module.types, entry.stage, true);
    outputs.next = entry.stage == "patch" ? hullOutputs : 0;
    for (const ir::Parameter& parameter : function.parameters) {
      const Use use = useOf(module.types, parameter, entry.stage);
      if (use.isInput)
        inputs.reserve(use.type, parameter.attributes);
      if (use.isOutput)
        outputs.reserve(use.type, parameter.attributes);
    }
    outputs.reserve(function.result, entry.attributes);

    StageInterface& interface = interfaces.emplace_back();
    for (const auto [parameter, value] : llvm::zip(function.parameters, function.blocks[function.body].parameters)) {
      const Use use = useOf(module.types, parameter, entry.stage);
      const Name name = function.values[value].name;
      interface.inputs.push_back(use.isInput ? std::optional(inputs.describe(name, use.type, parameter.attributes))
                                             : std::nullopt);
      interface.outputs.push_back(use.isOutput ? std::optional(outputs.describe(name, use.type, parameter.attributes))
                                               : std::nullopt);
    }
    if (module.types[function.result].kind != TypeKind::Void)
      interface.result = outputs.describe(Name("result"), function.result, entry.attributes);
    hullOutputs = outputs.next;
  }
  return interfaces;
}

Varying layOutVarying(const ir::Module& module, ir::GlobalId id, uint32_t& next) {
  const ir::Global& global = module.globals[id];
  Numbering numbering(module.types, {}, global.attributes.has("out"));
  numbering.next = next;
  const bool isArrayed =
      module.types[global.type].kind == TypeKind::Array &&
      llvm::any_of(inputPrimitives, [&](const char* primitive) { return global.attributes.has(primitive); });
  Varying varying = numbering.describe(Name(global.name), isArrayed ? module.types[global.type].element : global.type,
                                       global.attributes);
  next = std::max(next, varying.location.value_or(0) + varying.locationCount);
  return varying;
}

} // namespace patois::layout
