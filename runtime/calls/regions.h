// The memory that a call reaches: its sizes, and which of it holds the gradient of which.
#pragma once

#include "runtime/calls/values.h"

namespace patois::calls {

struct Region {
  static constexpr size_t none = SIZE_MAX;

  probe::Memory memory;
  /// As the user knows it.
  std::string name;
  /// In elements, the slowest axis first.
  Extents extents;
  /// The scalars of an element. A byte address buffer has floats, or those of its primal.
  std::vector<Scalar> element;
  Values values;

  /// The regions into which a backward derivative adds this one's gradient, and from which it reads its seed.
  size_t gradient = none;
  size_t seed = none;
  /// It is one of those, so neither an input nor an output.
  bool isGradient = false;
  /// Where its scalars start in a point, and among the outputs.
  size_t input = none;
  size_t output = none;

  uint64_t elementCount() const { return Values{.shape = extents}.count(); }
  uint64_t count() const { return elementCount() * element.size(); }
  Scalar scalarAt(size_t index) const { return element[index % element.size()]; }
};

/// One for each of the shape's memories, paired as `pairs`, SlangPy's fields and such names as `x_grad` say.
llvm::Expected<std::vector<Region>> pairRegions(const probe::Shape& shape, const Bindings& pairs);

bool holdsGradients(const probe::Shape& shape, const Bindings& pairs);

/// Gives the region its contents, and the extents that they have.
llvm::Error fill(const probe::Shape& shape, Region& region, Values values);
/// Gives it random contents, of a size that small indices fit.
void fillByDefault(const probe::Shape& shape, Region& region, uint64_t scale);
/// Gives a gradient the size of its primal.
void sizeLike(Region& gradient, const Region& primal);

} // namespace patois::calls
