// A device address is two words, so that pointers need no 64-bit integers, which many phones lack.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/resolve/rewriter.h"

#include <llvm/Support/MathExtras.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;

/// Specialisation widens every count to 64 bits. This is the count as the source had it.
ValueId Rewriter::narrowed(ValueId count) {
  if (const ir::Inst* negation = ir::definedBy(out.function, count, Intrinsic::Negate)) {
    const ValueId inner = narrowed(negation->operands[0]);
    return shapeOf(inner).scalar == Scalar::Int32 ? out.intrinsic(typeOf(inner), Intrinsic::Negate, {inner}) : count;
  }

  const ir::Inst* conversion = ir::definedBy(out.function, count, Intrinsic::Convert);
  const bool isWidened =
      conversion && bitWidth(shapeOf(count).scalar) == 64 && isInteger(shapeOf(conversion->operands[0]).scalar);
  if (isWidened)
    return narrowed(conversion->operands[0]);
  return bitWidth(shapeOf(count).scalar) < 32 ? convert(count, Scalar::Int32) : count;
}

/// By one stride without a count.
ValueId Rewriter::movedAddress(ValueId address, ValueId count, uint64_t stride) {
  if (const std::optional<int64_t> known = count ? ir::constantOf(out.function, count) : 1) {
    const int64_t bytes = *known * static_cast<int64_t>(stride);
    const int64_t unit = bytes % 4 == 0 ? 4 : 1;
    count = out.integer(llvm::isInt<32>(bytes / unit) ? Scalar::Int32 : Scalar::Int64, bytes / unit);
    stride = unit;
  }

  // A count is signed, so an unsigned one with its top bit set would fall short by 2^32 strides.
  count = narrowed(count);
  if (shapeOf(count).scalar == Scalar::UInt32) {
    const ValueId shortfall =
        with(with(count, Intrinsic::ShiftRight, 31), Intrinsic::Multiply, static_cast<int64_t>(stride));
    address = out.emit(typeOf(address), Op::Insert,
                       {address, compute(Intrinsic::Add, out.extract(address, 1), shortfall)}, {1});
    count = convert(count, Scalar::Int32);
  }
  return out.emit(typeOf(address), {.op = Op::Intrinsic,
                                    .intrinsic = Intrinsic::AddressOffset,
                                    .operands = {address, count},
                                    .immediates = {static_cast<int64_t>(stride)}});
}

ValueId Rewriter::onAddresses(const ir::Inst& inst) {
  const TypeId address = types.vector(Scalar::UInt32, 2);
  const auto isPointer = [&](ValueId value) { return types[source.typeOf(value)].kind == TypeKind::Pointer; };
  const auto addressFrom = [&](int64_t bits) {
    return assemble(address, {word(bits & UINT32_MAX), word((bits >> 32) & UINT32_MAX)});
  };

  if (inst.intrinsic == Intrinsic::Convert && isPointer(inst.results[0])) {
    if (const std::optional<int64_t> known = ir::constantOf(source, inst.operands[0]))
      return addressFrom(*known);
    return isPointer(inst.operands[0]) ? operand(inst, 0)
                                       : reinterpret(convert(operand(inst, 0), Scalar::UInt64), address);
  }
  if (inst.intrinsic == Intrinsic::Convert && isPointer(inst.operands[0])) {
    const Scalar wanted = types[resultType(inst)].scalar;
    return wanted == Scalar::Bool ? any(operand(inst, 0))
                                  : convert(reinterpret(operand(inst, 0), types.scalar(Scalar::UInt64)), wanted);
  }
  if (ir::familyOf(inst.intrinsic) != ir::Family::Equality || types[operandType(inst, 0)].scalar != Scalar::UInt64)
    return {};

  // Pointers are compared as the integers that they convert to. The conversions are then dead.
  Values sides;
  for (const ValueId side : inst.operands) {
    const ValueId value = items[side.index].value;
    const ir::Inst* widened = value ? ir::definedBy(out.function, value, Intrinsic::BitCast) : nullptr;
    if (widened && typeOf(widened->operands[0]) == address)
      sides.push_back(widened->operands[0]);
    else if (const std::optional<int64_t> known = ir::constantOf(source, side))
      sides.push_back(addressFrom(*known));
    else
      return {};
  }
  const ValueId differs = any(compute(Intrinsic::NotEqual, sides[0], sides[1]));
  return inst.intrinsic == Intrinsic::NotEqual ? differs : out.intrinsic(typeOf(differs), Intrinsic::Not, {differs});
}

} // namespace patois::shader
