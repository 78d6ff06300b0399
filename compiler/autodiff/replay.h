// How late each value can still be computed again with the same result.
//
// The pullback of a scope starts with a sweep: the part of the scope's code that it needs, run forwards. The function's
// own sweep, of depth 0, is the real run, with all effects; a loop's sweep replays one iteration.
#pragma once

#include "compiler/autodiff/stale_reads.h"

namespace patois::autodiff {

/// Why a value cannot be left to the sweep of its own scope.
enum class Cause : uint8_t {
  None,
  /// A loop hands it from one iteration to the next.
  Carried,
  Effect,
  /// It comes from a function whose effects cannot be seen.
  Opaque,
  /// It was read from memory that others see, and that may be written afterwards.
  SharedMemory,
  /// It was read from a variable that is written afterwards.
  Overwritten,
  /// `[PreferCheckpoint]`.
  Requested,
  /// Keeping it costs less than computing it again.
  Cheaper,
};

struct Limit {
  /// The deepest sweep that can compute it.
  unsigned depth = 0;
  Cause cause = Cause::None;
};

class Replay {
public:
  Replay(Session& session, const ir::Function& function, const Nest& nest, const StaleReads& staleReads);

  Limit limitOf(ir::ValueId value) const;
  /// Has an outer sweep keep the value, although its own could compute it.
  void preferKeeping(ir::ValueId value, Limit limit) { preferred[value] = limit; }
  /// Whether the real run must execute it, whatever the pullback needs.
  bool hasEffect(ir::InstId id) const;
  /// Whether executing it later, on the same operands and variables, gives the same result and changes nothing else.
  bool canRepeat(ir::InstId id) const;
  llvm::ArrayRef<ir::InstId> storesTo(ir::ValueId variable) const;

private:
  Limit ownLimit(ir::InstId id) const;
  Limit limitOfLoad(ir::InstId id, ir::ValueId variable) const;
  bool isRequested(const ir::Inst& inst) const;
  /// The variable that a load or store accesses, unless its address escapes.
  ir::ValueId variableOf(const ir::Inst& inst) const;
  bool tighten(ir::InstId id, Limit limit);
  bool spreadOnce();

  Session& session;
  const ir::Function& function;
  const Nest& nest;
  const StaleReads& staleReads;
  llvm::DenseSet<ir::ValueId> escaping;
  /// In program order.
  llvm::DenseMap<ir::ValueId, llvm::SmallVector<ir::InstId>> stores;
  /// By instruction.
  std::vector<Limit> limits;
  llvm::DenseMap<ir::ValueId, Limit> preferred;
};

} // namespace patois::autodiff
