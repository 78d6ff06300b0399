// Scalars in memory, as doubles.
#pragma once

#include "compiler/layout/layout.h"

namespace patois::data {

/// Of a `bool` only the first byte counts, whatever room its layout gives it.
constexpr unsigned bytesOf(Scalar scalar) { return scalar == Scalar::Bool ? 1 : bitWidth(scalar) / 8; }

double loadScalar(Scalar scalar, const uint8_t* bytes);
/// An integer saturates.
void storeScalar(Scalar scalar, double value, uint8_t* bytes);
/// Whether a finite number would become an infinity.
bool overflows(Scalar real, double value);

struct PlacedScalar {
  Scalar scalar = Scalar::Float;
  uint64_t offset = 0;
  friend bool operator==(const PlacedScalar&, const PlacedScalar&) = default;
};

/// Those of a plain type in device memory, in the order of its fields and rows.
std::vector<PlacedScalar> scalarsOf(layout::Layout& layout, ir::TypeId type);

} // namespace patois::data
