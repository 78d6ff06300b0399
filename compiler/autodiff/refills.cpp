#include "compiler/autodiff/refills.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/reversible.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

/// Follows one loop's tapes back to what the sweep around it still holds.
class Slice {
public:
  Slice(Session& session, const Function& function, const Nest& nest, const Replay& replay, const Plan& plan,
        InstId loop)
      : session(session), function(function), nest(nest), replay(replay), plan(plan), loop(loop),
        scope(nest.scopeOf(loop)), first(plan.sweeps.at(scope)) {}

  std::optional<SweepPlan> run() {
    for (const auto& [value, limit] : plan.tapes) {
      if (!llvm::is_contained(dimensionsOf(nest, value, limit), loop))
        continue;
      if (limit.depth != nest.depthOf(scope))
        return std::nullopt;
      refill.recorded.push_back(value);
      need(value);
    }

    while (!pending.empty())
      followDefinition(pending.pop_back_val());
    return isRepeatable ? std::optional(std::move(refill)) : std::nullopt;
  }

private:
  void need(ValueId value) {
    if (isRepeatedAtUse(session, function, value)) {
      for (const ValueId operand : definitionOf(function, value)->operands)
        need(operand);
      return;
    }
    const Scope own = nest.scopeOf(value);
    if (nest.isCounter(value) || nest.depthOf(own) < nest.depthOf(scope))
      return;

    const bool wasComputed = first.values.contains(value);
    if (own == scope && !isOverwritten(value)) {
      if (wasComputed)
        refill.kept.insert(value);
      return;
    }
    isRepeatable &= wasComputed;
    if (refill.values.insert(value).second)
      pending.push_back(value);
  }

  /// A variable that no longer holds what the loop found in it is made anew.
  bool isOverwritten(ValueId value) const {
    const llvm::ArrayRef<InstId> stores = replay.storesTo(value);
    return !stores.empty() && nest.positionOf(stores.back()) > nest.positionOf(loop);
  }

  bool precedesEnd(InstId store) const {
    for (InstId around = store; around; around = nest.parentOf(around))
      if (around == loop)
        return true;
    return nest.positionOf(store) < nest.positionOf(loop);
  }

  void followDefinition(ValueId value) {
    if (const InstId carrier = nest.carrierOf(value)) {
      const CountedLoop counted(function, carrier);
      const size_t index = llvm::find(counted.parameters, value) - counted.parameters.begin();
      execute(carrier);
      need(function.insts[carrier].operands[index]);
      need(counted.next[index]);
      return;
    }

    const InstId id = function.values[value].definition;
    const Inst& inst = function.insts[id];
    const size_t index = llvm::find(inst.results, value) - inst.results.begin();
    execute(id);
    if (inst.op == Op::Loop)
      return need(CountedLoop(function, id).next[index]);
    for (const InstId store : replay.storesTo(value))
      if (precedesEnd(store))
        execute(store);
    for (const BlockId block : inst.blocks)
      if (const Inst& last = function.insts[terminatorOf(function, block)]; last.op == Op::Exit)
        need(last.operands[index]);
  }

  void execute(InstId id) {
    if (id == scope || !refill.insts.insert(id).second)
      return;
    isRepeatable &= replay.canRepeat(id);
    execute(nest.parentOf(id));

    // The loop itself runs whole laps, so its test is not needed.
    const Inst& inst = function.insts[id];
    if (inst.op == Op::Loop && id != loop)
      need(CountedLoop(function, id).again);
    if (inst.op != Op::Loop)
      for (const ValueId operand : computedFrom(inst))
        need(operand);
  }

  Session& session;
  const Function& function;
  const Nest& nest;
  const Replay& replay;
  const Plan& plan;
  InstId loop;
  Scope scope;
  /// The sweep that ran the loop.
  const SweepPlan& first;

  SweepPlan refill;
  llvm::SmallVector<ValueId> pending;
  bool isRepeatable = true;
};

} // namespace

Refills planRefills(Session& session, const Function& function, const Nest& nest, const Replay& replay,
                    const Plan& plan) {
  Refills refills;
  if (session.options.outrun != Outrun::Replay)
    return refills;
  for (const Scope loop : llvm::make_first_range(plan.sweeps))
    if (loop && CountedLoop(function, loop).mayOutrun)
      refills[loop] = Slice(session, function, nest, replay, plan, loop).run();
  return refills;
}

} // namespace patois::autodiff
