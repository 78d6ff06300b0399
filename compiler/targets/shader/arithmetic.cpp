// Elementwise operations, cut down to what every shading language has.
#include "compiler/targets/shader/double_math.h"
#include "compiler/targets/shader/emitter.h"

#include <llvm/ADT/STLExtras.h>

#include <numbers>

namespace patois::shader {

using ir::Family;
using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;

namespace {

class Expander : Emitter {
public:
  explicit Expander(const Emitter& emitter) : Emitter(emitter) {}

  ValueId elementwise(Intrinsic which, Values operands, TypeId result);

private:
  ValueId onShapes(Intrinsic which, Values operands, TypeId result);
  ValueId inDouble(Intrinsic which, const Values& operands, TypeId result);
  ValueId onBits(Intrinsic which, ValueId value);
};

ValueId Expander::inDouble(Intrinsic which, const Values& operands, TypeId result) {
  Values firsts;
  Values lasts;
  appendScalars(operands.front(), firsts);
  appendScalars(operands.back(), lasts);

  Values components;
  for (const auto [first, last] : llvm::zip(firsts, lasts))
    components.push_back(computeInDouble(out, which, {first, last}));
  return assemble(result, components);
}

ValueId Expander::elementwise(Intrinsic which, Values operands, TypeId result) {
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

ValueId Expander::onShapes(Intrinsic which, Values operands, TypeId result) {
  for (ValueId& each : operands)
    if (shapeOf(each).kind == TypeKind::Scalar && types[result].kind == TypeKind::Vector)
      each = out.emit(withScalar(result, shapeOf(each).scalar), Op::Splat, {each});
  const Scalar scalar = shapeOf(operands[0]).scalar;
  const Scalar wanted = types[result].scalar;
  const auto through = [&](Scalar other, Intrinsic instead) {
    for (ValueId& each : operands)
      each = convert(each, other);
    return convert(onShapes(instead, operands, withScalar(result, ir::compares(instead) ? Scalar::Bool : other)),
                   wanted);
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
  const Family family = ir::familyOf(which);
  if (!isReal(scalar) && (family == Family::Rounding || (which == Intrinsic::Abs && !isSigned(scalar))))
    return operands[0];
  if (!isReal(scalar) && which == Intrinsic::Fma)
    return compute(Intrinsic::Add, compute(Intrinsic::Multiply, operands[0], operands[1]), operands[2]);
  if (family == Family::Quad && scalar != Scalar::Float)
    return through(Scalar::Float, which);
  if (family == Family::Transcendental && scalar == Scalar::Double)
    return inDouble(which, operands, result);
  // As on the other devices, a narrow integer is shifted within 32 bits.
  if (family == Family::Shift && bitWidth(scalar) < 32)
    return through(isSigned(scalar) ? Scalar::Int32 : Scalar::UInt32, which);
  if (which == Intrinsic::Log10)
    return compute(Intrinsic::Multiply, out.intrinsic(result, Intrinsic::Log2, operands),
                   constantLike(result, std::numbers::ln2 / std::numbers::ln10));
  return out.intrinsic(result, which, operands);
}

/// Gives an unsigned value of the operand's shape.
ValueId Expander::onBits(Intrinsic which, ValueId value) {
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

} // namespace

void expandArithmetic(Job& job) {
  job.forEachFunction([&](ir::Function& function, const ir::EntryPoint&) {
    expandIntrinsics(job.shader.module.types, function, [](Emitter& emitter, const ir::Inst& inst) -> Expansion {
      if (ir::infoOf(inst.intrinsic).effect != ir::Effect::Elementwise)
        return std::nullopt;
      // An address becomes a pointer or a resource as it is.
      const TypeId result = emitter.typeOf(inst.results[0]);
      if (emitter.types[result].kind == TypeKind::Pointer || emitter.types[result].kind == TypeKind::Resource)
        return std::nullopt;
      return Expander(emitter).elementwise(inst.intrinsic, {inst.operands.begin(), inst.operands.end()}, result);
    });
  });
}

} // namespace patois::shader
