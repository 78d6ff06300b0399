// Writes the forward sweeps that a plan asks for, and gives the pullback the values that they computed.
#pragma once

#include "compiler/autodiff/refills.h"
#include "compiler/autodiff/reversible.h"
#include "compiler/transforms/phases.h"

namespace patois::autodiff {

class Sweeps {
public:
  Sweeps(Session& session, const ir::Function& source, const Nest& nest, const Plan& plan, const Refills& refills,
         ir::Builder& builder)
      : session(session), source(source), nest(nest), plan(plan), refills(refills), builder(builder) {}

  /// Gives a parameter of the function its value, before the first sweep.
  void bind(ir::ValueId parameter, ir::ValueId value) { arguments[parameter] = value; }
  /// Appends the sweep of a scope. For a loop it is that of one step of the lap that starts at the iteration `lap`,
  /// which is none without laps. Its values last until `leave`.
  void enter(Scope scope, ir::ValueId step = {}, ir::ValueId lap = {});
  void leave() { frames.pop_back(); }
  /// For the loops that run this one, in either direction.
  ir::InstFlags flagsOf(ir::InstId loop) const {
    const bool isRare = refilling || loop == pastFirstLap;
    return ir::TestsLast | (plan.unrolled.contains(loop) && !isRare ? ir::ForceUnroll | ir::Capped : 0);
  }
  /// A value that the plan provides here.
  ir::ValueId primal(ir::ValueId value);

  /// Gives the phase to all that was written since the last call.
  void endPhase(transforms::Phase phase);

  bool runsInLaps(ir::InstId loop) const { return refills.contains(loop); }
  bool canRefill(ir::InstId loop) const { return refills.at(loop).has_value(); }
  bool hasFirstLapApart(ir::InstId loop) const {
    return runsInLaps(loop) && canRefill(loop) && plan.unrolled.contains(loop);
  }
  /// Leaves on the loop's tapes the lap that ends before that iteration. The loop is in the scope last entered.
  void refill(ir::InstId loop, ir::ValueId end);

  /// The loop whose first lap is apart, while its later laps are being written.
  ir::InstId pastFirstLap;

private:
  struct Frame {
    const SweepPlan* plan = nullptr;
    llvm::DenseMap<ir::ValueId, ir::ValueId> values;
    /// For the values of branches that are read later.
    llvm::DenseMap<ir::ValueId, ir::ValueId> slots;
    bool finished = false;
  };

  struct Refilling {
    ir::InstId loop;
    ir::ValueId end;
    Frame frame;
  };
  struct Position {
    ir::ValueId iteration;
    /// On the tapes.
    ir::ValueId step;
  };
  using Values = llvm::SmallVector<ir::ValueId>;

  Frame& running() { return refilling ? refilling->frame : frames.back(); }
  bool isRefilled(ir::InstId loop) const { return refilling && refilling->loop == loop; }
  void moveTo(ir::InstId loop, ir::ValueId step, ir::ValueId lap);
  ir::ValueId newTape(ir::TypeId type);
  ir::ValueId tapeAddress(ir::ValueId value);
  void define(ir::ValueId value, ir::ValueId computed);
  ir::InstId copy(const ir::Inst& inst);
  void emitInsts(llvm::ArrayRef<ir::InstId> insts);
  void emitBranch(const ir::Inst& inst);
  void emitScope(Scope scope);
  void emitLoop(ir::InstId id);
  /// All start from the carried values and give the loop's results, as far as the sweep computes them. A lap also
  /// gives the carried values after it, and then whether the loop goes on.
  Values emitSteps(ir::InstId id, Values state, ir::ValueId lap);
  Values emitLaps(ir::InstId id, Values state, uint32_t start);
  Values emitFirstLapApart(ir::InstId id, Values state);

  /// Those of `values` whose counterparts in `receivers` the sweep computes.
  llvm::SmallVector<ir::ValueId> wanted(llvm::ArrayRef<ir::ValueId> values, llvm::ArrayRef<ir::ValueId> receivers);

  Session& session;
  const ir::Function& source;
  const Nest& nest;
  const Plan& plan;
  const Refills& refills;
  ir::Builder& builder;
  llvm::DenseMap<ir::ValueId, ir::ValueId> arguments;
  /// By depth.
  std::vector<Frame> frames;
  std::optional<Refilling> refilling;
  uint32_t phaseStart = 0;
  llvm::DenseMap<ir::ValueId, ir::ValueId> tapes;
  /// For the laps after one that is apart.
  llvm::DenseMap<ir::ValueId, ir::ValueId> laterTapes;
  /// Of each loop around the builder's place.
  llvm::DenseMap<ir::InstId, Position> positions;
};

} // namespace patois::autodiff
