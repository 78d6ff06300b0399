// Follows values through a function's generic IR, and through its callees, and finds where their derivatives stop.
//
// It knows no list of ways to lose one. Whatever computes, holds or passes on a value either keeps its derivative, or
// drops it because the user said so, or is a loss.
#pragma once

#include "analysis/lint/strands.h"
#include "analysis/lower/drops.h"

#include <map>

namespace patois::lint {

struct Loss {
  lower::Drop reason = lower::Drop::Type;
  Place place;
  /// The type, field or callee that drops the derivative; and for `Drop::Parameter` which, none being `this`.
  TermId culprit;
  DeclId parameter;
  /// The variables that the derivative came through, in order.
  std::vector<Note> trail;
};

/// What a function gives, in terms of what it takes.
struct Summary {
  /// For each parameter of its IR what it leaves there, and then its result.
  std::vector<Strands> outputs;
  /// What it writes to memory, and what it hands to custom derivatives that keep a derivative there.
  Strands stored;
  Strands keptInMemory;
  std::vector<Loss> losses;
  /// By the `source` of a `PlainTensor`.
  std::map<uint32_t, Place> tensorReads;

  /// Its derivative is made from its body, and the lint looks at that body.
  bool isLinted = false;
  Signature signature;

  bool isDifferentiable(size_t output) const;
  /// All that a derivative of the function gives: its differentiable outputs, and `keptInMemory`.
  Strands differentiated() const;
};

class GradientPaths {
public:
  explicit GradientPaths(sema::Program& program) : program(program) {}

  /// Null for a function without a sound body, and for one that is being followed.
  const Summary* summaryOf(DeclId function);
  /// Null too unless its derivative is made from its body.
  const Summary* lintedSummaryOf(DeclId function);

  sema::Program& program;
  ir::TypeTable types;

private:
  std::map<DeclId, std::optional<Summary>> summaries;
  unsigned depth = 0;
};

} // namespace patois::lint
