// Holds one function's derivatives against finite differences.
#pragma once

#include "server/worker/callable.h"

namespace patois::worker {

/// An entry of the Jacobian on which the methods differ. Each is none when it could not be had.
struct Mismatch {
  std::string output;
  std::string input;
  std::optional<double> differences;
  double forward = 0;
  std::optional<double> backward;
};

struct Verdict {
  /// The entries that were compared with finite differences, and those left out because a step crossed a kink.
  size_t compared = 0;
  size_t kinks = 0;
  /// At the first point that has any.
  std::vector<Mismatch> mismatches;
  Numbers point;
  /// What stopped the function at some point, if anything did.
  std::string stopped;
};

/// The same for the same seed. The first ones are positive, which most functions' domains include.
std::vector<Numbers> seededPoints(const probe::Shape& shape, uint32_t seed);

Verdict compareJacobians(Callable& callable, llvm::ArrayRef<Numbers> points, bool hasBackward);

} // namespace patois::worker
