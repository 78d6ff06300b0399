#include "compiler/autodiff/plan.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/marks.h"
#include "compiler/autodiff/prepare.h"
#include "compiler/autodiff/reversible.h"
#include "compiler/autodiff/tradeoffs.h"
#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

namespace patois::autodiff {
using namespace ir;
namespace {

/// Each round moves a tape one instruction further from the value that first needed it.
constexpr unsigned narrowingRounds = 4;

/// Follows what the pullback reads back to what must be computed or kept.
class Demand {
public:
  Demand(Session& session, const Function& function, const Activity& activity, const Nest& nest, const Replay& replay)
      : session(session), function(function), activity(activity), nest(nest), replay(replay) {}

  Plan run() {
    plan.sweeps[{}];
    forEachInst(function, function.body, [&](InstId id) {
      if (replay.hasEffect(id))
        execute(id, {});
      if (nest.isReversed(id))
        addReads(id);
      else if (isReversedMark(function.insts[id]) && (!nest.parentOf(id) || nest.isReversed(nest.parentOf(id))))
        llvm::for_each(function.insts[id].operands, [&](ValueId shown) { keep(shown); });
    });
    while (!pending.empty()) {
      const auto [value, sweep] = pending.pop_back_val();
      asker = {{.value = value}, sweep};
      followDefinition(value, sweep);
    }
    return std::move(plan);
  }

private:
  /// What the instruction's pullback reads.
  void addReads(InstId id) {
    const Inst& inst = function.insts[id];
    switch (inst.op) {
    case Op::ExtractAt:
    case Op::InsertAt: keep(inst.operands[1]); break;
    case Op::Load:
    case Op::Store:
      for (const Inst* address = definitionOf(function, inst.operands[0]); address->op != Op::Variable;
           address = definitionOf(function, address->operands[0]))
        if (address->op == Op::ElementAddress)
          keep(address->operands[1]);
      break;
    case Op::Intrinsic: addPartialReads(inst); break;
    case Op::Call:
    case Op::If:
    case Op::Switch:
      for (const ValueId operand : inst.operands)
        keep(operand);
      break;
    case Op::Loop:
      plan.sweeps[id];
      if (CountedLoop(function, id).exactCount == 0)
        keep(inst.results[0]);
      break;
    default: break;
    }
  }

  void addPartialReads(const Inst& inst) {
    if (inst.intrinsic == Intrinsic::Select)
      keep(inst.operands[0]);
    if (infoOf(inst.intrinsic).derivative != Derivative::Partials)
      return;
    for (size_t i = 0; i < inst.operands.size(); ++i) {
      if (!activity.isActive(inst.operands[i]))
        continue;
      const auto reads = readByPartial(session, session.partialOf(inst.intrinsic, i, function.typeOf(inst.results[0])));
      for (size_t k = 0; k < reads.size() && k <= inst.operands.size(); ++k)
        if (reads[k])
          keep(k < inst.operands.size() ? inst.operands[k] : inst.results[0]);
    }
  }

  /// The value is read after the sweep of its scope.
  void keep(ValueId value) {
    if (isRepeatedAtUse(session, function, value)) {
      for (const ValueId operand : definitionOf(function, value)->operands)
        keep(operand);
      return;
    }
    const Scope scope = nest.scopeOf(value);
    if (provide(value, scope))
      plan.sweeps[scope].kept.insert(value);
  }

  /// The sweep reads the value.
  void need(ValueId value, Scope sweep) {
    if (isRepeatedAtUse(session, function, value)) {
      for (const ValueId operand : definitionOf(function, value)->operands)
        need(operand, sweep);
    } else if (nest.depthOf(nest.scopeOf(value)) < nest.depthOf(sweep)) {
      keep(value);
    } else {
      provide(value, sweep);
    }
  }

  /// For a value in the sweep's scope or in a loop there. True when the sweep computes it.
  bool provide(ValueId value, Scope sweep) {
    if (nest.isCounter(value))
      return false;
    const Limit limit = replay.limitOf(value);
    const bool computes = limit.depth >= nest.depthOf(sweep);
    depend({.value = value}, sweep);
    if (!computes) {
      plan.readers[value].insert(reader);
      sweep = nest.enclosing(sweep, limit.depth);
      depend({.value = value}, sweep);
      if (plan.tapes.insert({value, limit}).second)
        plan.sweeps[sweep].recorded.push_back(value);
    }
    if (plan.sweeps[sweep].values.insert(value).second)
      pending.emplace_back(value, sweep);
    return computes;
  }

  void followDefinition(ValueId value, Scope sweep) {
    if (const InstId loop = nest.carrierOf(value)) {
      const CountedLoop counted(function, loop);
      const size_t index = llvm::find(counted.parameters, value) - counted.parameters.begin();
      execute(loop, sweep);
      need(function.insts[loop].operands[index], sweep);
      need(counted.next[index], sweep);
      return;
    }
    const InstId id = function.values[value].definition;
    if (!id)
      return;
    const Inst& inst = function.insts[id];
    const size_t index = llvm::find(inst.results, value) - inst.results.begin();
    execute(id, sweep);
    if (inst.op == Op::Variable) {
      for (const InstId store : replay.storesTo(value))
        execute(store, sweep);
    } else if (inst.op == Op::Loop) {
      need(CountedLoop(function, id).next[index], sweep);
    } else {
      for (const BlockId block : inst.blocks)
        if (const Inst& last = function.insts[terminatorOf(function, block)]; last.op == Op::Exit)
          need(last.operands[index], sweep);
    }
  }

  void execute(InstId id, Scope sweep) {
    if (id == sweep)
      return;
    depend({.inst = id}, sweep);
    if (!plan.sweeps[sweep].insts.insert(id).second)
      return;
    const llvm::SaveAndRestore reading(reader, id);
    const llvm::SaveAndRestore asking(asker, {{.inst = id}, sweep});
    if (function.insts[id].op == Op::Loop)
      need(CountedLoop(function, id).again, sweep);
    else
      for (const ValueId operand : computedFrom(function.insts[id]))
        need(operand, sweep);
    execute(nest.parentOf(id), sweep);
  }

  void depend(Step step, Scope sweep) {
    if (sweep)
      plan.sweeps[sweep].dependences.emplace_back(asker.second == sweep ? asker.first : Step(), step);
  }

  Session& session;
  const Function& function;
  const Activity& activity;
  const Nest& nest;
  const Replay& replay;
  Plan plan;
  /// The instruction whose operands are being asked for.
  InstId reader;
  /// The step that is being followed, and its sweep.
  std::pair<Step, Scope> asker;
  llvm::SmallVector<std::pair<ValueId, Scope>> pending;
};

uint64_t tapeBytes(layout::Layout& layout, const Function& function, const Nest& nest, const Plan& plan) {
  uint64_t total = 0;
  for (const auto& [value, limit] : plan.tapes) {
    uint64_t bytes = layout.sizeOf(function.typeOf(value));
    for (const InstId loop : dimensionsOf(nest, value, limit))
      bytes *= CountedLoop(function, loop).capacity;
    total += bytes;
  }
  return total;
}

/// Where all that replays make of a taped value is smaller than it (a field, a comparison), that goes on the tape.
bool keepSmallerResults(Session& session, layout::Layout& layout, const Function& function, const Nest& nest,
                        const Plan& plan, Replay& replay) {
  bool changed = false;
  for (const auto& [value, limit] : plan.tapes) {
    const auto readers = plan.readers.lookup(value);
    const auto canStandIn = [&, scope = nest.scopeOf(value)](InstId id) {
      return id && nest.scopeOf(id) == scope && function.insts[id].results.size() == 1 &&
             session.effects.isPure(function, function.insts[id]) &&
             !isRepeatedAtUse(session, function, function.insts[id].results[0]);
    };
    if (!llvm::all_of(readers, canStandIn))
      continue;
    uint64_t bytes = 0;
    for (const InstId reader : readers)
      bytes += layout.sizeOf(function.typeOf(function.insts[reader].results[0]));
    if (bytes >= layout.sizeOf(function.typeOf(value)))
      continue;
    for (const InstId reader : readers)
      replay.preferKeeping(function.insts[reader].results[0], limit);
    changed = true;
  }
  return changed;
}

} // namespace

llvm::ArrayRef<ValueId> computedFrom(const Inst& inst) {
  const bool hasTangent =
      inst.op == Op::Intrinsic && (inst.intrinsic == Intrinsic::TangentOf || inst.intrinsic == Intrinsic::WithTangent);
  return llvm::ArrayRef(inst.operands).drop_back(hasTangent ? 1 : 0);
}

bool isRepeatedAtUse(Session& session, const Function& function, ValueId value) {
  const Inst* inst = definitionOf(function, value);
  if (!inst)
    return false;
  switch (inst->op) {
  case Op::Constant:
  case Op::Zero:
  case Op::Undefined:
  case Op::Splat:
  case Op::GlobalAddress:
  case Op::FieldAddress:
  case Op::ElementAddress: return true;
  case Op::Intrinsic:
    return inst->intrinsic == Intrinsic::Detach || inst->intrinsic == Intrinsic::BufferElement ||
           inst->intrinsic == Intrinsic::BlockContents;
  // A parameter of the kernel is as near as any tape.
  case Op::Load:
    return session.effects.isPure(function, *inst) &&
           definedBy(function, rootOf(function, inst->operands[0]), Op::GlobalAddress);
  default: return false;
  }
}

llvm::SmallVector<bool, 4> readByPartial(Session& session, FunctionId partial) {
  const Function* body = partial ? prepared(session, partial, Mode::Backward) : nullptr;
  if (!body)
    return {};
  const auto& parameters = body->blocks[body->body].parameters;
  llvm::SmallVector<bool, 4> reads(parameters.size());
  forEachInst(*body, body->body, [&](InstId id) {
    for (size_t i = 0; i < parameters.size(); ++i)
      reads[i] |= llvm::is_contained(body->insts[id].operands, parameters[i]);
  });
  return reads;
}

Plan makePlan(Session& session, const Function& function, const Activity& activity, const Nest& nest, Replay& replay) {
  const auto follow = [&] { return Demand(session, function, activity, nest, replay).run(); };
  Plan plan = follow();
  if (session.options.policy != Policy::Balanced)
    return plan;
  // From the outside in, since what a loop can keep cheaply depends on what the sweep around it computes.
  std::map<unsigned, std::vector<Scope>> loopsByDepth;
  for (const Scope loop : llvm::make_first_range(plan.sweeps))
    if (loop)
      loopsByDepth[nest.depthOf(loop)].push_back(loop);
  for (const auto& [depth, loops] : loopsByDepth) {
    bool changed = false;
    for (const Scope loop : loops)
      for (const ValueId value : cheaperToKeep(session, function, nest, plan, loop)) {
        replay.preferKeeping(value, {depth - 1, Cause::Cheaper});
        changed = true;
      }
    if (changed)
      plan = follow();
  }
  layout::Layout layout(session.module.types);
  for (unsigned round = 0; round < narrowingRounds && keepSmallerResults(session, layout, function, nest, plan, replay);
       ++round) {
    Plan narrower = follow();
    if (tapeBytes(layout, function, nest, narrower) >= tapeBytes(layout, function, nest, plan))
      break;
    plan = std::move(narrower);
  }
  for (const Scope loop : llvm::make_first_range(plan.sweeps))
    if (loop && isWorthUnrolling(session, function, nest, plan, loop))
      plan.unrolled.insert(loop);
  return plan;
}

llvm::SmallVector<InstId, 2> dimensionsOf(const Nest& nest, ValueId value, Limit limit) {
  llvm::SmallVector<InstId, 2> loops;
  for (Scope scope = nest.scopeOf(value); nest.depthOf(scope) > limit.depth; scope = nest.scopeOf(scope))
    loops.push_back(scope);
  std::reverse(loops.begin(), loops.end());
  return loops;
}

} // namespace patois::autodiff
