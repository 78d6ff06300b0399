// Holds one function's derivatives, from one compiler or several, against finite differences.
#pragma once

#include "runtime/calls/callable.h"

namespace patois::calls {

/// One compiler's derivatives.
struct Candidate {
  Callable* callable = nullptr;
  bool hasForward = false;
  bool hasBackward = false;
};

/// What one compiler gives for an entry of the Jacobian.
struct Claim {
  std::optional<double> forward;
  std::optional<double> backward;
  bool isWrong = false;
};

struct Mismatch {
  std::string output;
  std::string input;
  double differences = 0;
  /// One for each candidate.
  std::vector<Claim> claims;
};

struct Verdict {
  /// The entries that were compared with finite differences, and those left out because a step crossed a kink or a
  /// ripple.
  size_t compared = 0;
  size_t kinks = 0;
  /// Some entry that was compared is not zero.
  bool varies = false;
  /// At the first point that has any.
  std::vector<Mismatch> mismatches;
  Numbers point;
  /// What stopped the function at some point, if anything did.
  std::string stopped;
};

/// The differences are taken from `values`. An error if a candidate other than the first cannot be run.
llvm::Expected<Verdict> compareJacobians(const Domain& domain, Callable& values, llvm::ArrayRef<Candidate> candidates);

} // namespace patois::calls
