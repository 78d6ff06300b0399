// Scalars in memory, as doubles.
#pragma once

#include "compiler/layout/layout.h"

namespace patois::data {

double loadScalar(Scalar scalar, const uint8_t* bytes);
/// An integer saturates.
void storeScalar(Scalar scalar, double value, uint8_t* bytes);

struct PlacedScalar {
  Scalar scalar = Scalar::Float;
  uint64_t offset = 0;
  friend bool operator==(const PlacedScalar&, const PlacedScalar&) = default;
};

/// Those of a plain type in device memory, in the order of its fields and rows.
std::vector<PlacedScalar> scalarsOf(layout::Layout& layout, ir::TypeId type);

} // namespace patois::data
