// The scalar types, shared by the type model and the IR.
#pragma once

#include <cstdint>

namespace patois {

/// In order of promotion rank.
enum class Scalar : uint8_t { Bool, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Half, Float, Double };

constexpr bool isReal(Scalar s) { return s >= Scalar::Half; }
constexpr bool isInteger(Scalar s) { return s != Scalar::Bool && !isReal(s); }
constexpr bool isSigned(Scalar s) {
  return s == Scalar::Int8 || s == Scalar::Int16 || s == Scalar::Int32 || s == Scalar::Int64;
}

/// The width in memory. A `bool` takes a whole word.
constexpr unsigned bitWidth(Scalar s) {
  constexpr unsigned widths[] = {32, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64};
  return widths[static_cast<int>(s)];
}

constexpr const char* scalarName(Scalar s) {
  constexpr const char* names[] = {"bool", "int8_t",  "uint8_t",  "int16_t", "uint16_t", "int",
                                   "uint", "int64_t", "uint64_t", "half",    "float",    "double"};
  return names[static_cast<int>(s)];
}

} // namespace patois
