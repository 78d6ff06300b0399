// Control, calls and aggregates.
#include "analysis/ir/print.h"
#include "analysis/ir/string_hash.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/resolve/rewriter.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::shader {

using ir::Op;
using ir::TypeKind;

void Rewriter::body(llvm::ArrayRef<Item> arguments, ir::InstId target) {
  returnTarget = target;
  for (const auto [parameter, argument] : llvm::zip(source.blocks[source.body].parameters, arguments))
    items[parameter.index] = argument;
  block(source.body);
}

void Rewriter::block(ir::BlockId id) {
  for (const ir::InstId inst : source.blocks[id].insts)
    instruction(source.insts[inst], inst);
}

ValueId Rewriter::zeroOf(TypeId type, Op op) {
  const TypeId mapped = legal.value(type).type;
  return mapped ? out.emit(mapped, op) : ValueId();
}

ValueId Rewriter::refuse(const llvm::Twine& what, TypeId type) {
  parent.unsupported(out.place, what);
  return zeroOf(type);
}

Values Rewriter::valuesOf(llvm::ArrayRef<ValueId> operands) {
  Values values;
  for (const ValueId operand : operands)
    if (const ValueId value = valueOf(items[operand.index], source.typeOf(operand)))
      values.push_back(value);
  return values;
}

ValueId Rewriter::valueOf(const Item& item, TypeId type) {
  switch (item.kind) {
  case Item::Value: return item.value;
  case Item::Text: return word(ir::stringHash(item.text.text()));
  case Item::Contents: return read(*item.address);
  case Item::Wrapped: return wrap(type, item.index, valueOf(item.parts[0], types[type].fields[item.index].type));
  case Item::Pointer:
    if (item.address->root == Root::Physical)
      return item.address->base;
    return refuse("keeping, choosing or comparing a pointer that is not a buffer's device address", type);
  case Item::Parts: break;
  }
  Values parts;
  for (const auto [index, each] : llvm::enumerate(item.parts))
    parts.push_back(valueOf(each, ir::elementType(types[type], static_cast<int64_t>(index))));
  return construct(type, parts);
}

void Rewriter::instruction(const ir::Inst& inst, ir::InstId id) {
  if (inst.place && !source.fromLibrary)
    out.place = inst.place;
  if (ir::isControl(inst.op))
    return control(inst, id);
  switch (inst.op) {
  case Op::Exit: return out.exit(targets[inst.target], valuesOf(inst.operands));
  case Op::Next: return out.next(targets[inst.target], valuesOf(inst.operands));
  case Op::Unreachable: out.append({.op = Op::Unreachable}); return;
  case Op::Trap:
  case Op::Return: {
    Values result = valuesOf(inst.operands);
    if (const ValueId zero = inst.op == Op::Trap ? zeroOf(source.result) : ValueId())
      result = {zero};
    out.append({.op = returnTarget ? Op::Exit : Op::Return,
                .operands = {result.begin(), result.end()},
                .target = returnTarget});
    return;
  }
  case Op::Store:
    // A stream or a mesh's outputs stay what they are.
    if (const Address address = addressOf(inst, 0);
        address.root != Root::Varying || types[address.type].kind != TypeKind::Resource)
      write(address, operand(inst, 1));
    return;
  default: break;
  }
  Item result = operation(inst);
  if (inst.results.empty())
    return;
  if (result.value && !out.function.values[result.value].name)
    out.function.values[result.value].name = source.values[inst.results[0]].name;
  items[inst.results[0].index] = std::move(result);
}

void Rewriter::control(const ir::Inst& inst, ir::InstId id) {
  Values operands = valuesOf(inst.operands);
  if (inst.op == Op::Switch && shapeOf(operands[0]).scalar == Scalar::Bool)
    operands[0] = convert(operands[0], Scalar::Int32);
  // The cases that a known stage or an interface value of a known type does not take may be for other stages.
  llvm::ArrayRef<ir::BlockId> blocks = inst.blocks;
  const std::optional<int64_t> known =
      inst.op == Op::Switch || inst.op == Op::If ? ir::constantOf(out.function, operands[0]) : std::nullopt;
  if (known && inst.op == Op::If)
    blocks = blocks[*known != 0 ? 0 : 1];
  else if (known)
    blocks = blocks[llvm::find(inst.immediates, *known) - inst.immediates.begin()];
  const ir::InstId made = targets[id] =
      known ? out.control(Op::Region, {}, 1) : out.control(inst.op, operands, blocks.size());
  if (!known) {
    out.function.insts[made].immediates = inst.immediates;
    out.function.insts[made].flags = inst.flags & (ir::PreferStraight | ir::PreferJumps);
  }
  for (const ValueId result : inst.results)
    if (const TypeId type = legal.value(source.typeOf(result)).type) {
      items[result.index] = out.addResult(made, type);
      out.function.values[items[result.index].value].name = source.values[result].name;
    }
  for (const auto [from, to] : llvm::zip(blocks, out.function.insts[made].blocks)) {
    const llvm::SaveAndRestore inside(out.block, to);
    for (const ValueId parameter : source.blocks[from].parameters)
      if (const TypeId type = legal.value(source.typeOf(parameter)).type)
        items[parameter.index] = out.addParameter(to, type, source.values[parameter].name);
    block(from);
  }
}

Item Rewriter::operation(const ir::Inst& inst) {
  const TypeId type = resultType(inst);
  const auto index = static_cast<uint32_t>(inst.immediates.empty() ? 0 : inst.immediates[0]);
  Item item;
  switch (inst.op) {
  case Op::Constant:
    if (types[type].kind != TypeKind::String)
      return out.emit(legal.value(type).type, Op::Constant, {}, inst.immediates);
    item.kind = Item::Text;
    item.text = inst.text;
    return item;
  case Op::Zero:
  case Op::Undefined: return zeroOf(type, inst.op);
  case Op::Construct:
    for (const ValueId operand : inst.operands)
      item.parts.push_back(items[operand.index]);
    return aggregate(type, std::move(item.parts));
  case Op::Splat: {
    const TypeId shape = types[type].kind == TypeKind::Matrix ? types[type].element : type;
    const ValueId scalar = operand(inst, 0);
    const uint32_t count = std::max(types[shape].count, 1U);
    const ValueId row =
        count == 1 || count > 4 ? construct(shape, Values(count, scalar)) : out.emit(shape, Op::Splat, {scalar});
    return types[type].kind == TypeKind::Matrix ? construct(type, Values(types[type].count, row)) : row;
  }
  case Op::Extract: return part(itemOf(inst, 0), operandType(inst, 0), index);
  case Op::ExtractAt: return extractAt(inst);
  case Op::Insert:
  case Op::InsertAt: return insert(inst);
  case Op::Wrap:
    item.kind = Item::Wrapped;
    item.index = index;
    item.parts = {itemOf(inst, 0)};
    return item;
  case Op::Unwrap:
    if (const Item& whole = itemOf(inst, 0); whole.kind == Item::Wrapped)
      return whole.index == index ? whole.parts[0] : zeroOf(type);
    return unwrap(operandType(inst, 0), index, operand(inst, 0));
  case Op::Tag:
    return itemOf(inst, 0).kind == Item::Wrapped ? word(itemOf(inst, 0).index + 1) : out.extract(operand(inst, 0), 0);
  case Op::Intrinsic: return intrinsic(inst);
  case Op::Call: return call(inst);
  case Op::Variable: {
    Address address{.type = types[type].element};
    if (const TypeId stored = legal.value(address.type).type) {
      address.root = Root::Local;
      address.base = out.variable(stored, source.values[inst.results[0]].name);
    }
    return {Item::Pointer, address};
  }
  case Op::GlobalAddress: return {Item::Pointer, sourceGlobal(ir::GlobalId(index))};
  case Op::FieldAddress: return {Item::Pointer, fieldOf(addressOf(inst, 0), index)};
  case Op::ElementAddress: return {Item::Pointer, elementOf(addressOf(inst, 0), operand(inst, 1))};
  case Op::Load: return load(addressOf(inst, 0));
  default: llvm_unreachable("not an operation on values");
  }
}

ValueId Rewriter::construct(TypeId type, llvm::ArrayRef<ValueId> parts) {
  const TypeId mapped = legal.value(type).type;
  if (!mapped || types[mapped].kind == TypeKind::Scalar)
    return mapped ? parts[0] : ValueId();
  Values present;
  llvm::copy_if(parts, std::back_inserter(present), [](ValueId value) { return static_cast<bool>(value); });
  return out.emit(mapped, Op::Construct, present);
}

ValueId Rewriter::extract(ValueId value, TypeId type, size_t index) {
  if (!value)
    return zeroOf(ir::elementType(types[type], static_cast<int64_t>(index)));
  if (shapeOf(value).kind == TypeKind::Scalar)
    return value;
  const int64_t at =
      types[type].kind == TypeKind::Struct ? legal.value(type).fields[index] : static_cast<int64_t>(index);
  return at < 0 ? ValueId() : out.extract(value, at);
}

Item Rewriter::aggregate(TypeId type, std::vector<Item> parts) {
  Item item;
  item.kind = Item::Parts;
  item.parts = std::move(parts);
  const auto isPlain = [](const Item& each) {
    return each.kind == Item::Value || (each.kind == Item::Pointer && each.address->root == Root::Physical);
  };
  return llvm::all_of(item.parts, isPlain) ? valueOf(item, type) : item;
}

Item Rewriter::part(const Item& whole, TypeId type, size_t index) {
  if (whole.kind == Item::Parts)
    return whole.parts[index];
  return whole.kind == Item::Contents ? load(partOf(*whole.address, index)) : extract(whole.value, type, index);
}

Item Rewriter::extractAt(const ir::Inst& inst) {
  if (itemOf(inst, 0).kind == Item::Contents)
    return load(elementOf(*itemOf(inst, 0).address, operand(inst, 1)));
  const ValueId whole = operand(inst, 0);
  if (!whole)
    return zeroOf(resultType(inst));
  return shapeOf(whole).kind == TypeKind::Scalar
             ? whole
             : out.emit(shapeOf(whole).element, Op::ExtractAt, {whole, operand(inst, 1)});
}

Item Rewriter::insert(const ir::Inst& inst) {
  const TypeId type = resultType(inst);
  const Item& element = items[inst.operands.back().index];
  if (inst.op == Op::Insert && (itemOf(inst, 0).kind != Item::Value || element.kind != Item::Value)) {
    std::vector<Item> parts;
    for (uint32_t i = 0; i < ir::elementCount(types[type]); ++i)
      parts.push_back(i == inst.immediates[0] ? element : part(itemOf(inst, 0), type, i));
    return aggregate(type, std::move(parts));
  }
  const ValueId whole = operand(inst, 0);
  const ValueId value = operand(inst, inst.operands.size() - 1);
  if (!value || !whole)
    return whole;
  if (shapeOf(whole).kind == TypeKind::Scalar)
    return value;
  if (inst.op == Op::InsertAt)
    return out.emit(typeOf(whole), Op::InsertAt, {whole, operand(inst, 1), value});
  const int64_t index = inst.immediates[0];
  return out.emit(typeOf(whole), Op::Insert, {whole, value},
                  {types[type].kind == TypeKind::Struct ? legal.value(type).fields[index] : index});
}

Item Rewriter::call(const ir::Inst& inst) {
  const ir::Function& callee = parent.source.functions[inst.callee];
  std::vector<Item> arguments;
  llvm::SmallVector<std::pair<Address, ValueId>, 2> copies;
  for (const auto [given, parameter] : llvm::zip(inst.operands, callee.parameters)) {
    Item& argument = arguments.emplace_back(items[given.index]);
    if (argument.kind != Item::Pointer)
      continue;
    const Address address = *argument.address;
    if (parameter.passing == ir::Passing::In && address.root == Root::Physical) {
      argument = address.base;
    } else if (address.root == Root::Local && !address.steps.empty() && !transforms::holdsArray(types, address.type) &&
               (parameter.passing == ir::Passing::Out || parameter.passing == ir::Passing::InOut)) {
      // A small part is copied, so that all such calls share one instance.
      const ValueId copy = copies.emplace_back(address, out.variable(legal.value(address.type).type)).second;
      out.store(copy, read(address));
      argument = {Item::Pointer, {.root = Root::Local, .type = address.type, .base = copy}};
    }
  }
  Values values;
  const ir::FunctionId instance =
      parent.instanceFor(inst.callee, std::move(arguments), values, out.function, out.place);
  if (!instance)
    return zeroOf(callee.result);
  const ValueId result = out.call(parent.shader.module.functions[instance].result, instance, values);
  for (const auto& [address, copy] : copies)
    write(address, out.load(copy));
  return result;
}

} // namespace patois::shader
