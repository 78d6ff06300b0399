// Looks for points that reach what a check has not: the other side of a comparison, and so a branch or a custom
// derivative. It follows the slope of the distance to that side, and tries numbers of other sizes where that fails.
#pragma once

#include "runtime/calls/verdict.h"

#include <deque>
#include <random>

namespace patois::calls {

class Search {
public:
  /// The verdict grows as the caller examines the points.
  Search(const Domain& domain, const Candidate& candidate, const Verdict& verdict, std::vector<Numbers> starts);

  /// None when all is reached, or the search has given up.
  std::optional<Numbers> next();

private:
  struct Visit {
    Numbers point;
    /// By site and outcome. Empty if the function stopped.
    Numbers nearness;
    bool isFinite = false;
    bool hasTrapped = false;
    /// Some derivative is not zero there.
    bool hasSlope = false;

    double nearnessAt(size_t cell) const { return nearness.empty() ? 0 : nearness[cell]; }
  };

  std::vector<Visit> visit(std::vector<Numbers> points);
  bool isWanted(size_t cell) const;
  bool isWorthExamining(const Visit& visit) const;
  std::optional<size_t> nextTarget();
  void approach(size_t cell);
  /// The slope of the distance from the cell along each freedom. Points that reach it on the way go to `found`.
  Numbers slopesAt(const Visit& from, size_t cell, double relativeStep);
  void scatter();

  const Domain& domain;
  const Candidate& candidate;
  const std::vector<probe::Site>& sites;
  const Verdict& verdict;
  std::vector<Numbers> starts;
  std::vector<Domain::Freedom> freedoms;
  std::mt19937 random;
  /// Seeds for the derivatives, the same at each point.
  Numbers tangents;
  Numbers seeds;

  std::vector<Visit> known;
  std::deque<Visit> found;
  std::vector<bool> wasTried;
  bool hasScattered = false;
  size_t visitsLeft;
};

} // namespace patois::calls
