// The planner's estimates of work, in simple operations such as an addition of two reals.
#pragma once

#include "compiler/autodiff/reversible.h"

#include <llvm/ADT/DenseMap.h>

namespace patois::autodiff {

/// Of the instruction with its blocks, and with its callee.
uint64_t workOf(Session& session, const ir::Function& function, const ir::Inst& inst);
uint64_t workOf(Session& session, const ir::Function& function, llvm::ArrayRef<ir::InstId> insts);
/// How often the loop is expected to run.
uint64_t iterationsOf(const ir::Inst& loop);
/// Of writing that many bytes to tapes of that size in all, and reading them again.
uint64_t trafficOf(const CostModel& costs, uint64_t bytes, uint64_t tapeBytes);

/// Which of the values in a loop's body its iterations need not pay for.
class LoopInputs {
public:
  LoopInputs(Session& session, const ir::Function& function, ir::InstId loop);

  /// It follows from the iteration's number alone, so it is a constant once the loop is unrolled.
  bool isFromCounter(ir::ValueId value) const { return sourcesOf(value) == counter; }
  /// That, or it is the same in every iteration.
  bool isFree(ir::ValueId value) const { return sourcesOf(value) <= outside; }
  /// It depends on what earlier iterations, or memory, gave.
  bool isFromState(ir::ValueId value) const { return sourcesOf(value) >= state; }

private:
  static constexpr uint8_t counter = 1;
  static constexpr uint8_t outside = 2;
  static constexpr uint8_t state = 4;
  uint8_t sourcesOf(ir::ValueId value) const;

  const ir::Function& function;
  llvm::DenseMap<ir::ValueId, uint8_t> sources;
};

} // namespace patois::autodiff
