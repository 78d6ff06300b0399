// A gradient check: chooses points, compares the derivatives at each, and accounts for those that it cannot compare.
#pragma once

#include "runtime/calls/verdict.h"

namespace patois::calls {

struct Examinee {
  /// What the differences are taken from.
  Callable* values = nullptr;
  /// The first is ours, and is watched.
  std::vector<Candidate> candidates;
  /// Ours in the precision of its source, and sanitized for races if it has several threads. It may be the first
  /// candidate.
  Candidate asShipped;
};

/// It ends at the first point that fails. An error if a candidate other than the first cannot be run.
llvm::Expected<Verdict> check(const Domain& domain, const Examinee& examinee);

} // namespace patois::calls
