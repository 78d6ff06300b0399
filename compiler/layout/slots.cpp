#include "compiler/layout/slots.h"

#include "analysis/ir/resources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace patois::layout {

using ir::ResourceKind;
using ir::ResourceRole;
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

class Allocator {
public:
  Allocator(ProgramLayout& result, const ir::TypeTable& types, const TargetOptions& options)
      : result(result), types(types), options(options) {}

  void run() {
    // What takes its places as one, in order.
    std::vector<std::pair<Parameter*, Cursor>> units;
    for (Parameter& scope : result.scopes) {
      std::vector<Parameter>& fields = scope.parts[0].parts;
      const bool isSplit = &scope == result.scopes.data() || llvm::any_of(fields, [](const Parameter& field) {
        return field.attributes.has(Attr::Binding);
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
  }

private:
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
    if (const auto id = attributes.number(Attr::ConstantId))
      constantIds.reserve(*id, 1);
    if (const auto index = attributes.number(Attr::InputAttachmentIndex))
      attachments.reserve(*index, 1);
    const Usage usage = usageOf(parameter);
    if (const auto binding = attributes.number(Attr::Binding); binding && result.target != Target::Hlsl) {
      const Slot slot{attributes.number(Attr::Binding, 1).value_or(0), *binding};
      for (unsigned counter = 0; counter < Sets; ++counter)
        if (usage[counter] != 0)
          reserve(cursor, Counter(counter), slot, usage[counter]);
      if (!hasRegisters(usage) && usage[Sets] != 0)
        reserve(cursor, Sets, slot, 1);
      return;
    }
    for (const ir::Attribute& attribute : attributes.all)
      if (attribute.kind == Attr::Register)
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
    isExplicit = parameter.attributes.has(Attr::Binding);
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
    const auto numbered = [&](Attr attribute, Numbers& numbers) {
      const auto given = parameter.attributes.number(attribute);
      return given ? *given : numbers.allocate(1);
    };
    if (parameter.placement == Placement::SpecializationConstant)
      parameter.slot.binding = numbered(Attr::ConstantId, constantIds);
    if (types[parameter.type].kind == TypeKind::Resource &&
        ir::traitsOf(types[parameter.type]).role == ResourceRole::Subpass)
      parameter.attachment = numbered(Attr::InputAttachmentIndex, attachments);
    if (!splitScopes.contains(&parameter))
      for (Parameter& part : parameter.parts)
        assign(part, cursor);
    outer[Sets] = cursor[Sets];
  }

  ProgramLayout& result;
  const ir::TypeTable& types;
  const TargetOptions& options;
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

void assignSlots(ProgramLayout& layout, const ir::TypeTable& types, const TargetOptions& options) {
  Allocator(layout, types, options).run();
}

} // namespace patois::layout
