#include "compiler/targets/shader/double_math.h"

#include "analysis/ir/walk.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cmath>
#include <numbers>

namespace patois::shader {

using ir::Intrinsic;
using ir::ValueId;
using std::numbers::ln2;
using std::numbers::pi;

namespace {

/// A `double`, or a comparison of two, in the function being written.
struct Real {
  ir::Builder* out = nullptr;
  ValueId value;

  Real apply(Intrinsic which, llvm::ArrayRef<ValueId> operands, Scalar result = Scalar::Double) const {
    return {out, out->intrinsic(out->types.scalar(result), which, operands)};
  }
  Real of(Intrinsic which) const { return apply(which, {value}); }
  Real constant(double number) const { return {out, out->real(Scalar::Double, number)}; }
  Real operator-() const { return of(Intrinsic::Negate); }
  Real operator+(Real other) const { return apply(Intrinsic::Add, {value, other.value}); }
  Real operator-(Real other) const { return apply(Intrinsic::Subtract, {value, other.value}); }
  Real operator*(Real other) const { return apply(Intrinsic::Multiply, {value, other.value}); }
  Real operator/(Real other) const { return apply(Intrinsic::Divide, {value, other.value}); }
  Real operator+(double other) const { return *this + constant(other); }
  Real operator*(double other) const { return *this * constant(other); }
  Real operator<(double other) const { return apply(Intrinsic::Less, {value, constant(other).value}, Scalar::Bool); }
  Real operator>(double other) const { return apply(Intrinsic::Greater, {value, constant(other).value}, Scalar::Bool); }
  Real is(double other) const { return apply(Intrinsic::Equal, {value, constant(other).value}, Scalar::Bool); }
  Real then(Real yes, Real no) const { return apply(Intrinsic::Select, {value, yes.value, no.value}); }
  Real then(double yes, Real no) const { return then(constant(yes), no); }
};

/// The sum of `coefficient(i) * x^i`.
Real polynomial(Real x, int terms, llvm::function_ref<double(int)> coefficient) {
  Real sum = x.constant(coefficient(terms - 1));
  for (int i = terms - 2; i >= 0; --i)
    sum = sum * x + coefficient(i);
  return sum;
}

/// Not by `tgamma`, whose last bit depends on the C library.
double inverseFactorial(int n) {
  double factorial = 1;
  for (int factor = 2; factor <= n; ++factor)
    factorial *= factor;
  return 1 / factorial;
}

/// For small `x`: atanh, or with a negated `square` atan.
Real oddSeries(Real x, Real square) {
  return x * polynomial(square, 12, [](int i) { return 1.0 / (2 * i + 1); });
}
/// For small `x`: sinh, or with a negated `square` sin.
Real oddTaylor(Real x, Real square) {
  return x * polynomial(square, 12, [](int i) { return inverseFactorial(2 * i + 1); });
}

/// Of a whole number from -1022 to 1023.
Real powerOfTwo(Real exponent) {
  ir::Builder& out = *exponent.out;
  const ValueId high = exponent.apply(Intrinsic::Convert, {((exponent + 1023) * 0x1p20).value}, Scalar::UInt32).value;
  const ValueId words =
      out.emit(out.types.vector(Scalar::UInt32, 2), ir::Op::Construct, {out.integer(Scalar::UInt32, 0), high});
  return exponent.apply(Intrinsic::BitCast, {words});
}

Real exp2(Real x) {
  x = (x > 1100).then(1100, (x < -1100).then(-1100, x));
  const Real whole = x.of(Intrinsic::Round);
  // In two steps, because the whole power may be out of range.
  const Real half = (whole * 0.5).of(Intrinsic::Floor);
  return polynomial((x - whole) * ln2, 15, inverseFactorial) * powerOfTwo(half) * powerOfTwo(whole - half);
}

Real exp(Real x) { return exp2(x * std::numbers::log2e); }

Real log2(Real x) {
  ir::Builder& out = *x.out;
  const Real isTiny = x < 0x1p-1000;
  const Real normal = isTiny.then(x * 0x1p100, x);
  const ValueId high =
      out.extract(out.intrinsic(out.types.vector(Scalar::UInt32, 2), Intrinsic::BitCast, {normal.value}), 1);
  const Real biased = (x.apply(Intrinsic::Convert, {high}) * 0x1p-20).of(Intrinsic::Floor);
  const Real fraction = normal / powerOfTwo(biased + -1023);
  const Real isLarge = fraction > std::numbers::sqrt2;
  const Real centred = isLarge.then(fraction * 0.5, fraction);
  const Real ratio = (centred + -1) / (centred + 1);
  const Real exponent = biased + isLarge.then(-1022, x.constant(-1023)) + isTiny.then(-100, x.constant(0));
  const Real result = exponent + oddSeries(ratio, ratio * ratio) * (2 / ln2);
  return (x > 0).then(x.is(INFINITY).then(x, result), x.is(0).then(-INFINITY, x.constant(NAN)));
}

Real log(Real x) { return log2(x) * ln2; }

/// Of `x` and that many half turns.
Real sin(Real x, double shift = 0) {
  // The first part of pi has few bits, so that its multiples are exact.
  constexpr double coarse = 3.141592651605606;
  constexpr double fine = 1.984187159361081e-09;
  const Real turns = (x * (1 / pi) + shift).of(Intrinsic::Round);
  const Real rest =
      x.apply(Intrinsic::Fma, {(turns + -shift).value, x.constant(-coarse).value, x.value}) - (turns + -shift) * fine;
  const Real sine = oddTaylor(rest, -(rest * rest));
  return (turns - (turns * 0.5).of(Intrinsic::Floor) * 2).is(0).then(sine, -sine);
}

Real atan(Real x) {
  const Real isLarge = x.of(Intrinsic::Abs) > 1;
  Real small = isLarge.then(x.constant(1) / x, x);
  // Each step halves the angle.
  for (int i = 0; i < 2; ++i)
    small = small / ((small * small + 1).of(Intrinsic::Sqrt) + 1);
  const Real angle = oddSeries(small, -(small * small)) * 4;
  return isLarge.then((x > 0).then(pi / 2, x.constant(-pi / 2)) - angle, angle);
}

Real atan2(Real y, Real x) {
  const Real turn = (x < 0).then((y < 0).then(-pi, x.constant(pi)), x.constant(0));
  return turn + y.is(0).then(y, x.is(0).then((y < 0).then(-pi / 2, x.constant(pi / 2)), atan(y / x)));
}

Real pow(Real x, Real y) {
  // Products are exact where the series is not, as for the square of a whole number.
  constexpr double mostFactors = 16;
  const ir::Inst* literal = ir::definedBy(x.out->function, y.value, ir::Op::Constant);
  if (const double count = literal ? llvm::bit_cast<double>(literal->immediates[0]) : 0;
      count >= 1 && count <= mostFactors && count == std::floor(count)) {
    Real product = x;
    for (int i = 1; i < static_cast<int>(count); ++i)
      product = product * x;
    return product;
  }

  const Real size = exp2(y * log2(x.of(Intrinsic::Abs)));
  const Real parity = y - (y * 0.5).of(Intrinsic::Floor) * 2;
  return y.is(0).then(1, (x < 0).then(parity.is(0).then(size, parity.is(1).then(-size, x.constant(NAN))), size));
}

Real sinh(Real x) {
  const Real rising = exp(x);
  return (x.of(Intrinsic::Abs) < 1).then(oddTaylor(x, x * x), (rising - x.constant(1) / rising) * 0.5);
}

Real atanh(Real x) { return (x.of(Intrinsic::Abs) < 0.17).then(oddSeries(x, x * x), log((x + 1) / (-x + 1)) * 0.5); }

Real compute(Intrinsic which, Real x, Real y) {
  const auto root = [](Real square) { return square.of(Intrinsic::Sqrt); };
  switch (which) {
  case Intrinsic::Pow: return pow(x, y);
  case Intrinsic::Exp: return exp(x);
  case Intrinsic::Exp2: return exp2(x);
  case Intrinsic::Log: return log(x);
  case Intrinsic::Log2: return log2(x);
  case Intrinsic::Log10: return log(x) * std::numbers::log10e;
  case Intrinsic::Sin: return sin(x);
  case Intrinsic::Cos: return sin(x, 0.5);
  case Intrinsic::Tan: return sin(x) / sin(x, 0.5);
  case Intrinsic::Asin: return atan2(x, root((x + 1) * (-x + 1)));
  case Intrinsic::Acos: return atan2(root((x + 1) * (-x + 1)), x);
  case Intrinsic::Atan: return atan(x);
  case Intrinsic::Atan2: return atan2(x, y);
  case Intrinsic::Sinh: return sinh(x);
  case Intrinsic::Cosh: return (exp(x) + exp(-x)) * 0.5;
  case Intrinsic::Tanh: {
    const Real sine = sinh((x > 20).then(20, (x < -20).then(-20, x)));
    return sine / root(sine * sine + 1);
  }
  case Intrinsic::Asinh: {
    const Real size = x.of(Intrinsic::Abs);
    const Real large = log(size + root(x * x + 1));
    return (size < 0.17).then(atanh(x / root(x * x + 1)), (x < 0).then(-large, large));
  }
  case Intrinsic::Acosh: return log(x + root((x + 1) * (x + -1)));
  default: return atanh(x);
  }
}

} // namespace

ValueId computeInDouble(ir::Builder& out, Intrinsic which, llvm::ArrayRef<ValueId> operands) {
  return compute(which, {&out, operands.front()}, {&out, operands.back()}).value;
}

} // namespace patois::shader
