// Arithmetic and aggregates in the legal form's types.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/double_math.h"
#include "compiler/targets/shader/rewriter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <numbers>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;

namespace {

bool compares(Intrinsic which) { return which >= Intrinsic::Less && which <= Intrinsic::NotEqual; }
bool isShape(const ir::Type& type) { return type.kind == TypeKind::Scalar || type.kind == TypeKind::Vector; }

} // namespace

TypeId Rewriter::withScalar(TypeId shape, Scalar scalar) {
  return legal.shape(scalar, std::max(types[shape].count, 1U));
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

ValueId Rewriter::constantLike(TypeId type, double number) {
  const Scalar scalar = types[type].scalar;
  const ValueId value = isReal(scalar) ? out.real(scalar, number) : out.integer(scalar, static_cast<int64_t>(number));
  return types[type].kind == TypeKind::Scalar ? value : out.emit(type, Op::Splat, {value});
}

ValueId Rewriter::compute(Intrinsic which, ValueId a, ValueId b) {
  return out.intrinsic(compares(which) ? withScalar(typeOf(a), Scalar::Bool) : typeOf(a), which, {a, b});
}

ValueId Rewriter::convert(ValueId value, Scalar to) {
  const Scalar from = shapeOf(value).scalar;
  if (from == to)
    return value;
  if (const auto known = ir::constantOf(out.function, value);
      known && isInteger(from) && isInteger(to) && *known >= 0 && *known <= INT8_MAX)
    return out.integer(to, *known);
  return out.intrinsic(withScalar(typeOf(value), to), Intrinsic::Convert, {value});
}

ValueId Rewriter::reinterpret(ValueId value, TypeId to) {
  return typeOf(value) == to ? value : out.intrinsic(to, Intrinsic::BitCast, {value});
}

void Rewriter::appendScalars(ValueId value, Values& scalars) {
  if (shapeOf(value).kind == TypeKind::Scalar)
    return scalars.push_back(value);
  for (uint32_t i = 0; i < ir::elementCount(shapeOf(value)); ++i)
    appendScalars(out.extract(value, i), scalars);
}

ValueId Rewriter::assembleFrom(TypeId type, llvm::ArrayRef<ValueId>& scalars) {
  if (scalars.empty())
    return out.zero(type);
  if (types[type].kind == TypeKind::Scalar)
    return convert(std::exchange(scalars, scalars.drop_front()).front(), types[type].scalar);
  Values parts;
  for (uint32_t i = 0; i < ir::elementCount(types[type]); ++i)
    parts.push_back(assembleFrom(ir::elementType(types[type], i), scalars));
  return out.emit(type, Op::Construct, parts);
}

ValueId Rewriter::assemble(TypeId type, llvm::ArrayRef<ValueId> scalars) { return assembleFrom(type, scalars); }

ValueId Rewriter::reshape(ValueId value, TypeId type) {
  if (typeOf(value) == type)
    return value;
  if (isShape(shapeOf(value)) && isShape(types[type]) && shapeOf(value).count == types[type].count)
    return convert(value, types[type].scalar);
  Values scalars;
  appendScalars(value, scalars);
  return assemble(type, scalars);
}

ValueId Rewriter::mapShapes(ValueId value, llvm::function_ref<ValueId(ValueId)> each) {
  if (!value || isShape(shapeOf(value)))
    return value ? each(value) : value;
  Values parts;
  for (uint32_t i = 0; i < ir::elementCount(shapeOf(value)); ++i)
    parts.push_back(mapShapes(out.extract(value, i), each));
  return out.emit(typeOf(value), Op::Construct, parts);
}

/// The condition is a scalar, or has the values' shape.
ValueId Rewriter::select(ValueId condition, ValueId then, ValueId otherwise) {
  const TypeId type = typeOf(then);
  if (isShape(types[type])) {
    if (shapeOf(condition).count != types[type].count)
      condition = out.emit(withScalar(type, Scalar::Bool), Op::Splat, {condition});
    return out.intrinsic(type, Intrinsic::Select, {condition, then, otherwise});
  }
  const ir::InstId choice = out.control(Op::If, {condition}, 2);
  for (const auto [side, value] : llvm::zip(out.function.insts[choice].blocks, Values{then, otherwise})) {
    const llvm::SaveAndRestore inside(out.block, side);
    out.exit(choice, {value});
  }
  return out.addResult(choice, type);
}

ValueId Rewriter::any(ValueId value) {
  const TypeId flag = types.scalar(Scalar::Bool);
  if (isShape(shapeOf(value))) {
    value = convert(value, Scalar::Bool);
    return typeOf(value) == flag ? value : out.intrinsic(flag, Intrinsic::Any, {value});
  }
  ValueId result = any(out.extract(value, 0));
  for (uint32_t i = 1; i < shapeOf(value).count; ++i)
    result = compute(Intrinsic::Or, result, any(out.extract(value, i)));
  return result;
}

/// Of legal types.
ValueId Rewriter::elementwise(Intrinsic which, Values operands, TypeId result) {
  if (which == Intrinsic::Select && shapeOf(operands[0]).kind == TypeKind::Scalar)
    return select(convert(operands[0], Scalar::Bool), operands[1], operands[2]);
  if (isShape(types[result]))
    return onShapes(which, std::move(operands), result);
  Values rows;
  for (uint32_t i = 0; i < types[result].count; ++i) {
    Values parts;
    for (const ValueId each : operands)
      parts.push_back(isShape(shapeOf(each)) ? each : out.extract(each, i));
    rows.push_back(elementwise(which, parts, types[result].element));
  }
  return out.emit(result, Op::Construct, rows);
}

ValueId Rewriter::onShapes(Intrinsic which, Values operands, TypeId result) {
  for (ValueId& each : operands)
    if (shapeOf(each).kind == TypeKind::Scalar && types[result].kind == TypeKind::Vector)
      each = out.emit(withScalar(result, shapeOf(each).scalar), Op::Splat, {each});
  const Scalar scalar = shapeOf(operands[0]).scalar;
  const Scalar wanted = types[result].scalar;
  const auto through = [&](Scalar other, Intrinsic instead) {
    for (ValueId& each : operands)
      each = convert(each, other);
    return convert(onShapes(instead, operands, withScalar(result, compares(instead) ? Scalar::Bool : other)), wanted);
  };
  switch (which) {
  case Intrinsic::Convert: return convert(operands[0], wanted);
  case Intrinsic::Select: return select(convert(operands[0], Scalar::Bool), operands[1], operands[2]);
  case Intrinsic::Equal:
  case Intrinsic::NotEqual: return compute(which, operands[0], operands[1]);
  case Intrinsic::And:
  case Intrinsic::Or:
  case Intrinsic::Not:
    return scalar == Scalar::Bool && wanted == Scalar::Bool ? out.intrinsic(result, which, operands)
                                                            : through(Scalar::Bool, which);
  case Intrinsic::CountBits:
  case Intrinsic::CountLeadingZeros:
  case Intrinsic::ReverseBits: return convert(onBits(which, operands[0]), wanted);
  default: break;
  }
  if (scalar == Scalar::Bool)
    return which == Intrinsic::BitAnd   ? through(scalar, Intrinsic::And)
           : which == Intrinsic::BitOr  ? through(scalar, Intrinsic::Or)
           : which == Intrinsic::BitXor ? through(scalar, Intrinsic::NotEqual)
           : which == Intrinsic::BitNot ? through(scalar, Intrinsic::Not)
                                        : through(Scalar::Int32, which);
  const bool rounds = which >= Intrinsic::Floor && which <= Intrinsic::Round;
  if (!isReal(scalar) && (rounds || (which == Intrinsic::Abs && !isSigned(scalar))))
    return operands[0];
  if (!isReal(scalar) && which == Intrinsic::Fma)
    return compute(Intrinsic::Add, compute(Intrinsic::Multiply, operands[0], operands[1]), operands[2]);
  const bool isDerivative = which >= Intrinsic::Ddx && which <= Intrinsic::DdyFine;
  if (isDerivative && !parent.hasQuads())
    parent.unsupported(out.place, "a screen-space derivative where threads do not form quads");
  if (isDerivative && scalar != Scalar::Float)
    return through(Scalar::Float, which);
  if (scalar == Scalar::Double && which >= Intrinsic::Pow && which <= Intrinsic::Atanh) {
    Values components;
    for (uint32_t i = 0; i < std::max(types[result].count, 1U); ++i)
      components.push_back(
          computeInDouble(out, which, {extract(operands.front(), result, i), extract(operands.back(), result, i)}));
    return construct(result, components);
  }
  // As on the other devices, a narrow integer is shifted within 32 bits.
  if ((which == Intrinsic::ShiftLeft || which == Intrinsic::ShiftRight) && bitWidth(scalar) < 32)
    return through(isSigned(scalar) ? Scalar::Int32 : Scalar::UInt32, which);
  if (which == Intrinsic::Log10)
    return compute(Intrinsic::Multiply, out.intrinsic(result, Intrinsic::Log2, operands),
                   constantLike(result, std::numbers::ln2 / std::numbers::ln10));
  return out.intrinsic(result, which, operands);
}

/// Gives an unsigned value of the operand's shape.
ValueId Rewriter::onBits(Intrinsic which, ValueId value) {
  const int width = static_cast<int>(bitWidth(shapeOf(value).scalar));
  const TypeId words = withScalar(typeOf(value), Scalar::UInt32);
  if (width <= 32) {
    ValueId wide = convert(value, Scalar::UInt32);
    if (width == 32)
      return out.intrinsic(words, which, {wide});
    wide = out.intrinsic(words, which, {with(wide, Intrinsic::BitAnd, (1 << width) - 1)});
    return which == Intrinsic::CountBits
               ? wide
               : with(wide, which == Intrinsic::ReverseBits ? Intrinsic::ShiftRight : Intrinsic::Subtract, 32 - width);
  }
  value = convert(value, Scalar::UInt64);
  const ValueId low = onBits(which, convert(value, Scalar::UInt32));
  const ValueId high = onBits(which, convert(with(value, Intrinsic::ShiftRight, 32), Scalar::UInt32));
  if (which == Intrinsic::CountBits)
    return compute(Intrinsic::Add, low, high);
  if (which == Intrinsic::CountLeadingZeros)
    return select(with(high, Intrinsic::Equal, 32), with(low, Intrinsic::Add, 32), high);
  return compute(Intrinsic::BitOr, with(convert(low, Scalar::UInt64), Intrinsic::ShiftLeft, 32),
                 convert(high, Scalar::UInt64));
}

} // namespace patois::shader
