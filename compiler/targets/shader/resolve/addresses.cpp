// Symbolic addresses and descriptors: where they start, and the steps to their parts.
#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/resolve/rewriter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;
using layout::Parameter;
using layout::Placement;

constexpr ir::AddressSpace device = ir::AddressSpace::Device;

layout::Layout& Rewriter::layoutOf(const Address& address) {
  return address.root == Root::Words ? legal.layout(address.rules).packed() : legal.layout(address.rules);
}

Address Rewriter::addressOf(const ir::Inst& inst, size_t index) {
  const Item& item = itemOf(inst, index);
  if (item.kind == Item::Pointer)
    return *item.address;
  const ir::Type& pointer = types[operandType(inst, index)];
  if (pointer.space != device || parent.parameters.target != Target::Spirv)
    parent.unsupported(out.place, "a pointer that is chosen at run time");
  return {.root = Root::Physical,
          .type = pointer.element,
          .rules = parent.parameters.rulesFor(pointer),
          .base = operand(inst, index)};
}

Address Rewriter::sourceGlobal(ir::GlobalId id) {
  const ir::Global& global = parent.source.globals[id];
  const Placement placement =
      global.kind == ir::GlobalKind::Parameter ? parent.parameters[id].placement : Placement::None;
  if (placement == Placement::Varying)
    return {.root = Root::Varying, .type = global.type, .varying = &parent.globalVaryings.at(id)};
  if (global.kind != ir::GlobalKind::Parameter || placement == Placement::SpecializationConstant) {
    if (!legal.value(global.type).type)
      return {.type = global.type};
    return {.root = Root::Global, .type = global.type, .global = parent.plainGlobal(id)};
  }
  const Parameter& parameter = parent.parameters[id];
  if (parameter.isImplicitBlock)
    return contentsOf({.parameter = &parameter, .type = parameter.type});
  const layout::ProgramLayout::Position position = parent.parameters.positions.at(id);
  const Parameter& scope = parent.parameters.scopes[position.scope];
  return fieldOf(contentsOf({.parameter = &scope, .type = scope.type}), position.field);
}

Address Rewriter::contentsOf(const Descriptor& block) {
  const ir::Type& type = types[block.type];
  const Parameter* parameter = block.parameter;
  Address address{.root = Root::Block,
                  .type = type.element,
                  .rules = parameter ? parameter->rules : parent.parameters.rulesFor(type),
                  .isConstant = !ir::traitsOf(type).isWritable,
                  .descriptor = block};
  if (parameter && !parameter->parts.empty())
    address.within = {parameter->parts.data(), block.index};
  if (!legal.host(address.type, address.rules).type)
    address.root = Root::Nothing;
  else if (types[address.type].kind != TypeKind::Struct || types.isTransparent(address.type))
    address.steps = {{}};
  return address;
}

Address Rewriter::bufferElement(const ir::Inst& inst) {
  const ir::Type& type = types[operandType(inst, 0)];
  const Item& buffer = itemOf(inst, 0);
  const TypeId element = types[resultType(inst)].element;
  if (buffer.kind == Item::Contents && buffer.address->root == Root::Varying)
    return {.root = Root::Varying, .type = element, .base = operand(inst, 1), .varying = buffer.address->varying};
  if (type.resource == ir::ResourceKind::Other) {
    parent.unsupported(out.place, "a copy of '" + type.name + "'");
    return {.type = element};
  }
  Address address{.root = Root::Bytes,
                  .type = element,
                  .rules = parent.parameters.rulesFor(type),
                  .isConstant = !ir::traitsOf(type).isWritable,
                  .descriptor = descriptorOf(buffer, operandType(inst, 0))};
  const ValueId index = operand(inst, 1);
  if (type.resource == ir::ResourceKind::ByteAddressBuffer) {
    address.base = convert(index, Scalar::UInt32);
    return address;
  }
  address.root = legal.host(element, address.rules).type ? Root::Block : Root::Nothing;
  address.steps = {{}, {.index = bitWidth(shapeOf(index).scalar) < 32 ? convert(index, Scalar::UInt32) : index}};
  return address;
}

/// By that many strides, or by one without an index.
Address Rewriter::advanced(Address address, ValueId index, uint64_t stride) {
  const std::optional<int64_t> known = index ? ir::constantOf(out.function, index) : 1;
  if (address.root == Root::Words) {
    address.offset += known.value_or(0) * stride;
  } else if (known != 0 && stride != 0 && address.root == Root::Physical) {
    address.base = movedAddress(address.base, index, stride);
  } else if (known != 0 && stride != 0) {
    const ValueId bytes =
        known ? out.integer(shapeOf(address.base).scalar, *known * static_cast<int64_t>(stride))
              : with(convert(index, shapeOf(address.base).scalar), Intrinsic::Multiply, static_cast<int64_t>(stride));
    address.base = compute(Intrinsic::Add, address.base, bytes);
  }
  return address;
}

Address Rewriter::partOf(const Address& address, size_t index) {
  return types[address.type].kind == TypeKind::Struct ? fieldOf(address, index)
                                                      : elementOf(address, word(static_cast<int64_t>(index)));
}

Address Rewriter::fieldOf(Address address, size_t index) {
  const TypeId whole = std::exchange(address.type, types[address.type].fields[index].type);
  if (const Parameter*& within = address.within.parameter; within)
    within = within->parts.empty() ? nullptr : &within->parts[index];
  if (address.root >= Root::Block && address.root <= Root::Words &&
      llvm::any_of(llvm::ArrayRef(types[whole].fields).drop_back(),
                   [&](const ir::Field& field) { return static_cast<bool>(types[field.type].term); }))
    parent.unsupported(out.place, "a field behind an array whose length is a specialisation constant");
  if (const ir::Attributes& attributes = types[whole].fields[index].attributes;
      address.root == Root::Physical && (attributes.has(Attr::Coherent) || attributes.has(Attr::Volatile)))
    parent.unsupported(out.place, "a coherent or volatile field behind a pointer");
  if (address.root == Root::Block && types.isTransparent(whole) && legal.host(whole, address.rules).type) {
    address.isBareElement = layout::heldBy(types, whole) != address.type;
    return address;
  }
  switch (address.root) {
  case Root::Local:
  case Root::Global:
  case Root::Block:
    if (const int field =
            (address.root == Root::Block ? legal.host(whole, address.rules) : legal.value(whole)).fields[index];
        field >= 0)
      address.steps.push_back({static_cast<uint32_t>(field)});
    else
      address = {.type = address.type, .isConstant = true, .within = address.within};
    return address;
  case Root::Bytes:
  case Root::Physical:
  case Root::Words: return advanced(address, {}, layoutOf(address).offsetOf(whole, index, device));
  case Root::Varying: address.varying = &address.varying->parts[index]; return address;
  case Root::Nothing:
  case Root::Texel: break;
  }
  return address;
}

Address Rewriter::elementOf(Address address, ValueId index) {
  const TypeId whole = address.type;
  const ir::Type& type = types[whole];
  if (shapeOf(index).scalar == Scalar::Bool || bitWidth(shapeOf(index).scalar) < 32)
    index = convert(index, Scalar::UInt32);
  if (type.kind == TypeKind::Array && type.flavor == layout::emptyArray)
    return {.type = type.element};
  if (address.root == Root::Varying && address.varying->type == type.element && !address.base)
    return {.root = Root::Varying, .type = type.element, .base = index, .varying = address.varying};
  const bool isByColumns = address.root == Root::Varying && address.varying->isByColumns;
  if (address.root == Root::Varying && address.varying->parts.empty())
    address = enterLeaf(address);
  address.type = type.element;
  if (Descriptor& within = address.within; within.parameter && !within.parameter->parts.empty()) {
    const ValueId own = convert(index, Scalar::UInt32);
    within = {within.parameter->parts.data(),
              within.index ? compute(Intrinsic::Add, with(within.index, Intrinsic::Multiply, type.count), own) : own};
  }
  const bool isSingle =
      std::exchange(address.isBareElement, false) || (type.kind == TypeKind::Vector && type.count == 1);
  layout::Layout& engine = layoutOf(address);
  const TypeId matrix = std::exchange(address.matrix, {});
  const bool startsRow =
      address.root == Root::Global ? isByColumns : type.kind == TypeKind::Matrix && !engine.isRowMajor(whole);
  switch (address.root) {
  case Root::Global:
  case Root::Block:
    if (startsRow) {
      address.matrix = whole;
      address.row = index;
      return address;
    }
    if (matrix) {
      address.steps.push_back({.index = index});
      index = std::exchange(address.row, {});
      if (types[matrix].count > 1)
        address.steps.push_back({.index = index});
      return address;
    }
    [[fallthrough]];
  case Root::Local:
  case Root::Texel:
    if (!isSingle)
      address.steps.push_back({.index = index});
    return address;
  case Root::Bytes:
  case Root::Physical:
  case Root::Words:
    address.matrix = startsRow ? whole : TypeId();
    return advanced(address, index,
                    matrix                          ? engine.stridesOf(matrix, device).column
                    : type.kind == TypeKind::Matrix ? engine.stridesOf(whole, device).row
                    : type.kind == TypeKind::Vector ? bitWidth(engine.storedAs(type.scalar)) / 8
                                                    : engine.strideOf(type.element, device));
  case Root::Varying:
    if (const auto known = ir::constantOf(out.function, index);
        known && static_cast<uint64_t>(*known) < address.varying->parts.size()) {
      address.varying = &address.varying->parts[*known];
      return address;
    }
    parent.unsupported(out.place, "an index that is not constant into a varying array of structs");
    return {.type = address.type};
  case Root::Nothing: break;
  }
  return address;
}

Address Rewriter::offsetBy(Address address, ValueId count) {
  count = narrowed(count);
  if (address.root == Root::Bytes || address.root == Root::Physical)
    return advanced(address, count, layoutOf(address).strideOf(address.type, device));
  if (!address.steps.empty() && address.steps.back().index && !address.matrix) {
    ValueId& index = address.steps.back().index;
    index = compute(Intrinsic::Add, index, convert(count, shapeOf(index).scalar));
  } else if (ir::constantOf(out.function, count) != 0) {
    parent.unsupported(out.place, "moving a pointer that does not point into an array");
  }
  return address;
}

Address Rewriter::retarget(Address address, TypeId pointer) {
  const TypeId wanted = types[pointer].element;
  if (address.root == Root::Physical && (address.type != wanted || types[pointer].flavor != 0))
    address.rules = parent.parameters.rulesFor(types[pointer]);
  if (address.type == wanted)
    return address;
  if (address.root != Root::Physical && address.root != Root::Bytes) {
    if (types[address.type].element == wanted && types[address.type].kind <= TypeKind::Array)
      return partOf(address, 0);
    const bool isFirst = !address.steps.empty() && address.steps.back().index &&
                         ir::constantOf(out.function, address.steps.back().index) == 0;
    if (!isFirst || types[wanted].kind != TypeKind::Array || types[wanted].element != address.type) {
      parent.unsupported(out.place, "casting a pointer that is not a buffer's device address");
      return {.type = wanted};
    }
    address.steps.pop_back();
  }
  address.type = wanted;
  return address;
}

Descriptor Rewriter::descriptorOf(const Item& item, TypeId type) {
  if (item.kind == Item::Contents && item.address->within.parameter)
    return {.parameter = item.address->within.parameter, .index = item.address->within.index, .type = type};
  const ValueId handle = valueOf(item, type);
  return {.index = out.extract(handle, 1), .choice = out.extract(handle, 0), .type = type};
}

Item Rewriter::resourceOf(const Parameter& parameter, ValueId index) {
  return {Item::Contents, {.type = parameter.type, .within = {&parameter, index}}};
}

ValueId Rewriter::withResource(const Descriptor& descriptor, TypeId result, Use use) {
  if (descriptor.parameter)
    return use(*descriptor.parameter, descriptor.index);
  const std::vector<const Parameter*> candidates = parent.candidatesOf(descriptor.type);
  // It has never been given a value.
  if (candidates.empty())
    return result ? out.zero(result) : ValueId();
  if (candidates.size() == 1)
    return use(*candidates[0], descriptor.index);
  const ir::InstId choice = out.control(Op::Switch, {descriptor.choice}, candidates.size());
  for (const auto [number, candidate] : llvm::enumerate(candidates)) {
    const llvm::SaveAndRestore inside(out.block, out.function.insts[choice].blocks[number]);
    if (number + 1 != candidates.size())
      out.function.insts[choice].immediates.push_back(static_cast<int64_t>(number));
    const ValueId value = use(*candidate, descriptor.index);
    out.exit(choice, result ? llvm::ArrayRef(value) : llvm::ArrayRef<ValueId>());
  }
  return result ? out.addResult(choice, result) : ValueId();
}

ValueId Rewriter::resourceValue(const Parameter& parameter, ValueId index, bool isSecond) {
  if (parameter.slot.binding == addressBinding)
    return out.intrinsic(parent.handleType(parameter, false), Intrinsic::Convert, {index});
  return out.load(resourceAddress(parameter, index, isSecond));
}

ValueId Rewriter::resourceAddress(const Parameter& parameter, ValueId index, bool isSecond, TypeId view) {
  if (parameter.slot.binding == addressBinding)
    parent.unsupported(out.place, "this use of a resource that is made from an address");
  const ValueId whole = globalAddress(parent.descriptorGlobal(parameter, isSecond, view));
  return parameter.descriptorCount ? out.elementAddress(whole, index) : whole;
}

} // namespace patois::shader
