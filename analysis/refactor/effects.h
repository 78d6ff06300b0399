// What a piece of code reads and writes, so that it is moved only where that changes nothing.
#pragma once

#include "analysis/refactor/site.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::refactor {

struct Effects {
  /// Locals and parameters. The function's own declaration stands for `this`.
  llvm::DenseSet<DeclId> reads;
  llvm::DenseSet<DeclId> writes;
  /// Anything else that can change: `static` and shared variables, writable resources, pointers.
  bool readsMemory = false;
  bool writesMemory = false;
  /// Its value depends on which other threads run it, as a derivative's in the screen or a wave's sum does.
  bool isCollective = false;

  bool hasWrites() const { return writesMemory || !writes.empty(); }
  /// Whether their order matters.
  bool conflictsWith(const Effects& other) const;
};

/// Of the expressions whose spans are wanted, each without its operands, and of all that they call.
Effects effectsOf(const Site& site, llvm::function_ref<bool(Span)> isWanted);
Effects effectsWithin(const Site& site, Span span);
inline Effects effectsOf(const Site& site, NodeId node) { return effectsWithin(site, site[node].span); }

/// Whether the expression is storage that is written to, in whole or in part.
bool isWrittenTo(const Site& site, NodeId node);

} // namespace patois::refactor
