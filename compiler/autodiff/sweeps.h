// Writes the forward sweeps that a plan asks for, and gives the pullback the values that they computed.
#pragma once

#include "compiler/autodiff/plan.h"
#include "compiler/autodiff/reversible.h"

namespace patois::autodiff {

class Sweeps {
public:
  Sweeps(Session& session, const ir::Function& source, const Nest& nest, const Plan& plan, ir::Builder& builder)
      : session(session), source(source), nest(nest), plan(plan), builder(builder) {}

  /// Gives a parameter of the function its value, before the first sweep.
  void bind(ir::ValueId parameter, ir::ValueId value) { arguments[parameter] = value; }
  /// Appends the sweep of a scope, for that iteration when it is a loop. Its values last until `leave`.
  void enter(Scope scope, ir::ValueId iteration = {});
  void leave() { frames.pop_back(); }
  /// For the loops that run this one, in either direction.
  ir::InstFlags flagsOf(ir::InstId loop) const {
    return ir::TestsLast | (plan.unrolled.contains(loop) ? ir::ForceUnroll | ir::Capped : 0);
  }
  /// A value that the plan provides here.
  ir::ValueId primal(ir::ValueId value);

private:
  struct Frame {
    const SweepPlan* plan = nullptr;
    llvm::DenseMap<ir::ValueId, ir::ValueId> values;
    /// For the values of branches that are read later.
    llvm::DenseMap<ir::ValueId, ir::ValueId> slots;
    bool finished = false;
  };

  ir::ValueId tapeAddress(ir::ValueId value);
  void define(ir::ValueId value, ir::ValueId computed);
  ir::InstId copy(const ir::Inst& inst);
  void emitInsts(llvm::ArrayRef<ir::InstId> insts);
  void emitBranch(const ir::Inst& inst);
  void emitLoop(ir::InstId id);

  /// Those of `values` whose counterparts in `receivers` the sweep computes.
  llvm::SmallVector<ir::ValueId> wanted(llvm::ArrayRef<ir::ValueId> values, llvm::ArrayRef<ir::ValueId> receivers);

  Session& session;
  const ir::Function& source;
  const Nest& nest;
  const Plan& plan;
  ir::Builder& builder;
  llvm::DenseMap<ir::ValueId, ir::ValueId> arguments;
  /// By depth.
  std::vector<Frame> frames;
  llvm::DenseMap<ir::ValueId, ir::ValueId> tapes;
  /// The iteration that each loop around the builder's place is in.
  llvm::DenseMap<ir::InstId, ir::ValueId> iterations;
};

} // namespace patois::autodiff
