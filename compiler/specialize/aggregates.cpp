// Makes, reads and changes structs, arrays, vectors and matrices, bit fields included.
#include "analysis/ir/walk.h"
#include "compiler/specialize/instantiator.h"
#include "compiler/transforms/constants.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

/// A field or element of a value, or its address from the address of the whole.
ValueId Instantiator::part(ValueId aggregate, size_t index) {
  const ir::Type& type = shapeOf(aggregate);
  const auto number = static_cast<int64_t>(index);
  if (type.kind != TypeKind::Pointer)
    return out.extract(aggregate, number);
  return out.fieldAddress(aggregate, number);
}

void Instantiator::appendScalars(ValueId value, Values& scalars) {
  if (shapeOf(value).kind == TypeKind::Scalar)
    return scalars.push_back(value);
  for (size_t i = 0; i < ir::elementCount(shapeOf(value)); ++i)
    appendScalars(part(value, i), scalars);
}

ValueId Instantiator::readBits(ValueId structure, const sema::BitField& field, TypeId type) {
  if (field.width == 0)
    return out.zero(type);
  // Up to the top and down again, which extends the sign if there is one.
  const unsigned width = std::max(bitWidth(field.storage), 32U);
  const Scalar wide = isSigned(types[type].scalar) ? (width == 64 ? Scalar::Int64 : Scalar::Int32)
                                                   : (width == 64 ? Scalar::UInt64 : Scalar::UInt32);
  ValueId bits = convertScalar(part(structure, field.holder), wide);
  bits =
      out.intrinsic(typeOf(bits), Intrinsic::ShiftLeft, {bits, out.integer(wide, width - field.offset - field.width)});
  return convert(out.intrinsic(typeOf(bits), Intrinsic::ShiftRight, {bits, out.integer(wide, width - field.width)}),
                 type);
}

ValueId Instantiator::writeBits(ValueId shared, const sema::BitField& field, ValueId value) {
  const auto with = [&](ValueId left, Intrinsic which, uint64_t right) {
    return out.intrinsic(
        typeOf(shared), which,
        {left, out.integer(field.storage, transforms::normalized({field.storage, static_cast<int64_t>(right)}))});
  };
  const uint64_t mask = llvm::maskTrailingOnes<uint64_t>(field.width) << field.offset;
  const ValueId moved = with(convertScalar(value, field.storage), Intrinsic::ShiftLeft, field.offset);
  return out.intrinsic(typeOf(shared), Intrinsic::BitOr,
                       {with(shared, Intrinsic::BitAnd, ~mask), with(moved, Intrinsic::BitAnd, mask)});
}

ValueId Instantiator::insert(ValueId aggregate, size_t index, ValueId element) {
  if (const sema::BitField* field = map.bitFieldOf(typeOf(aggregate), index)) {
    if (field->width == 0)
      return aggregate;
    index = field->holder;
    element = writeBits(part(aggregate, index), *field, element);
  }
  const auto number = static_cast<int64_t>(index);
  return out.emit(typeOf(aggregate), Op::Insert,
                  {aggregate, coerce(element, ir::elementType(shapeOf(aggregate), number))}, {number});
}

ValueId Instantiator::construct(const Values& operands, TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Void || operands.empty())
    return out.zero(id);
  if (type.kind != TypeKind::Struct && type.kind != TypeKind::Array && !type.element)
    return convert(operands[0], id);

  Values parts = operands;
  const auto isElement = [&](ValueId operand) {
    return shapeOf(operand).kind == types[type.element].kind && shapeOf(operand).count == types[type.element].count;
  };
  if (isNumeric(type) && !llvm::all_of(operands, isElement)) {
    parts.clear();
    for (const ValueId operand : operands)
      appendScalars(operand, parts);
    if (type.kind == TypeKind::Matrix) {
      const Values scalars = std::exchange(parts, {});
      const size_t columns = types[type.element].count;
      for (size_t start = 0; start < scalars.size(); start += columns)
        parts.push_back(construct(Values(llvm::ArrayRef(scalars).drop_front(start).take_front(columns)), type.element));
    }
  }
  // Zeros are not spelled out one by one: the array may be long.
  if (type.kind == TypeKind::Array && type.count > 2 * parts.size() + 16) {
    const ValueId array = out.variable(id);
    out.store(array, out.zero(id));
    for (const auto [index, element] : llvm::enumerate(parts)) {
      const ValueId number = out.integer(Scalar::Int32, static_cast<int64_t>(index));
      out.store(out.elementAddress(array, number), coerce(element, type.element));
    }
    return out.load(array);
  }
  parts.resize(ir::elementCount(type));
  for (const auto [index, element] : llvm::enumerate(parts)) {
    const TypeId expected = ir::elementType(type, static_cast<int64_t>(index));
    if (const sema::BitField* field = map.bitFieldOf(id, index)) {
      const ValueId given = std::exchange(element, out.zero(expected));
      if (given && field->width != 0)
        parts[field->holder] = writeBits(parts[field->holder], *field, given);
      continue;
    }
    element = element ? coerce(element, expected) : out.zero(expected);
  }
  return out.emit(id, Op::Construct, parts);
}

} // namespace patois::specialize
