// Holds one function's derivatives at one point, from one compiler or several, against finite differences.
#pragma once

#include "runtime/calls/directions.h"
#include "runtime/calls/verdict.h"

namespace patois::calls {

/// What one candidate answers at a point. Each direction is given twice: times a positive seed, and a negative one.
class Derivatives {
public:
  /// The error is what stopped the function.
  static llvm::Expected<Derivatives> at(const Domain& domain, const Candidate& candidate, const Numbers& point,
                                        const Directions& directions, Observations& seen);

  /// Divided by the seed, which is 0 or 1. None if the candidate lacks that mode.
  std::optional<double> forward(size_t row, size_t column, size_t seed) const;
  std::optional<double> backward(size_t row, size_t column, size_t seed) const;
  /// Of the terms that the backward derivative of that entry is the sum of.
  double backwardMagnitude(size_t row, size_t column) const;

  Numbers values;

private:
  const Directions* directions = nullptr;
  std::vector<Numbers> tangents;
  std::vector<Numbers> gradients;
};

class Jacobian {
public:
  /// The differences are taken from `values`.
  Jacobian(const Domain& domain, Callable& values, const Numbers& point, const Directions& directions)
      : domain(domain), values(values), point(point), directions(directions) {}

  /// `outputs` are those that were last recorded. With `branches`, which are theirs too, a step that takes other
  /// branches counts as a kink. The error is what stopped the function near the point.
  llvm::Error estimate(const Numbers& outputs, const Numbers* branches);
  /// Adds each entry to the verdict. `excusesInfinities`: a derivative that is not finite is no mismatch.
  void judge(llvm::ArrayRef<Candidate> candidates, llvm::ArrayRef<Derivatives> claims, bool excusesInfinities,
             Verdict& verdict);

private:
  /// An entry by finite differences.
  struct Estimate {
    /// None at a kink.
    std::optional<double> value;
    double noise = 0;
    /// Of the terms that it is the sum of.
    double magnitude = 0;
  };

  static Estimate sumOf(llvm::ArrayRef<Estimate> terms, llvm::ArrayRef<double> weights);
  Claim claimOf(const Candidate& candidate, const Derivatives& own, size_t row, size_t column,
                bool excusesInfinities) const;
  bool ripples(const Candidate& candidate, const Derivatives& own, size_t row, size_t column);

  const Domain& domain;
  Callable& values;
  const Numbers& point;
  const Directions& directions;
  /// By row, then column.
  std::vector<std::vector<Estimate>> estimates;
  /// The first candidate's, within a step of the point. Asked for at the first mismatch.
  std::vector<std::optional<Derivatives>> nearby;
};

} // namespace patois::calls
