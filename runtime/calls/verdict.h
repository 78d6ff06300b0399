// What a gradient check has found.
#pragma once

#include "runtime/calls/callable.h"

namespace patois::calls {

/// One compiler's derivatives.
struct Candidate {
  Callable* callable = nullptr;
  bool hasForward = false;
  bool hasBackward = false;
};

/// What one compiler gives for an entry of the Jacobian. Of two seeds, each is that of the one that is further off.
struct Claim {
  std::optional<double> forward;
  std::optional<double> backward;
  bool isWrong = false;
  /// The two seeds gave different slopes.
  bool dependsOnSeed = false;
};

struct Mismatch {
  std::string output;
  std::string input;
  double differences = 0;
  /// One for each candidate.
  std::vector<Claim> claims;
};

/// How far a point is known to lie where the function is meant to be used.
enum class Standing : uint8_t {
  /// The user gave all of it.
  Given,
  /// It has random numbers of an ordinary size.
  Seeded,
  /// It was sought to reach some code, and may be far out.
  Sought,
};

/// What kept a point from being compared, or is wrong there besides a slope.
struct Finding {
  enum Kind : uint8_t { Stopped, NotFinite, Precision, Race };
  Kind kind = Stopped;
  std::string message;
  Place place;
  bool fails = false;
  /// The first point that has it, and how many do.
  Numbers point;
  size_t count = 1;
};

struct Verdict {
  /// The points at which something was compared.
  size_t points = 0;
  /// The entries that were compared with finite differences, and those left out because a step crossed a kink or a
  /// ripple.
  size_t compared = 0;
  size_t kinks = 0;
  /// Some entry that was compared is not zero.
  bool varies = false;
  /// At the first point that has any.
  std::vector<Mismatch> mismatches;
  Numbers point;
  std::vector<Finding> findings;
  /// For each site and outcome: some point that was compared came to it.
  std::vector<bool> reached;

  bool has(Finding::Kind kind) const {
    return llvm::any_of(findings, [&](const Finding& each) { return each.kind == kind; });
  }
  bool fails() const {
    return !mismatches.empty() || llvm::any_of(findings, [](const Finding& each) { return each.fails; });
  }
};

} // namespace patois::calls
