// Scalars go to the C library and vectors to SLEEF. The commonest functions of floats are series, written in line: a
// call costs every vector register, and SLEEF's pairs of floats are slower than doubles.
#include "compiler/targets/cpu/transcendentals.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/bit.h>

#include <cmath>
#include <limits>
#include <numbers>

namespace patois::cpu {

using flat::Type;
using ir::Intrinsic;

namespace {

bool holdsFloats(Ref value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(Code::varies(value) ? LLVMGetElementType(type) : type) == LLVMFloatTypeKind;
}

std::string nameOf(Intrinsic which) {
  llvm::StringRef name = ir::infoOf(which).llvm;
  name.consume_front("llvm.");
  return name.str();
}

/// One register at a time.
Ref fromSleef(Code& code, Intrinsic which, llvm::ArrayRef<Ref> operands, bool isRare = false) {
  const bool isFloat = holdsFloats(operands[0]);
  const unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(operands[0]));
  if (lanes <= registerLanes() / (isFloat ? 1 : 2)) {
    Ref result = code.pure("Sleef_" + nameOf(which) + (isFloat ? "f" : "d") + std::to_string(lanes) + "_u10", operands);
    if (isRare)
      LLVMAddCallSiteAttribute(result, LLVMAttributeFunctionIndex,
                               LLVMCreateEnumAttribute(code.context, LLVMGetEnumAttributeKindForName("cold", 4), 0));
    return result;
  }
  const auto half = [&](unsigned first) {
    const auto part = [&](Ref operand) { return code.shuffle(operand, operand, first, lanes / 2); };
    return fromSleef(code, which, llvm::map_to_vector(operands, part), isRare);
  };
  Ref low = half(0);
  return code.shuffle(low, half(lanes / 2), 0, lanes);
}

/// Vectors of floats or of doubles. Each method adds its instructions after those of its arguments.
class Series {
public:
  Series(Code& code, Type type) : code(code), type(type), whole(flat::unsignedType(flat::bytesOf(type))) {}

  Ref real(double value) { return code.spread(code.constant(type, llvm::bit_cast<int64_t>(value))); }
  Ref integer(int64_t value) { return code.spread(code.constant(whole, value)); }
  Ref from(Ref value) { return LLVMBuildFPCast(code.builder, value, code.typeOf(type, true), ""); }
  Ref bitsOf(Ref value) { return LLVMBuildBitCast(code.builder, value, code.typeOf(whole, true), ""); }
  Ref withBits(Ref bits) { return LLVMBuildBitCast(code.builder, bits, code.typeOf(type, true), ""); }
  Ref add(Ref a, Ref b) { return code.binary(LLVMFAdd, a, b); }
  Ref times(Ref a, Ref b) { return code.binary(LLVMFMul, a, b); }
  Ref fma(Ref a, Ref b, Ref c) { return code.intrinsic("llvm.fma", {LLVMTypeOf(a)}, {a, b, c}); }
  Ref is(Ref a, LLVMRealPredicate how, double b) { return LLVMBuildFCmp(code.builder, how, a, real(b), ""); }
  Ref size(Ref a) { return code.intrinsic("llvm.fabs", {LLVMTypeOf(a)}, {a}); }
  /// Keeps a NaN.
  Ref clamp(Ref a, double least, double most) {
    Ref raised = code.select(is(a, LLVMRealOLT, least), real(least), a);
    return code.select(is(raised, LLVMRealOGT, most), real(most), raised);
  }
  /// The highest power's coefficient comes first.
  Ref polynomial(Ref x, llvm::ArrayRef<double> coefficients) {
    Ref sum = real(coefficients.front());
    for (const double each : coefficients.drop_front())
      sum = fma(sum, x, real(each));
    return sum;
  }

private:
  Code& code;
  Type type;
  Type whole;
};

// Adding these rounds to a whole number, which then stands in the lowest bits.
constexpr double floatRounder = 0x1.8p23;
constexpr double doubleRounder = 0x1.8p52;

/// The lanes that are beyond a series take SLEEF's result.
Ref orElse(Code& code, Ref usual, Ref isBeyond, Intrinsic which, llvm::ArrayRef<Ref> operands) {
  Ref result = code.slot(LLVMTypeOf(usual));
  code.set(result, usual);
  isBeyond = LLVMBuildFreeze(code.builder, isBeyond, "");
  const auto fromLibrary = [&] {
    code.set(result, code.select(isBeyond, fromSleef(code, which, operands, true), usual));
  };
  code.choose(code.any(isBeyond), fromLibrary, [] {});
  return code.get(result);
}

Ref sineOrCosine(Code& code, Intrinsic which, Ref angle) {
  constexpr double largest = 1e9;
  constexpr double piRest = 1.2246467991473532e-16;
  Series narrow(code, Type::Float);
  Series wide(code, Type::Double);
  Ref x = wide.from(angle);
  const bool isCosine = which == Intrinsic::Cos;
  Ref rounded = wide.fma(x, wide.real(std::numbers::inv_pi), wide.real(isCosine ? 0.5 : doubleRounder));
  if (isCosine)
    rounded = wide.add(rounded, wide.real(doubleRounder));
  Ref halfTurns = wide.add(rounded, wide.real(-doubleRounder));
  if (isCosine)
    halfTurns = wide.add(halfTurns, wide.real(-0.5));
  Ref rest = wide.fma(halfTurns, wide.real(-piRest), wide.fma(halfTurns, wide.real(-std::numbers::pi), x));
  Ref series = wide.polynomial(wide.times(rest, rest),
                               {1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1});
  Ref sign = code.binary(LLVMShl, wide.bitsOf(rounded), wide.integer(63));
  Ref usual = narrow.from(wide.times(wide.withBits(code.binary(LLVMXor, wide.bitsOf(rest), sign)), series));
  return orElse(code, usual, narrow.is(narrow.size(angle), LLVMRealOGT, largest), which, {angle});
}

Ref exponential(Code& code, Ref exponent) {
  constexpr auto ln2Lead = static_cast<float>(std::numbers::ln2);
  Series narrow(code, Type::Float);
  // Beyond these the result is 0 or infinite.
  Ref x = narrow.clamp(exponent, -104, 89);
  Ref rounded = narrow.fma(x, narrow.real(std::numbers::log2e), narrow.real(floatRounder));
  Ref doublings = narrow.add(rounded, narrow.real(-floatRounder));
  Ref exact = narrow.fma(doublings, narrow.real(-ln2Lead), x);
  Ref correction = narrow.times(doublings, narrow.real(ln2Lead - std::numbers::ln2));
  Ref rest = narrow.add(exact, correction);
  Ref series = narrow.polynomial(rest, {1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5});
  Ref result = narrow.add(narrow.add(narrow.fma(narrow.times(rest, rest), series, correction), exact), narrow.real(1));
  // In two factors, because no one float is 2 to the least or the most doublings.
  Ref half = code.binary(LLVMAShr, narrow.bitsOf(rounded), narrow.integer(1));
  for (Ref part : {half, code.binary(LLVMSub, narrow.bitsOf(rounded), half)}) {
    Ref shifted = code.binary(LLVMShl, part, narrow.integer(23));
    result = narrow.times(result, narrow.withBits(code.binary(LLVMAdd, shifted, narrow.bitsOf(narrow.real(1)))));
  }
  return result;
}

/// In doubles, for a normal float above 0.
Ref binaryLogarithm(Code& code, Ref x) {
  Series narrow(code, Type::Float);
  Series wide(code, Type::Double);
  Ref above = code.binary(LLVMSub, narrow.bitsOf(x), narrow.bitsOf(narrow.real(std::numbers::sqrt2 / 2)));
  Ref doublings = code.binary(LLVMAShr, above, narrow.integer(23));
  Ref near1 = wide.from(
      narrow.withBits(code.binary(LLVMSub, narrow.bitsOf(x), code.binary(LLVMShl, doublings, narrow.integer(23)))));
  Ref below = wide.add(near1, wide.real(-1));
  Ref ratio = code.binary(LLVMFDiv, below, wide.add(near1, wide.real(1)));
  // The logarithm is twice the ratio's inverse hyperbolic tangent.
  constexpr double scale = 2 * std::numbers::log2e;
  Ref series = wide.polynomial(wide.times(ratio, ratio),
                               {scale / 13, scale / 11, scale / 9, scale / 7, scale / 5, scale / 3, scale});
  return wide.fma(ratio, series, LLVMBuildSIToFP(code.builder, doublings, LLVMTypeOf(ratio), ""));
}

Ref hasNoLogarithm(Code& code, Ref x) {
  Series narrow(code, Type::Float);
  Ref isLow = narrow.is(x, LLVMRealULT, std::numeric_limits<float>::min());
  return code.binary(LLVMOr, isLow, narrow.is(x, LLVMRealOGT, std::numeric_limits<float>::max()));
}

Ref logarithm(Code& code, Intrinsic which, Ref x) {
  Series wide(code, Type::Double);
  Ref result = binaryLogarithm(code, x);
  if (which != Intrinsic::Log2)
    result = wide.times(result, wide.real(std::numbers::ln2 * (which == Intrinsic::Log ? 1 : std::numbers::log10e)));
  return orElse(code, Series(code, Type::Float).from(result), hasNoLogarithm(code, x), which, {x});
}

/// The exponent if it is one constant from 1 to 64 in every lane, or 0.
unsigned smallWholeNumber(Code& code, Ref exponent) {
  Ref first = LLVMIsConstant(exponent) != 0 ? LLVMGetAggregateElement(exponent, 0) : nullptr;
  if (!first || !LLVMIsAConstantFP(first) || code.spread(first) != exponent)
    return 0;
  LLVMBool isRounded = 0;
  const double value = LLVMConstRealGetDouble(first, &isRounded);
  return value >= 1 && value <= 64 && value == std::floor(value) ? static_cast<unsigned>(value) : 0;
}

Ref power(Code& code, Ref base, Ref exponent) {
  Series narrow(code, Type::Float);
  Series wide(code, Type::Double);
  if (const unsigned count = smallWholeNumber(code, exponent)) {
    Ref x = wide.from(base);
    Ref product = x;
    for (unsigned bit = llvm::bit_floor(count) / 2; bit != 0; bit /= 2) {
      product = wide.times(product, product);
      if ((count & bit) != 0)
        product = wide.times(product, x);
    }
    return narrow.from(product);
  }
  Ref scaled = binaryLogarithm(code, base);
  scaled = wide.clamp(wide.times(scaled, wide.from(exponent)), -200, 200);
  Ref rounded = wide.add(scaled, wide.real(doubleRounder));
  Ref rest = code.binary(LLVMFSub, scaled, wide.add(rounded, wide.real(-doubleRounder)));
  Ref series = wide.polynomial(wide.times(rest, wide.real(std::numbers::ln2)),
                               {1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1});
  Ref doublings = code.binary(LLVMShl, wide.bitsOf(rounded), wide.integer(52));
  Ref usual = narrow.from(wide.withBits(code.binary(LLVMAdd, wide.bitsOf(series), doublings)));
  Ref isEndless = narrow.is(narrow.size(exponent), LLVMRealUGT, std::numeric_limits<float>::max());
  Ref isBeyond = code.binary(LLVMOr, isEndless, hasNoLogarithm(code, base));
  // As in `pow(max(x, 0), shininess)`, which is too common to leave to SLEEF.
  Ref isBaseZero = code.compare(LLVMIntEQ, narrow.bitsOf(base), narrow.integer(0));
  Ref isZero = code.binary(LLVMAnd, isBaseZero, narrow.is(exponent, LLVMRealOGT, 0));
  usual = code.select(isZero, narrow.real(0), usual);
  isBeyond = code.binary(LLVMAnd, isBeyond, LLVMBuildNot(code.builder, isZero, ""));
  return orElse(code, usual, isBeyond, Intrinsic::Pow, {base, exponent});
}

} // namespace

Ref transcendental(Code& code, Intrinsic which, llvm::ArrayRef<Ref> operands, bool mayInline) {
  Ref x = operands[0];
  if (!Code::varies(x))
    return code.pure(nameOf(which) + (holdsFloats(x) ? "f" : ""), operands);
  // Narrower hosts may have no fused multiply-add.
  if (!mayInline || !holdsFloats(x) || registerLanes() < 8)
    return fromSleef(code, which, operands);
  switch (which) {
  case Intrinsic::Sin:
  case Intrinsic::Cos: return sineOrCosine(code, which, x);
  case Intrinsic::Exp: return exponential(code, x);
  case Intrinsic::Log:
  case Intrinsic::Log2:
  case Intrinsic::Log10: return logarithm(code, which, x);
  case Intrinsic::Pow: return power(code, x, operands[1]);
  default: return fromSleef(code, which, operands);
  }
}

} // namespace patois::cpu
