#include "compiler/targets/flat/builder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::flat {

using ir::Intrinsic;

namespace {

bool isWhole(Type type) { return !isReal(type) && !isAddress(type); }

} // namespace

std::optional<int64_t> Builder::constantOf(ValueId value) const {
  const Value& known = function.values[value];
  return known.kind == Value::Constant ? std::optional(known.bits) : std::nullopt;
}

ValueId Builder::constant(Type type, int64_t bits) {
  const unsigned width = 8 * bytesOf(type);
  if (type == Type::Bool)
    bits = bits != 0 ? 1 : 0;
  else if (isSigned(type))
    bits = llvm::SignExtend64(bits, width);
  else if (!isReal(type))
    bits &= llvm::maskTrailingOnes<uint64_t>(width);
  ValueId& known = constants[{static_cast<unsigned>(type), bits}];
  if (!known)
    known = function.values.add({type, Value::Constant, bits});
  return known;
}

ValueId Builder::variable(uint64_t bytes) {
  const auto rounded = static_cast<int64_t>(llvm::alignTo(std::max<uint64_t>(bytes, 1), 4));
  return function.values.add({Type::ThreadAddress, Value::Variable, rounded});
}

ValueId Builder::addParameter(BlockId owner, Type type) {
  return function.blocks[owner].parameters.emplace_back(function.values.add({type}));
}

ValueId Builder::addResult(InstId inst, Type type) {
  return function.insts[inst].results.emplace_back(function.values.add({type}));
}

InstId Builder::append(Inst inst) {
  inst.place = place;
  inst.phase = phase;
  return function.blocks[block].insts.emplace_back(function.insts.add(std::move(inst)));
}

ValueId Builder::intrinsic(Type type, Intrinsic which, llvm::ArrayRef<ValueId> operands) {
  return emit(type, {.op = Op::Intrinsic, .intrinsic = which, .operands = Values(operands)});
}

ValueId Builder::compute(Type type, Intrinsic which, llvm::ArrayRef<ValueId> operands) {
  if (which == Intrinsic::Convert)
    return convert(type, operands[0]);
  if (which == Intrinsic::Select)
    return select(operands[0], operands[1], operands[2]);

  const Type operand = typeOf(operands[0]);
  const bool isLogical = llvm::is_contained({ir::Family::Bitwise, ir::Family::Logical}, ir::familyOf(which));
  if (operand == Type::Half || isAddress(operand) || (operand == Type::Bool && !isLogical)) {
    const Type wide = operand == Type::Half ? Type::Float : isAddress(operand) ? Type::UInt64 : Type::Int32;
    Values widened;
    for (const ValueId value : operands)
      widened.push_back(convert(wide, value));
    return convert(type, compute(ir::compares(which) ? Type::Bool : wide, which, widened));
  }
  if (isReal(operand) && !isLogical)
    return intrinsic(type, which, operands);

  switch (which) {
  case Intrinsic::Divide:
  case Intrinsic::Remainder: return divide(type, which, operands[0], operands[1]);
  case Intrinsic::ShiftLeft:
  case Intrinsic::ShiftRight:
    if (bytesOf(type) < 4)
      return convert(type, compute(Type::Int32, which, {convert(Type::Int32, operands[0]), operands[1]}));
    return intrinsic(type, which,
                     {operands[0], with(convert(type, operands[1]), Intrinsic::BitAnd, 8 * bytesOf(type) - 1)});
  case Intrinsic::And:
  case Intrinsic::Or:
    return convert(type, intrinsic(Type::Bool, which == Intrinsic::And ? Intrinsic::BitAnd : Intrinsic::BitOr,
                                   {convert(Type::Bool, operands[0]), convert(Type::Bool, operands[1])}));
  case Intrinsic::Not: return convert(type, with(convert(Type::Bool, operands[0]), Intrinsic::BitXor, 1));
  case Intrinsic::BitNot: return with(operands[0], Intrinsic::BitXor, -1);
  case Intrinsic::Negate: return intrinsic(type, Intrinsic::Subtract, {constant(type, 0), operands[0]});
  case Intrinsic::Abs:
    return select(with(operands[0], Intrinsic::Less, 0), compute(type, Intrinsic::Negate, operands), operands[0]);
  case Intrinsic::Min:
  case Intrinsic::Max:
    return select(intrinsic(Type::Bool, which == Intrinsic::Min ? Intrinsic::Less : Intrinsic::Greater, operands),
                  operands[0], operands[1]);
  case Intrinsic::Fma:
    return intrinsic(type, Intrinsic::Add, {intrinsic(type, Intrinsic::Multiply, operands.take_front(2)), operands[2]});
  case Intrinsic::CountBits:
  case Intrinsic::CountLeadingZeros:
  case Intrinsic::ReverseBits: return convert(type, intrinsic(operand, which, operands));
  default: break;
  }
  if (llvm::is_contained({ir::Family::Rounding, ir::Family::Root, ir::Family::Transcendental}, ir::familyOf(which))) {
    Values reals;
    for (const ValueId value : operands)
      reals.push_back(convert(Type::Double, value));
    return convert(type, intrinsic(Type::Double, which, reals));
  }
  return intrinsic(type, which, operands);
}

/// Division by zero gives all ones, as on GPUs, and the one quotient that overflows wraps.
ValueId Builder::divide(Type type, Intrinsic which, ValueId left, ValueId right) {
  if (const auto known = constantOf(right); known && *known > 0)
    return intrinsic(type, which, {left, right});
  const ValueId isZero = with(right, Intrinsic::Equal, 0);
  ValueId unsafe = isZero;
  if (isSigned(type)) {
    const ValueId isLeast = with(left, Intrinsic::Equal, llvm::minIntN(8 * bytesOf(type)));
    const ValueId overflows = intrinsic(Type::Bool, Intrinsic::BitAnd, {isLeast, with(right, Intrinsic::Equal, -1)});
    unsafe = intrinsic(Type::Bool, Intrinsic::BitOr, {isZero, overflows});
  }
  return select(isZero, constant(type, -1), intrinsic(type, which, {left, select(unsafe, constant(type, 1), right)}));
}

ValueId Builder::with(ValueId left, Intrinsic which, int64_t right) {
  const Type type = typeOf(left);
  return compute(ir::compares(which) ? Type::Bool : type, which, {left, constant(type, right)});
}

ValueId Builder::convert(Type type, ValueId value) {
  const Type from = typeOf(value);
  if (from == type)
    return value;
  if (const auto known = constantOf(value); known && isWhole(from) && isWhole(type))
    return constant(type, *known);
  if (type == Type::Bool)
    return with(value, Intrinsic::NotEqual, 0);
  if ((from == Type::Half && type != Type::Float) || (type == Type::Half && from != Type::Float))
    return convert(type, convert(Type::Float, value));
  if (isAddress(from) != isAddress(type) && from != Type::UInt64 && type != Type::UInt64)
    return convert(type, convert(Type::UInt64, value));
  // Reals saturate at 32 bits, and then wrap into narrower integers.
  if (isReal(from) && !isReal(type) && bytesOf(type) < 4)
    return convert(type, convert(Type::Int32, value));
  return intrinsic(type, Intrinsic::Convert, {value});
}

ValueId Builder::bitCast(Type type, ValueId value) {
  const Type from = typeOf(value);
  if (from == type || isReal(from) == isReal(type))
    return convert(type, value);
  return intrinsic(type, Intrinsic::BitCast, {value});
}

ValueId Builder::select(ValueId condition, ValueId then, ValueId otherwise) {
  if (const auto known = constantOf(condition))
    return *known != 0 ? then : otherwise;
  return then == otherwise ? then : intrinsic(typeOf(then), Intrinsic::Select, {condition, then, otherwise});
}

ValueId Builder::offset(ValueId address, int64_t bytes) {
  if (bytes == 0)
    return address;
  return emit(typeOf(address),
              {.op = Op::Offset, .operands = {address, constant(Type::Int64, bytes)}, .immediates = {1}});
}

ValueId Builder::offset(ValueId address, ValueId count, int64_t stride) {
  if (const auto known = constantOf(count))
    return offset(address, static_cast<int64_t>(static_cast<uint64_t>(*known) * stride));
  return emit(typeOf(address),
              {.op = Op::Offset, .operands = {address, convert(Type::Int64, count)}, .immediates = {stride}});
}

ValueId Builder::load(Type type, ValueId address, bool isConstant, bool isReadOnly) {
  return emit(type, {.op = Op::Load, .operands = {address}, .immediates = {isConstant ? 1 : 0, isReadOnly ? 1 : 0}});
}

InstId Builder::control(Op op, llvm::ArrayRef<ValueId> operands, size_t blockCount) {
  Inst inst{.op = op, .operands = Values(operands)};
  for (size_t i = 0; i < blockCount; ++i)
    inst.blocks.push_back(function.blocks.add({}));
  return append(std::move(inst));
}

void Builder::exit(InstId target, llvm::ArrayRef<ValueId> values) {
  append({.op = Op::Exit, .operands = Values(values), .target = target});
}

Values Builder::when(ValueId condition, llvm::function_ref<Values()> then) {
  if (!condition)
    return then();
  const BlockId outer = block;
  const InstId choice = control(Op::If, {condition}, 2);
  block = function.insts[choice].blocks[0];
  const Values values = then();
  exit(choice, values);
  block = function.insts[choice].blocks[1];
  Values zeros;
  for (const ValueId value : values) {
    zeros.push_back(constant(typeOf(value), 0));
    addResult(choice, typeOf(value));
  }
  exit(choice, zeros);
  block = outer;
  return function.insts[choice].results;
}

void Builder::repeat(uint32_t count, llvm::function_ref<void(ValueId)> body) {
  if (count == 0)
    return;
  const BlockId outer = block;
  const InstId loop = control(Op::Loop, {constant(Type::UInt32, 0)}, 1);
  function.insts[loop].immediates = {0, count};
  block = function.insts[loop].blocks[0];
  const ValueId index = addParameter(block, Type::UInt32);
  body(index);
  const ValueId next = with(index, Intrinsic::Add, 1);
  const InstId choice = control(Op::If, {with(next, Intrinsic::Less, count)}, 2);
  append({.op = Op::Unreachable});
  block = function.insts[choice].blocks[0];
  append({.op = Op::Next, .operands = {next}, .target = loop});
  block = function.insts[choice].blocks[1];
  exit(loop);
  block = outer;
}

} // namespace patois::flat
