// The rows and columns of a Jacobian that are compared: all of a small one, and random mixtures of a large one's.
#pragma once

#include "runtime/calls/domain.h"

#include <random>

namespace patois::calls {

/// A sparse vector over a point, or over the outputs.
struct Direction {
  std::string name;
  std::vector<std::pair<size_t, double>> terms;
  /// What it is scaled by as a tangent or a seed: a derivative must be right for either sign and any size.
  std::array<double, 2> seeds{};
  /// Of the last direction, if that is a sum of the others: what each is scaled by.
  std::vector<double> weights;

  double dot(const Numbers& numbers) const;
  /// Of the products' sizes, which bounds the rounding error of their sum.
  double magnitude(const Numbers& numbers) const;
  Numbers addedTo(Numbers numbers, double factor) const;
};

struct Directions {
  std::vector<Direction> inputs;
  std::vector<Direction> outputs;
  /// An output that is not finite, and so has no derivative to compare. There are then no directions.
  std::optional<size_t> notFinite;
};

/// Of memory, only what has a gradient counts, and as an output only what the function changes: `values` are its
/// outputs at `point`.
Directions directionsAt(const Domain& domain, const Numbers& point, const Numbers& values, std::mt19937& random);

} // namespace patois::calls
