// Values as 32-bit words: byte address buffers, bit casts, and unions.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/resolve/rewriter.h"
#include "compiler/transforms/conformance_ids.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;

constexpr ir::AddressSpace device = ir::AddressSpace::Device;

ValueId Rewriter::wordPointer(const Address& address, uint32_t next) {
  const ValueId words = out.fieldAddress(resourceAddress(*address.descriptor.parameter, address.descriptor.index), 0);
  return out.elementAddress(words, with(with(address.base, Intrinsic::ShiftRight, 2), Intrinsic::Add, next));
}

/// Of a union, a pointer or a resource.
Address Rewriter::wordAt(Address whole, uint32_t index) {
  whole.type = types.scalar(Scalar::UInt32);
  if (whole.root == Root::Block)
    whole.steps.push_back({index});
  return whole.root == Root::Block || whole.root == Root::Nothing ? whole : advanced(whole, {}, uint64_t(4) * index);
}

ValueId Rewriter::readBits(const Address& address) {
  const TypeId type = legal.value(address.type).type;
  const Scalar scalar = types[type].scalar;
  const auto wordOf = [&](uint32_t next) {
    if (address.root == Root::Bytes)
      return out.load(wordPointer(address, next));
    const size_t index = address.offset / 4 + next;
    return index < address.words->size() && (*address.words)[index] ? (*address.words)[index] : word(0);
  };
  if (bitWidth(scalar) == 64)
    return reinterpret(construct(types.vector(Scalar::UInt32, 2), {wordOf(0), wordOf(1)}), type);
  if (bitWidth(layoutOf(address).storedAs(scalar)) == 32)
    return scalar == Scalar::Bool ? convert(wordOf(0), scalar) : reinterpret(wordOf(0), type);
  const ValueId byte = address.root == Root::Bytes ? with(address.base, Intrinsic::BitAnd, 3)
                                                   : word(static_cast<int64_t>(address.offset % 4));
  const ValueId low = compute(Intrinsic::ShiftRight, wordOf(0), with(byte, Intrinsic::Multiply, 8));
  if (scalar == Scalar::Half)
    return out.extract(reinterpret(low, types.vector(scalar, 2)), 0);
  return convert(scalar == Scalar::Bool ? with(low, Intrinsic::BitAnd, UINT8_MAX) : low, scalar);
}

void Rewriter::writeBits(const Address& address, ValueId value) {
  const Scalar scalar = shapeOf(value).scalar;
  const TypeId wordType = types.scalar(Scalar::UInt32);
  const auto put = [&](uint32_t next, ValueId bits) {
    if (address.root == Root::Bytes)
      return out.store(wordPointer(address, next), bits);
    const size_t index = address.offset / 4 + next;
    address.words->resize(std::max(address.words->size(), index + 1));
    ValueId& held = (*address.words)[index];
    held = held ? compute(Intrinsic::BitOr, held, bits) : bits;
  };
  if (bitWidth(scalar) == 64) {
    const ValueId halves = reinterpret(value, types.vector(Scalar::UInt32, 2));
    put(0, out.extract(halves, 0));
    return put(1, out.extract(halves, 1));
  }
  const unsigned width = bitWidth(layoutOf(address).storedAs(scalar));
  if (width == 32)
    return put(0, scalar == Scalar::Bool ? convert(value, Scalar::UInt32) : reinterpret(value, wordType));

  const int64_t mask = (1 << width) - 1;
  const ValueId low = scalar == Scalar::Half
                          ? reinterpret(construct(types.vector(scalar, 2), {value, out.zero(typeOf(value))}), wordType)
                          : with(convert(value, Scalar::UInt32), Intrinsic::BitAnd, mask);
  const ValueId byte = address.root == Root::Bytes ? with(address.base, Intrinsic::BitAnd, 3)
                                                   : word(static_cast<int64_t>(address.offset % 4));
  const ValueId shift = with(byte, Intrinsic::Multiply, 8);
  const ValueId bits = compute(Intrinsic::ShiftLeft, low, shift);
  if (address.root == Root::Words)
    return put(0, bits);
  // Other threads may be writing the rest of the word.
  const ValueId kept = out.intrinsic(wordType, Intrinsic::BitNot, {compute(Intrinsic::ShiftLeft, word(mask), shift)});
  out.intrinsic(wordType, Intrinsic::AtomicAnd, {wordPointer(address), kept});
  out.intrinsic(wordType, Intrinsic::AtomicOr, {wordPointer(address), bits});
}

/// At least `count` of them.
std::vector<ValueId> Rewriter::toWords(TypeId type, ValueId value, size_t count) {
  std::vector<ValueId> words(count);
  write({.root = Root::Words, .type = type, .words = &words}, value);
  for (ValueId& each : words)
    each = each ? each : word(0);
  return words;
}

ValueId Rewriter::fromWords(TypeId type, std::vector<ValueId> words) {
  return read({.root = Root::Words, .type = type, .words = &words});
}

ValueId Rewriter::wrap(TypeId type, uint32_t index, ValueId value) {
  const TypeId whole = legal.value(type).type;
  const TypeId payload = types[whole].fields[1].type;
  const std::vector<ValueId> words = toWords(types[type].fields[index].type, value, types[payload].count);
  return out.emit(whole, Op::Construct, {word(index + 1), out.emit(payload, Op::Construct, words)});
}

ValueId Rewriter::unwrap(TypeId type, uint32_t index, ValueId value) {
  const ValueId payload = out.extract(value, 1);
  std::vector<ValueId> words;
  for (uint32_t i = 0; i < shapeOf(payload).count; ++i)
    words.push_back(out.extract(payload, i));
  return fromWords(types[type].fields[index].type, std::move(words));
}

ValueId Rewriter::readUnion(const Address& address) {
  const ir::Type& type = types[address.type];
  const TypeId whole = legal.value(address.type).type;
  const TypeId payload = types[whole].fields[1].type;
  const ValueId id = read(wordAt(address, layout::conformanceIdOffset / 4));
  ValueId tag = word(transforms::unknownTagOf(type));
  for (const auto [index, field] : llvm::enumerate(type.fields))
    tag = select(with(id, Intrinsic::Equal, field.id), word(static_cast<int64_t>(index) + 1), tag);
  tag = select(with(id, Intrinsic::Equal, UINT32_MAX), word(0), tag);
  Values words;
  const uint64_t count = layoutOf(address).payloadWords(address.type);
  for (uint32_t i = 0; i < types[payload].count; ++i)
    words.push_back(i < count ? read(wordAt(address, layout::Layout::payloadOffset(device) / 4 + i)) : word(0));
  return out.emit(whole, Op::Construct, {tag, out.emit(payload, Op::Construct, words)});
}

void Rewriter::writeUnion(const Address& address, ValueId value) {
  const ValueId tag = out.extract(value, 0);
  ValueId id = word(UINT32_MAX);
  for (const auto [index, field] : llvm::enumerate(types[address.type].fields))
    id = select(with(tag, Intrinsic::Equal, static_cast<int64_t>(index) + 1), word(field.id), id);
  const uint32_t header = layout::Layout::payloadOffset(device) / 4;
  for (uint32_t i = 0; i < header; ++i)
    write(wordAt(address, i), i == layout::conformanceIdOffset / 4 ? id : word(0));
  const ValueId payload = out.extract(value, 1);
  for (uint32_t i = 0; i < layoutOf(address).payloadWords(address.type); ++i)
    write(wordAt(address, header + i), out.extract(payload, i));
}

Item Rewriter::bitCast(const ir::Inst& inst) {
  const TypeId from = operandType(inst, 0);
  const TypeId to = resultType(inst);
  const Item& item = itemOf(inst, 0);
  if (from == to)
    return item;
  if (types[to].kind == TypeKind::Pointer && item.kind == Item::Pointer)
    return {Item::Pointer, retarget(*item.address, to)};
  if (types[from].kind == TypeKind::Resource && types[to].kind == TypeKind::Resource) {
    const Descriptor descriptor = descriptorOf(item, from);
    if (descriptor.parameter)
      return resourceOf(parent.viewOf(*descriptor.parameter, to), descriptor.index);
    return withResource(descriptor, legal.value(to).type, [&](const layout::Parameter& parameter, ValueId index) {
      return valueOf(resourceOf(parent.viewOf(parameter, to), index), to);
    });
  }
  if (types[to].kind == TypeKind::Resource)
    return refuse("making '" + types[to].name + "' from bits", to);
  const ValueId value = operand(inst, 0);
  const TypeId result = legal.value(to).type;
  const auto isShape = [&](TypeId type) {
    return types[type].kind <= TypeKind::Vector && types[type].scalar != Scalar::Bool;
  };
  if (value && result && isShape(typeOf(value)) && isShape(result) && shapeOf(value).count == types[result].count &&
      bitWidth(shapeOf(value).scalar) == bitWidth(types[result].scalar))
    return reinterpret(value, result);
  return fromWords(to, toWords(from, value, 0));
}

} // namespace patois::shader
