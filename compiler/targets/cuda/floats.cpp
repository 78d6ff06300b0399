#include "compiler/targets/cuda/floats.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace patois::cuda {

using namespace flat;
using ir::Intrinsic;

namespace {

constexpr double largestWholePower = 16;

// Quotients and roots are correctly rounded: one step of Newton's, then one from the exact remainder. The conditions
// fail for NaN, which is what every overflow, zero and denormal number on the way leads to.
constexpr llvm::StringLiteral accurate = R"(#define RARE static __device__ __noinline__
INLINE float reciprocal(float y) {
  float r; asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(y));
  return fmaf(r, fmaf(-y, r, 1.0f), r);
}
INLINE float quotient(float x, float y, float r) { const float q = __fmul_rn(x, r); return fmaf(fmaf(-y, q, x), r, q); }
INLINE float root(float x) {
  float r; asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(x));
  const float s = __fmul_rn(x, r);
  return fmaf(fmaf(-s, s, x), __fmul_rn(r, 0.5f), s);
}
INLINE bool isOrdinary(float x) { return fabsf(x) > 1e-30f; }
INLINE float sine(float angle, u32 quartersAhead) {
  const float rounded = fmaf(angle, 0.636619747f, 12582912.0f), turned = __fadd_rn(rounded, -12582912.0f);
  const float x = fmaf(turned, -5.390302953e-15f, fmaf(turned, -7.549789416e-8f, fmaf(turned, -1.570796251f, angle)));
  const float s = __fmul_rn(x, x);
  const float odd = fmaf(fmaf(fmaf(-1.950784645e-4f, s, 8.332106285e-3f), s, -1.666665375e-1f), fmaf(s, x, 0.0f), x);
  const float even = fmaf(fmaf(fmaf(fmaf(2.443008816e-5f, s, -1.388729783e-3f), s, 4.166664556e-2f), s, -0.5f), s, 1.0f);
  const u32 quarter = __float_as_uint(rounded);
  const float size = ((quarter & 1) != 0) != (quartersAhead != 0) ? even : odd;
  return __uint_as_float(__float_as_uint(size) ^ ((quarter + quartersAhead) << 30 & 0x80000000u));
}
template <int N> INLINE float2 powerInTwoParts(float x) {
  const float2 a = powerInTwoParts<N % 2 ? N - 1 : N / 2>(x);
  const float b = N % 2 ? x : a.x, high = __fmul_rn(a.x, b), low = fmaf(a.x, b, -high);
  return {high, N == 2 ? low : fmaf(a.y, N % 2 ? b : b + b, low)};
}
template <> __device__ __forceinline__ float2 powerInTwoParts<1>(float x) { return {x, 0.0f}; }
template <int N> INLINE float wholePower(float x) {
  const float2 parts = powerInTwoParts<N>(x);
  const float sum = __fadd_rn(parts.x, parts.y);
  return sum < parts.x || sum > parts.x ? sum : parts.x;
}
RARE float rareQuotient(float x, float y) { return __fdiv_rn(x, y); }
RARE float rareRoot(float x) { return __fsqrt_rn(x); }
RARE float rareSine(float x, u32 quartersAhead) { return quartersAhead ? cosf(x) : sinf(x); }
)";

constexpr llvm::StringLiteral fast = R"(#define APPROXIMATE(name) INLINE float name##Fast(float x) { \
  float y; asm(#name ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); return y; }
APPROXIMATE(rcp) APPROXIMATE(rsqrt) APPROXIMATE(sqrt) APPROXIMATE(ex2) APPROXIMATE(lg2) APPROXIMATE(sin) APPROXIMATE(cos)
INLINE float expFast(float x) { return ex2Fast(x * 1.44269504f); }
INLINE float coshFast(float x) { const float e = ex2Fast(fmaf(fabsf(x), 1.44269504f, -1.0f)); return fmaf(0.25f, rcpFast(e), e); }
INLINE float tanhFast(float x) { return fmaf(-2.0f, rcpFast(ex2Fast(x * 2.88539008f) + 1.0f), 1.0f); }
template <int N> INLINE float wholePower(float x) {
  const float half = wholePower<N / 2>(x);
  return N % 2 ? half * half * x : half * half;
}
template <> __device__ __forceinline__ float wholePower<1>(float x) { return x; }
)";

bool isOrdinary(double number) { return std::abs(number) > 1e-30 && std::abs(number) < 1e30; }

bool isPowerOfTwo(double number) {
  int exponent = 0;
  return std::abs(std::frexp(number, &exponent)) == 0.5;
}

} // namespace

llvm::StringRef floatsPrelude(const Kernel& kernel) { return kernel.isFast ? fast : accurate; }

Floats::Floats(const Kernel& kernel, const Function& function) : function(function), isFast(kernel.isFast) {
  for (uint32_t i = 0; i < function.insts.size(); ++i)
    if (const Inst& inst = function.insts[InstId(i)]; isOnFloats(inst) && inst.intrinsic == Intrinsic::Sqrt)
      squares[inst.results[0]] = inst.operands[0];
}

bool Floats::isOnFloats(const Inst& inst) const {
  const auto isConstant = [&](ValueId value) { return function.values[value].kind == Value::Constant; };
  return inst.op == Op::Intrinsic && !inst.results.empty() && function.values[inst.results[0]].type == Type::Float &&
         !llvm::all_of(inst.operands, isConstant);
}

std::optional<double> Floats::constantOf(ValueId value) const {
  const Value& known = function.values[value];
  return known.kind == Value::Constant ? std::optional(llvm::bit_cast<double>(known.bits)) : std::nullopt;
}

bool Floats::isReciprocal(const Inst& inst) const {
  return isOnFloats(inst) && inst.intrinsic == Intrinsic::Divide && constantOf(inst.operands[0]) == 1;
}

bool Floats::hasShortcut(const Inst& inst) const {
  if (isFast || !isOnFloats(inst))
    return false;
  if (inst.intrinsic != Intrinsic::Divide)
    return llvm::is_contained({Intrinsic::Sqrt, Intrinsic::Sin, Intrinsic::Cos}, inst.intrinsic);
  const std::optional<double> divisor = constantOf(inst.operands[1]);
  return constantOf(inst.operands[0]) != 0 && (!divisor || (isOrdinary(*divisor) && !isPowerOfTwo(*divisor)));
}

Shortcut Floats::shortcutOf(const Inst& inst, Speller text) const {
  const std::string first = text(inst.operands.front());
  const std::string last = text(inst.operands.back());
  const std::string result = text(inst.results[0]);
  const auto fill = [&](const char* format) { return llvm::formatv(format, first, last, result).str(); };
  switch (inst.intrinsic) {
  case Intrinsic::Sqrt: return {fill("root({0})"), fill("({2} > 1e-15f)"), fill("rareRoot({0})")};
  case Intrinsic::Sin: return {fill("sine({0}, 0)"), fill("(fabsf({0}) < 1e4f)"), fill("rareSine({0}, 0)")};
  case Intrinsic::Cos: return {fill("sine({0}, 1)"), fill("(fabsf({0}) < 1e4f)"), fill("rareSine({0}, 1)")};
  default: break;
  }
  if (isReciprocal(inst))
    return {fill("reciprocal({1})"), fill("isOrdinary({2})"), fill("rareQuotient({0}, {1})")};
  const bool isDivisorKnown = constantOf(inst.operands[1]).has_value();
  return {fill(isDivisorKnown ? "quotient({0}, {1}, 1.0f / {1})" : "quotient({0}, {1}, reciprocal({1}))"),
          fill("isOrdinary({0}) & isOrdinary({2})"), fill("rareQuotient({0}, {1})")};
}

std::optional<std::string> Floats::expressionOf(const Inst& inst, Speller text) const {
  if (!isOnFloats(inst))
    return std::nullopt;
  if (const double power = inst.intrinsic == Intrinsic::Pow ? constantOf(inst.operands[1]).value_or(0) : 0;
      power >= 1 && power <= largestWholePower && power == std::floor(power))
    return llvm::formatv("wholePower<{0}>({1})", static_cast<int>(power), text(inst.operands[0]));
  return isFast ? approximation(inst, text) : std::nullopt;
}

std::optional<std::string> Floats::approximation(const Inst& inst, Speller text) const {
  const auto fill = [&](const char* format) {
    return llvm::formatv(format, text(inst.operands.front()), text(inst.operands.back())).str();
  };
  switch (inst.intrinsic) {
  case Intrinsic::Divide:
    if (const ValueId square = squares.lookup(inst.operands[1]))
      return fill("{0} * rsqrtFast(") + text(square) + ")";
    return fill(constantOf(inst.operands[1]) ? "{0} * (1.0f / {1})" : "{0} * rcpFast({1})");
  case Intrinsic::Sqrt: return fill("sqrtFast({0})");
  case Intrinsic::Sin: return fill("sinFast({0})");
  case Intrinsic::Cos: return fill("cosFast({0})");
  case Intrinsic::Tan: return fill("sinFast({0}) * rcpFast(cosFast({0}))");
  case Intrinsic::Exp: return fill("expFast({0})");
  case Intrinsic::Exp2: return fill("ex2Fast({0})");
  case Intrinsic::Log: return fill("lg2Fast({0}) * 0.693147181f");
  case Intrinsic::Log2: return fill("lg2Fast({0})");
  case Intrinsic::Log10: return fill("lg2Fast({0}) * 0.301029996f");
  case Intrinsic::Pow: return fill("{1} == 0.0f ? 1.0f : ex2Fast({1} * lg2Fast({0}))");
  case Intrinsic::Cosh: return fill("coshFast({0})");
  case Intrinsic::Tanh: return fill("tanhFast({0})");
  default: return std::nullopt;
  }
}

} // namespace patois::cuda
