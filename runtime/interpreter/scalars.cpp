#include "runtime/interpreter/scalars.h"

#include "runtime/data/outputs.h"
#include "runtime/data/scalars.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace patois::interpreter {
namespace {

using flat::Type;
using ir::Intrinsic;

template <typename Number>
Word compare(Intrinsic which, Number a, Number b) {
  switch (which) {
  case Intrinsic::Less: return a < b;
  case Intrinsic::Greater: return a > b;
  case Intrinsic::LessEqual: return a <= b;
  case Intrinsic::GreaterEqual: return a >= b;
  case Intrinsic::Equal: return a == b;
  default: return a != b;
  }
}

/// Rounded once more to a `float`, each is the nearest but in the rarest cases, and an exact operation always is.
double onReals(Intrinsic which, double a, double b) {
  switch (which) {
  case Intrinsic::Add: return a + b;
  case Intrinsic::Subtract: return a - b;
  case Intrinsic::Multiply: return a * b;
  case Intrinsic::Divide: return a / b;
  case Intrinsic::Remainder: return std::fmod(a, b);
  case Intrinsic::Negate: return -a;
  case Intrinsic::Abs: return std::fabs(a);
  case Intrinsic::Min: return std::fmin(a, b);
  case Intrinsic::Max: return std::fmax(a, b);
  case Intrinsic::Floor: return std::floor(a);
  case Intrinsic::Ceil: return std::ceil(a);
  case Intrinsic::Trunc: return std::trunc(a);
  case Intrinsic::Round: return std::nearbyint(a);
  case Intrinsic::Sqrt: return std::sqrt(a);
  case Intrinsic::Pow: return std::pow(a, b);
  case Intrinsic::Exp: return std::exp(a);
  case Intrinsic::Exp2: return std::exp2(a);
  case Intrinsic::Log: return std::log(a);
  case Intrinsic::Log2: return std::log2(a);
  case Intrinsic::Log10: return std::log10(a);
  case Intrinsic::Sin: return std::sin(a);
  case Intrinsic::Cos: return std::cos(a);
  case Intrinsic::Tan: return std::tan(a);
  case Intrinsic::Asin: return std::asin(a);
  case Intrinsic::Acos: return std::acos(a);
  case Intrinsic::Atan: return std::atan(a);
  case Intrinsic::Atan2: return std::atan2(a, b);
  case Intrinsic::Sinh: return std::sinh(a);
  case Intrinsic::Cosh: return std::cosh(a);
  case Intrinsic::Tanh: return std::tanh(a);
  case Intrinsic::Asinh: return std::asinh(a);
  case Intrinsic::Acosh: return std::acosh(a);
  case Intrinsic::Atanh: return std::atanh(a);
  default: llvm_unreachable("not an operation on reals");
  }
}

/// The flat form has ruled out division by zero, a quotient that overflows, and shifts past the width.
Word onIntegers(Intrinsic which, Type type, Word a, Word b) {
  const auto signedA = static_cast<int64_t>(a);
  const auto signedB = static_cast<int64_t>(b);
  const unsigned unusedBits = 64 - 8 * bytesOf(type);
  switch (which) {
  case Intrinsic::Add: return a + b;
  case Intrinsic::Subtract: return a - b;
  case Intrinsic::Multiply: return a * b;
  case Intrinsic::Divide: return isSigned(type) ? signedA / signedB : a / b;
  case Intrinsic::Remainder: return isSigned(type) ? signedA % signedB : a % b;
  case Intrinsic::ShiftLeft: return a << b;
  case Intrinsic::ShiftRight: return isSigned(type) ? signedA >> b : a >> b;
  case Intrinsic::BitAnd: return a & b;
  case Intrinsic::BitOr: return a | b;
  case Intrinsic::BitXor: return a ^ b;
  case Intrinsic::Min: return isSigned(type) ? std::min(signedA, signedB) : std::min(a, b);
  case Intrinsic::Max: return isSigned(type) ? std::max(signedA, signedB) : std::max(a, b);
  case Intrinsic::CountBits: return llvm::popcount(a << unusedBits);
  case Intrinsic::CountLeadingZeros: return a == 0 ? 64 - unusedBits : llvm::countl_zero(a << unusedBits);
  case Intrinsic::ReverseBits: return llvm::reverseBits(a << unusedBits);
  default: llvm_unreachable("not an operation on integers");
  }
}

/// NaN becomes zero.
Word saturated(Type type, double value) {
  const unsigned width = 8 * bytesOf(type);
  const double limit = 2 * static_cast<double>(Word(1) << (width - (isSigned(type) ? 2 : 1)));
  if (std::isnan(value))
    return 0;
  if (!isSigned(type))
    return value >= limit ? llvm::maxUIntN(width) : value <= 0 ? 0 : static_cast<Word>(value);
  return value >= limit ? llvm::maxIntN(width) : value <= -limit ? llvm::minIntN(width) : static_cast<int64_t>(value);
}

Word convert(Type to, Type from, Word word) {
  if (isReal(from))
    return isReal(to) ? realWord(to, realIn(from, word)) : saturated(to, realIn(from, word));
  if (!isReal(to))
    return wrapped(to, word);

  const auto withSign = static_cast<int64_t>(word);
  if (to == Type::Float)
    return wordOf(isSigned(from) ? static_cast<float>(withSign) : static_cast<float>(word));
  return realWord(to, isSigned(from) ? static_cast<double>(withSign) : static_cast<double>(word));
}

Word apply(Intrinsic which, Type type, Word a, Word b) {
  return isReal(type) ? realWord(type, onReals(which, realIn(type, a), realIn(type, b)))
                      : wrapped(type, onIntegers(which, type, a, b));
}

} // namespace

double realIn(Type type, Word word) {
  if (type == Type::Half)
    return data::loadScalar(Scalar::Half, reinterpret_cast<const uint8_t*>(&word));
  return type == Type::Float ? floatIn(word) : llvm::bit_cast<double>(word);
}

Word realWord(Type type, double value) {
  if (type != Type::Half)
    return type == Type::Float ? wordOf(static_cast<float>(value)) : llvm::bit_cast<Word>(value);

  Word word = 0;
  data::storeScalar(Scalar::Half, value, reinterpret_cast<uint8_t*>(&word));
  return word;
}

bool isFinite(Type type, Word word) {
  const Word exponent = type == Type::Half ? 0x7C00 : type == Type::Float ? 0x7F80'0000 : 0x7FF0'0000'0000'0000;
  return !isReal(type) || (word & exponent) != exponent;
}

Word compute(const Step& step, Word a, Word b, Word c) {
  const Type type = step.from;
  switch (step.intrinsic) {
  case Intrinsic::Convert: return convert(step.type, type, a);
  case Intrinsic::BitCast: return wrapped(step.type, a);
  case Intrinsic::Fma:
    if (type == Type::Float)
      return wordOf(std::fma(floatIn(a), floatIn(b), floatIn(c)));
    return realWord(type, std::fma(realIn(type, a), realIn(type, b), realIn(type, c)));
  case Intrinsic::Less:
  case Intrinsic::Greater:
  case Intrinsic::LessEqual:
  case Intrinsic::GreaterEqual:
  case Intrinsic::Equal:
  case Intrinsic::NotEqual:
    if (isReal(type))
      return compare(step.intrinsic, realIn(type, a), realIn(type, b));
    return isSigned(type) ? compare(step.intrinsic, static_cast<int64_t>(a), static_cast<int64_t>(b))
                          : compare(step.intrinsic, a, b);
  default: return apply(step.intrinsic, type, a, b);
  }
}

Word update(const Step& step, Word before, Word b, Word c) {
  switch (step.intrinsic) {
  case Intrinsic::AtomicAdd: return apply(Intrinsic::Add, step.type, before, b);
  case Intrinsic::AtomicMin: return apply(Intrinsic::Min, step.type, before, b);
  case Intrinsic::AtomicMax: return apply(Intrinsic::Max, step.type, before, b);
  case Intrinsic::AtomicAnd: return before & b;
  case Intrinsic::AtomicOr: return before | b;
  case Intrinsic::AtomicXor: return before ^ b;
  case Intrinsic::AtomicCompareExchange: return before == b ? c : before;
  default: return b;
  }
}

std::string textOf(Type type, Word word) {
  if (type == Type::Bool)
    return word != 0 ? "true" : "false";
  if (isReal(type))
    return data::numberText(scalarOf(type), realIn(type, word));
  return isSigned(type) ? std::to_string(static_cast<int64_t>(word)) : std::to_string(word);
}

} // namespace patois::interpreter
