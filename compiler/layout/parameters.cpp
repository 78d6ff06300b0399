#include "compiler/layout/parameters.h"

#include "analysis/ir/resources.h"
#include "compiler/layout/varyings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace patois::layout {

using ir::ResourceKind;
using ir::ResourceRole;
using ir::TypeId;
using ir::TypeKind;

namespace {

/// What is numbered apart: Direct3D's four classes of register, Vulkan's bindings, and sets.
enum Counter : uint8_t { B, T, U, S, Bindings, Sets, CounterCount };
constexpr llvm::StringLiteral registerClasses = "btus";
using Usage = std::array<uint32_t, CounterCount>;
/// The next place for each counter.
using Cursor = std::array<std::optional<Slot>, CounterCount>;

class Numbers {
public:
  void reserve(uint32_t first, uint32_t count) { ranges.emplace(first, uint64_t(first) + count); }
  uint32_t allocate(uint32_t count, uint64_t first = 0) {
    for (const auto& [begin, end] : ranges)
      if (begin < first + count && end > first)
        first = end;
    reserve(first, count);
    return first;
  }

private:
  std::set<std::pair<uint64_t, uint64_t>> ranges;
};

class Planner {
public:
  Planner(ir::Module& module, Target target, const LanguageOptions& options)
      : module(module), types(module.types), options(options.target),
        result{target, options.rowMajorMatrices, options.target.bufferLayout} {}

  ProgramLayout run() {
    addScope({}, {});
    for (const ir::EntryPoint& entry : module.entryPoints)
      addScope(entry.function, entry.stage);

    // What takes its places as one, in order.
    std::vector<std::pair<Parameter*, Cursor>> units;
    for (Parameter& scope : result.scopes) {
      std::vector<Parameter>& fields = scope.parts[0].parts;
      const bool isSplit = &scope == result.scopes.data() || llvm::any_of(fields, [](const Parameter& field) {
        return field.attributes.has("vk_binding");
      });
      units.emplace_back(&scope, Cursor());
      if (!isSplit)
        continue;
      splitScopes.insert(&scope);
      for (Parameter& field : fields)
        units.emplace_back(&field, Cursor());
    }
    for (auto& [parameter, cursor] : units)
      reserveExplicit(*parameter, cursor);
    for (auto& [parameter, cursor] : units)
      if (needsDefaultSet(*parameter, cursor))
        sets.reserve(0, 1);
    for (auto& [parameter, cursor] : units) {
      complete(*parameter, cursor);
      assign(*parameter, cursor);
    }
    result.bindlessSet = sets.allocate(1, options.bindlessSet);
    return std::move(result);
  }

private:
  TypeId blockOf(TypeId contents) {
    return types.intern({.kind = TypeKind::Resource, .resource = ResourceKind::ConstantBuffer, .element = contents});
  }

  Placement placementOf(const ir::Attributes& attributes) const {
    const bool isSpirv = result.target == Target::Spirv;
    if (result.target != Target::Hlsl &&
        (attributes.has("vk_constant_id") || attributes.has("vk_specialization_constant")))
      return Placement::SpecializationConstant;
    if (isSpirv && attributes.has("vk_push_constant"))
      return Placement::PushConstant;
    return isSpirv && attributes.has("vk_shader_record") ? Placement::ShaderRecord : Placement::Descriptor;
  }

  void addScope(ir::FunctionId owner, Name stage) {
    const TypeId contents = types.declare(TypeKind::Struct, owner ? "EntryPointParams" : "GlobalParams");
    const TypeId nothing = types.declare(TypeKind::Struct, "Nothing");
    llvm::SmallVector<ir::Field, 0> fields;
    std::vector<std::pair<size_t, Parameter>> apart;
    for (uint32_t i = 0; i < module.globals.size(); ++i) {
      const ir::Global& global = module.globals[ir::GlobalId(i)];
      if (global.kind != ir::GlobalKind::Parameter || global.owner != owner)
        continue;
      result.positions[ir::GlobalId(i)] = {static_cast<uint32_t>(result.scopes.size()),
                                           static_cast<uint32_t>(fields.size())};
      ir::Field field{.name = Name(global.name), .type = global.type, .attributes = global.attributes};
      field.attributes.place = global.place;
      // An entry point's data is pushed already, and its blocks are always descriptors.
      if (owner)
        std::erase_if(field.attributes.all,
                      [](const ir::Attribute& attribute) { return attribute.name == "vk_push_constant"; });
      const bool isVarying = !owner && (global.attributes.has("in") || global.attributes.has("out"));
      const Placement placement = isVarying ? Placement::Varying : placementOf(field.attributes);
      if (placement >= Placement::SpecializationConstant) {
        apart.emplace_back(fields.size(), Parameter{field.name, field.type, field.attributes, placement});
        field.type = nothing;
      } else if (!isBlock(types[innermost(field.type)]) && placement != Placement::Descriptor) {
        field.type = blockOf(field.type);
        field.attributes.all.push_back({Name("implicit_block")});
      }
      fields.push_back(std::move(field));
    }
    types.setFields(contents, std::move(fields));

    ir::Attributes attributes;
    if (owner)
      attributes.all.push_back({Name(tracesRays(stage) ? "vk_shader_record" : "vk_push_constant")});
    else if (options.globalsBinding.size() == 2)
      attributes.all.push_back({Name("vk_binding"), {options.globalsBinding[0], options.globalsBinding[1]}});
    Parameter& scope = result.scopes.emplace_back(
        describe({Name(owner ? "entryPointParams" : "globalParams"), blockOf(contents), 0, attributes}, {}, {}));
    scope.parts[0].parts.clear();
    describeFields(scope.parts[0]);
    for (auto& [index, parameter] : apart)
      scope.parts[0].parts[index] = std::move(parameter);
  }

  TypeId innermost(TypeId type) const {
    return types[type].kind == TypeKind::Array ? innermost(types[type].element) : type;
  }

  void describeFields(Parameter& parameter) {
    for (const ir::Field& field : types[parameter.type].fields)
      parameter.parts.push_back(describe(field, parameter.rules, parameter.descriptorCount));
  }

  Parameter describe(const ir::Field& field, Rules rules, std::optional<uint32_t> count) {
    Parameter parameter{.name = field.name,
                        .type = field.type,
                        .attributes = field.attributes,
                        .descriptorCount = count,
                        .rules = rules};
    const ir::Type& type = types[field.type];
    if (!holdsResource(types, field.type))
      return parameter;
    if (type.kind == TypeKind::Struct)
      describeFields(parameter);
    else if (type.kind == TypeKind::Array)
      parameter.parts.push_back(
          describe({field.name, type.element, 0, field.attributes}, rules, count.value_or(1) * type.count));
    else if (isBlock(type))
      describeBlock(parameter);
    else if (ir::traitsOf(type).role != ResourceRole::Heap)
      describeResource(parameter);
    return parameter;
  }

  void describeBlock(Parameter& block) {
    ir::Type type = types[block.type];
    ir::ResourceTraits traits = ir::traitsOf(type);
    const ir::Attributes& attributes = block.attributes;
    block.placement = placementOf(attributes);
    block.isImplicitBlock = attributes.has("implicit_block");
    block.isStorageBlock = traits.role == ResourceRole::StorageBlock;
    if (traits.layout == ir::DataLayout::Default)
      traits.layout = attributes.has("std140")                   ? ir::DataLayout::Std140
                      : attributes.has("std430")                 ? ir::DataLayout::Std430
                      : attributes.has("scalar")                 ? ir::DataLayout::Scalar
                      : block.placement != Placement::Descriptor ? ir::DataLayout::DefaultPushConstant
                                                                 : traits.layout;
    type.flavor = traits.flavor();
    block.rules = result.rulesFor(type);
    block.slot.registerClass = !block.isStorageBlock ? 'b' : traits.isWritable ? 'u' : 't';
    if (!holdsData(type.element))
      block.placement = Placement::None;
    block.parts.push_back(describe({.type = type.element}, block.rules, block.descriptorCount));
  }

  bool holdsData(TypeId id) const {
    const ir::Type& type = types[id];
    if (type.kind == TypeKind::Struct)
      return llvm::any_of(type.fields, [&](const ir::Field& field) { return holdsData(field.type); });
    return type.kind == TypeKind::Array ? type.flavor != emptyArray && holdsData(type.element)
                                        : type.kind != TypeKind::Resource;
  }

  void describeResource(Parameter& parameter) {
    const ir::Type& type = types[parameter.type];
    const ir::ResourceTraits traits = ir::traitsOf(type);
    parameter.placement = Placement::Descriptor;
    parameter.rules = result.rulesFor(type);
    parameter.slot.registerClass = type.resource == ResourceKind::Sampler ? 's' : traits.isWritable ? 'u' : 't';
    if (traits.role == ResourceRole::Counted && result.target != Target::Hlsl)
      parameter.secondSlot = Slot{.registerClass = 'u'};
    else if (traits.isCombined && result.target != Target::Spirv)
      parameter.secondSlot = Slot{.registerClass = 's'};
  }

  /// On Vulkan, a class is numbered as in Direct3D only when it is shifted.
  Counter counterOf(char registerClass) const {
    const bool isShifted =
        llvm::any_of(options.shifts, [&](const RegisterShift& s) { return s.registerClass == registerClass; });
    return result.target == Target::Hlsl || isShifted ? Counter(registerClasses.find(registerClass)) : Bindings;
  }

  /// 0 when it takes a whole set.
  uint32_t widthOf(const Parameter& parameter) const {
    return result.target == Target::Hlsl ? parameter.descriptorCount.value_or(1) : 1;
  }

  bool isParameterBlock(const Parameter& parameter) const {
    return types[parameter.type].kind == TypeKind::Resource &&
           types[parameter.type].resource == ResourceKind::ParameterBlock;
  }

  Usage contentsUsage(const Parameter& parameter) const {
    Usage usage{};
    const auto add = [&](const Slot& slot) {
      usage[counterOf(slot.registerClass)] += widthOf(parameter);
      usage[Sets] += widthOf(parameter) == 0 ? 1 : 0;
    };
    if (parameter.placement == Placement::Descriptor)
      add(parameter.slot);
    if (parameter.secondSlot)
      add(*parameter.secondSlot);
    if (!splitScopes.contains(&parameter))
      for (const Parameter& part : parameter.parts)
        for (const auto [total, more] : llvm::zip(usage, usageOf(part)))
          total += more;
    return usage;
  }

  static bool hasRegisters(const Usage& usage) {
    return std::any_of(usage.begin(), usage.begin() + Sets, [](uint32_t count) { return count != 0; });
  }

  Usage usageOf(const Parameter& parameter) const {
    const Usage inner = contentsUsage(parameter);
    if (!isParameterBlock(parameter))
      return inner;
    Usage usage{};
    usage[Sets] = inner[Sets] + (hasRegisters(inner) ? 1 : 0);
    return usage;
  }

  void reserve(Cursor& cursor, Counter counter, Slot slot, uint32_t count) {
    cursor[counter] = slot;
    sets.reserve(slot.set, 1);
    if (counter != Sets)
      registers[{slot.set, counter}].reserve(slot.binding, count);
  }

  void reserveExplicit(const Parameter& parameter, Cursor& cursor) {
    const ir::Attributes& attributes = parameter.attributes;
    if (const auto id = attributes.number("vk_constant_id"))
      constantIds.reserve(*id, 1);
    if (const auto index = attributes.number("vk_input_attachment_index"))
      attachments.reserve(*index, 1);
    const Usage usage = usageOf(parameter);
    if (const auto binding = attributes.number("vk_binding"); binding && result.target != Target::Hlsl) {
      const Slot slot{attributes.number("vk_binding", 1).value_or(0), *binding};
      for (unsigned counter = 0; counter < Sets; ++counter)
        if (usage[counter] != 0)
          reserve(cursor, Counter(counter), slot, usage[counter]);
      if (!hasRegisters(usage) && usage[Sets] != 0)
        reserve(cursor, Sets, slot, 1);
      return;
    }
    for (const ir::Attribute& attribute : attributes.all)
      if (attribute.name == "register")
        reserveRegister(parameter, attribute, cursor);
  }

  void reserveRegister(const Parameter& parameter, const ir::Attribute& attribute, Cursor& cursor) {
    Slot slot{.registerClass = 0};
    for (const Name word : attribute.words) {
      llvm::StringRef text = word.text();
      if (text.consume_front("space"))
        text.getAsInteger(10, slot.set);
      else if (!text.empty() && !text.drop_front().getAsInteger(10, slot.binding))
        slot.registerClass = llvm::toLower(text[0]);
    }
    const bool isHlsl = result.target == Target::Hlsl;
    const Usage usage = usageOf(parameter);
    if (isHlsl && isParameterBlock(parameter))
      return reserve(cursor, Sets, slot, 1);
    const ir::Type& type = types[parameter.type];
    const bool isCombined = type.kind == TypeKind::Resource && ir::traitsOf(type).isCombined;
    if (!registerClasses.contains(slot.registerClass) || (!isHlsl && (isCombined || cursor[Bindings])))
      return;
    const Counter counter = counterOf(slot.registerClass);
    if (counter != Bindings || options.shifts.empty())
      reserve(cursor, counter, slot, counter == Bindings ? 1 : usage[counter]);
  }

  bool needsDefaultSet(const Parameter& parameter, const Cursor& cursor) const {
    const Usage usage = usageOf(parameter);
    for (unsigned counter = 0; counter < Sets; ++counter)
      if (usage[counter] != 0 && !cursor[counter])
        return true;
    return false;
  }

  void complete(const Parameter& parameter, Cursor& cursor) {
    const Usage usage = usageOf(parameter);
    for (unsigned counter = 0; counter < Sets; ++counter)
      if (usage[counter] != 0 && !cursor[counter])
        cursor[counter] = Slot{0, registers[{0, Counter(counter)}].allocate(usage[counter])};
    if (usage[Sets] != 0 && !cursor[Sets])
      cursor[Sets] = Slot{sets.allocate(usage[Sets])};
    // A `register` on a parameter block puts its contents there.
    placesBlock = isParameterBlock(parameter) && cursor[Bindings];
    isExplicit = parameter.attributes.has("vk_binding");
  }

  void take(const Parameter& parameter, Slot& slot, Cursor& cursor) const {
    if (widthOf(parameter) == 0) {
      slot.set = cursor[Sets].value_or(Slot()).set;
      cursor[Sets] = Slot{slot.set + 1};
      return;
    }
    std::optional<Slot>& counter = cursor[counterOf(slot.registerClass)];
    const Slot next = counter.value_or(Slot());
    counter = Slot{next.set, next.binding + widthOf(parameter)};
    slot.set = next.set;
    slot.binding = next.binding;
    uint32_t shift = 0;
    for (const RegisterShift& each : options.shifts)
      if (each.registerClass == slot.registerClass && (each.space < 0 ? shift == 0 : uint32_t(each.space) == slot.set))
        shift = each.shift;
    slot.binding += result.target == Target::Hlsl || isExplicit ? 0 : shift;
  }

  void assign(Parameter& parameter, Cursor& outer) {
    Cursor own = outer;
    const bool hasOwnSet = isParameterBlock(parameter) && hasRegisters(contentsUsage(parameter));
    parameter.ownSet = outer[Sets].value_or(Slot()).set;
    if (hasOwnSet) {
      if (!std::exchange(placesBlock, false))
        own.fill(Slot{parameter.ownSet});
      own[Sets] = Slot{parameter.ownSet + 1};
    }
    Cursor& cursor = hasOwnSet ? own : outer;
    if (parameter.placement == Placement::Descriptor)
      take(parameter, parameter.slot, cursor);
    if (parameter.secondSlot)
      take(parameter, *parameter.secondSlot, cursor);
    const auto numbered = [&](llvm::StringRef attribute, Numbers& numbers) {
      const auto given = parameter.attributes.number(attribute);
      return given ? *given : numbers.allocate(1);
    };
    if (parameter.placement == Placement::SpecializationConstant)
      parameter.slot.binding = numbered("vk_constant_id", constantIds);
    if (types[parameter.type].kind == TypeKind::Resource &&
        ir::traitsOf(types[parameter.type]).role == ResourceRole::Subpass)
      parameter.attachment = numbered("vk_input_attachment_index", attachments);
    if (!splitScopes.contains(&parameter))
      for (Parameter& part : parameter.parts)
        assign(part, cursor);
    outer[Sets] = cursor[Sets];
  }

  ir::Module& module;
  ir::TypeTable& types;
  const TargetOptions& options;
  ProgramLayout result;
  /// Those whose fields take their places one by one.
  std::set<const Parameter*> splitScopes;
  Numbers sets;
  Numbers constantIds;
  Numbers attachments;
  std::map<std::pair<uint32_t, Counter>, Numbers> registers;
  // Of the parameter being placed.
  bool placesBlock = false;
  bool isExplicit = false;
};

} // namespace

bool holdsResource(const ir::TypeTable& types, TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Struct)
    return llvm::any_of(type.fields, [&](const ir::Field& field) { return holdsResource(types, field.type); });
  return type.kind == TypeKind::Resource ||
         (type.kind == TypeKind::Array && type.flavor != emptyArray && holdsResource(types, type.element));
}

Rules ProgramLayout::rulesFor(const ir::Type& resource) const {
  const ir::ResourceTraits traits = ir::traitsOf(resource);
  const bool isUniform = isBlock(resource) && traits.role != ResourceRole::StorageBlock;
  if (target == Target::Hlsl)
    return isUniform ? Rules::Dx : Rules::Scalar;
  if (target == Target::Wgsl)
    return isUniform ? Rules::Std140 : Rules::Std430;
  switch (traits.layout) {
  case ir::DataLayout::Std140: return Rules::Std140;
  case ir::DataLayout::Std430: return Rules::Std430;
  case ir::DataLayout::Scalar: return Rules::Scalar;
  case ir::DataLayout::C: return Rules::C;
  case ir::DataLayout::Default:
  case ir::DataLayout::DefaultPushConstant: break;
  }
  if (bufferLayout == BufferLayout::C)
    return Rules::C;
  if (bufferLayout == BufferLayout::Scalar || resource.kind == TypeKind::Pointer)
    return Rules::Scalar;
  if (bufferLayout == BufferLayout::Dx)
    return isUniform ? Rules::Dx : Rules::Scalar;
  return isUniform && traits.layout == ir::DataLayout::Default ? Rules::Std140 : Rules::Std430;
}

ProgramLayout layOutParameters(ir::Module& module, Target target, const LanguageOptions& options) {
  return Planner(module, target, options).run();
}

} // namespace patois::layout
