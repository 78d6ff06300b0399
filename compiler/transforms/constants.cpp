#include "compiler/transforms/constants.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cmath>

namespace patois::transforms {
using ir::Intrinsic;
namespace {

using Result = std::optional<int64_t>;

double realOf(int64_t bits) { return llvm::bit_cast<double>(bits); }
int64_t bitsOf(double real) { return llvm::bit_cast<int64_t>(real); }

double nearestHalf(double real) {
  llvm::APFloat number(real);
  bool isInexact = false;
  number.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return number.convertToDouble();
}

template <typename T>
Result compare(Intrinsic intrinsic, T a, T b) {
  switch (intrinsic) {
  case Intrinsic::Less: return a < b;
  case Intrinsic::Greater: return a > b;
  case Intrinsic::LessEqual: return a <= b;
  case Intrinsic::GreaterEqual: return a >= b;
  case Intrinsic::Equal: return a == b;
  case Intrinsic::NotEqual: return a != b;
  default: return std::nullopt;
  }
}

Result evaluateReal(Intrinsic intrinsic, double a, double b) {
  switch (intrinsic) {
  case Intrinsic::Add: return bitsOf(a + b);
  case Intrinsic::Subtract: return bitsOf(a - b);
  case Intrinsic::Multiply: return bitsOf(a * b);
  case Intrinsic::Divide: return b == 0 ? Result() : bitsOf(a / b);
  case Intrinsic::Negate: return bitsOf(-a);
  default: return compare(intrinsic, a, b);
  }
}

/// `T` is `int64_t` or `uint64_t`, as the operands are signed or not.
template <typename T>
Result evaluateInteger(Intrinsic intrinsic, T a, T b, unsigned width) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  const bool divides = b != 0 && y != UINT64_MAX;
  switch (intrinsic) {
  case Intrinsic::Add: return x + y;
  case Intrinsic::Subtract: return x - y;
  case Intrinsic::Multiply: return x * y;
  case Intrinsic::Divide: return divides ? Result(a / b) : std::nullopt;
  case Intrinsic::Remainder: return divides ? Result(a % b) : std::nullopt;
  case Intrinsic::Negate: return 0 - x;
  case Intrinsic::ShiftLeft: return y < width ? Result(x << y) : std::nullopt;
  case Intrinsic::ShiftRight: return y < width ? Result(a >> y) : std::nullopt;
  case Intrinsic::And:
  case Intrinsic::BitAnd: return x & y;
  case Intrinsic::Or:
  case Intrinsic::BitOr: return x | y;
  case Intrinsic::BitXor: return x ^ y;
  case Intrinsic::Not: return x == 0;
  case Intrinsic::BitNot: return ~x;
  case Intrinsic::Min: return std::min(a, b);
  case Intrinsic::Max: return std::max(a, b);
  default: return compare(intrinsic, a, b);
  }
}

Result convert(Scalar from, int64_t bits, Scalar to) {
  if (isReal(from) == isReal(to))
    return bits;
  if (to == Scalar::Float)
    return bitsOf(isSigned(from) ? static_cast<float>(bits) : static_cast<float>(static_cast<uint64_t>(bits)));
  if (isReal(to))
    return bitsOf(isSigned(from) ? static_cast<double>(bits) : static_cast<double>(static_cast<uint64_t>(bits)));
  const double real = realOf(bits);
  if (to == Scalar::Bool)
    return real != 0;
  if (!(std::abs(real) < 0x1p62))
    return std::nullopt;
  const auto whole = static_cast<int64_t>(real);
  const bool fits = normalized({to, whole}) == whole && (whole >= 0 || isSigned(to));
  return fits ? Result(whole) : std::nullopt;
}

} // namespace

int64_t normalized(Constant constant) {
  const auto [scalar, bits] = constant;
  if (scalar == Scalar::Bool)
    return bits != 0;
  if (scalar == Scalar::Float)
    return bitsOf(static_cast<float>(realOf(bits)));
  if (scalar == Scalar::Half)
    return bitsOf(nearestHalf(realOf(bits)));
  if (isReal(scalar))
    return bits;
  const unsigned width = bitWidth(scalar);
  return isSigned(scalar) ? llvm::SignExtend64(bits, width)
                          : static_cast<int64_t>(bits & llvm::maskTrailingOnes<uint64_t>(width));
}

std::optional<int64_t> evaluate(Intrinsic intrinsic, llvm::ArrayRef<Constant> operands, Scalar result) {
  if (operands.empty() || operands.size() > 2)
    return std::nullopt;
  const Scalar scalar = operands[0].scalar;
  const int64_t a = normalized(operands.front());
  const int64_t b = normalized(operands.back());
  Result value;
  if (intrinsic == Intrinsic::Convert)
    value = convert(scalar, a, result);
  else if (isReal(scalar))
    value = evaluateReal(intrinsic, realOf(a), realOf(b));
  else if (isSigned(scalar))
    value = evaluateInteger<int64_t>(intrinsic, a, b, bitWidth(scalar));
  else if (scalar != Scalar::Bool ||
           !llvm::is_contained({ir::Family::Arithmetic, ir::Family::Shift, ir::Family::Bitwise}, familyOf(intrinsic)))
    value = evaluateInteger<uint64_t>(intrinsic, a, b, bitWidth(scalar));
  return value ? Result(normalized({result, *value})) : std::nullopt;
}

} // namespace patois::transforms
