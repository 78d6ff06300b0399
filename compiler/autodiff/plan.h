// The checkpoint planner: which values each sweep computes, and which it reads from a tape that an outer sweep wrote.
#pragma once

#include "compiler/autodiff/replay.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <map>

namespace patois::autodiff {

/// Having a value, or executing an instruction. With neither, it stands for all that is asked of a sweep from outside.
struct Step {
  ir::ValueId value;
  ir::InstId inst;
  uint64_t key() const { return value ? 2 * uint64_t{value.index} : 2 * uint64_t{inst.index} + 1; }
};

struct SweepPlan {
  /// What it executes, in its scope and in the loops there.
  llvm::DenseSet<ir::InstId> insts;
  llvm::DenseSet<ir::ValueId> values;
  /// The values of its own scope that are read after it has ended.
  llvm::SetVector<ir::ValueId> kept;
  /// The values in its loops that it writes to tapes.
  std::vector<ir::ValueId> recorded;
  /// Of a loop's sweep: each step, with one that it needs.
  std::vector<std::pair<Step, Step>> dependences;
};

struct Plan {
  std::map<Scope, SweepPlan> sweeps;
  /// Each value on a tape, with the sweep that writes it.
  llvm::MapVector<ir::ValueId, Limit> tapes;
  /// For each of those: the instructions that replays give it to. None stands for any other use.
  llvm::DenseMap<ir::ValueId, llvm::SmallSetVector<ir::InstId, 2>> readers;
  llvm::DenseSet<ir::InstId> unrolled;
};

/// Its operands, but for a tangent that stands for a derivative: that is zero, and is never computed.
llvm::ArrayRef<ir::ValueId> computedFrom(const ir::Inst& inst);

/// Literals and addresses: they are written out again at each use, and never kept.
bool isRepeatedAtUse(Session& session, const ir::Function& function, ir::ValueId value);

/// The operands, and then the result, that the partial for one operand of an intrinsic reads.
llvm::SmallVector<bool, 4> readByPartial(Session& session, ir::FunctionId partial);

Plan makePlan(Session& session, const ir::Function& function, const Activity& activity, const Nest& nest,
              Replay& replay);

/// The loops that a tape has a dimension for, outermost first.
llvm::SmallVector<ir::InstId, 2> dimensionsOf(const Nest& nest, ir::ValueId value, Limit limit);

} // namespace patois::autodiff
