#include "compiler/autodiff/tradeoffs.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/costs.h"
#include "compiler/autodiff/min_cut.h"
#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {

using namespace ir;

namespace {

constexpr uint32_t longestUnrolled = 32;

/// The source's side of the cut is what the sweep has. A value is two nodes, one for needing it and one for computing
/// it; to cut between them is to read it from a tape.
class Cut {
public:
  Cut(Session& session, const Function& function, const Nest& nest, const Plan& plan, Scope loop)
      : session(session), function(function), nest(nest), loop(loop), sweep(plan.sweeps.at(loop)),
        outer(plan.sweeps.at(nest.scopeOf(loop))), inputs(session, function, loop), layout(session.module.types) {
    for (const auto& [from, to] : sweep.dependences)
      if (const auto [entry, isNew] = nodes.insert({to.key(), {to, nodeCount}}); isNew)
        nodeCount += 2;
  }

  std::vector<ValueId> run() {
    const CostModel& costs = session.options.costs;
    const uint64_t capacity = CountedLoop(function, loop).capacity;
    uint64_t before = 0;
    for (const auto& [key, node] : nodes)
      before += node.step.value && isTaped(node.step.value) ? bytesOf(node.step.value) * capacity : 0;

    // Bytes get dearer until the loop keeps within its allowance.
    constexpr uint64_t dearestWord = 1 << 20;
    for (uint64_t word = trafficOf(costs, 4, before); word < dearestWord; word += word / 2 + 1) {
      const FlowGraph graph = solve(word);
      std::vector<ValueId> kept;
      uint64_t after = 0;
      for (const auto& [key, node] : nodes) {
        const ValueId value = node.step.value;
        if (!value || !graph.isOnSourceSide(node.index) || (graph.isOnSourceSide(node.index + 1) && !isTaped(value)))
          continue;
        after += bytesOf(value) * capacity;
        if (!isTaped(value))
          kept.push_back(value);
      }
      if (after <= before + costs.spareBytes)
        return kept;
    }
    return {};
  }

private:
  struct Node {
    Step step;
    uint32_t index = 0;
  };

  bool isTaped(ValueId value) const { return !sweep.values.contains(value); }
  uint64_t bytesOf(ValueId value) { return layout.sizeOf(function.typeOf(value)); }

  bool isToBeRecomputed(const Inst& inst) const {
    return inst.op == Op::Call && session.module.functions[inst.callee].preference == CheckpointPreference::Recompute;
  }

  /// Only what the sweep outside computes anyway comes at the price of its bytes.
  bool canKeep(ValueId value) const {
    const InstId id = function.values[value].definition;
    if (!id || nest.scopeOf(id) != loop || inputs.isFree(value) ||
        session.module.types[function.typeOf(value)].kind == TypeKind::Pointer)
      return false;
    const Inst& inst = function.insts[id];
    const bool isBranch = inst.op != Op::Loop && isControl(inst.op);
    return !isToBeRecomputed(inst) && (isBranch ? outer.values.contains(value) : outer.insts.contains(id));
  }

  uint64_t workOfStep(InstId id) const {
    const Inst& inst = function.insts[id];
    if (isToBeRecomputed(inst) || (!inst.results.empty() && inputs.isFree(inst.results[0])))
      return 0;
    uint64_t work = isControl(inst.op) ? 1 : workOf(session, function, inst);
    constexpr uint64_t most = uint64_t{1} << 30;
    for (Scope scope = inst.op == Op::Loop ? id : nest.scopeOf(id); scope != loop; scope = nest.scopeOf(scope))
      work = std::min(work * iterationsOf(function.insts[scope]), most);
    return work;
  }

  FlowGraph solve(uint64_t word) {
    // In sixteenths, so that of two plans that cost the same the one with fewer tapes wins.
    constexpr uint64_t scale = 16;
    FlowGraph graph(nodeCount);
    for (const auto& [key, node] : nodes) {
      const auto [value, inst] = node.step;
      const uint64_t traffic = value ? scale * word * llvm::divideCeil(bytesOf(value), 4) + 1 : 0;
      // What the counter and invariants give often folds once the callers are known.
      const uint64_t factor = value && !inputs.isFromState(value) ? 2 : 1;
      graph.connect(node.index, node.index + 1,
                    value && !isTaped(value) && canKeep(value) ? factor * traffic : FlowGraph::unbounded);
      if (inst || isTaped(value))
        graph.connect(node.index + 1, FlowGraph::sink, inst ? scale * workOfStep(inst) : traffic);
    }
    for (const auto& [from, to] : sweep.dependences)
      graph.connect(from.value || from.inst ? nodes.lookup(from.key()).index + 1 : FlowGraph::source,
                    nodes.lookup(to.key()).index, FlowGraph::unbounded);
    graph.cut();
    return graph;
  }

  Session& session;
  const Function& function;
  const Nest& nest;
  Scope loop;
  const SweepPlan& sweep;
  const SweepPlan& outer;
  LoopInputs inputs;
  layout::Layout layout;
  llvm::MapVector<uint64_t, Node> nodes;
  uint32_t nodeCount = 2;
};

} // namespace

std::vector<ValueId> cheaperToKeep(Session& session, const Function& function, const Nest& nest, const Plan& plan,
                                   Scope loop) {
  if (CountedLoop(function, loop).capacity == 0)
    return {};
  return Cut(session, function, nest, plan, loop).run();
}

bool isWorthUnrolling(Session& session, const Function& function, const Nest& nest, const Plan& plan, Scope loop) {
  const CostModel& costs = session.options.costs;
  const CountedLoop counted(function, loop);
  if (costs.mostUnrolledWork == 0 || counted.capacity == 0 || counted.capacity > longestUnrolled)
    return false;
  const LoopInputs inputs(session, function, loop);
  layout::Layout layout(session.module.types);
  uint64_t work = 0;
  uint64_t folded = 0;
  uint64_t tapeBytes = 0;
  bool isInnermost = true;
  bool addsToMemory = false;
  const auto addTapes = [&](llvm::ArrayRef<ValueId> values) {
    for (const ValueId value : values)
      if (const auto* tape = plan.tapes.find(value); tape != plan.tapes.end())
        tapeBytes += tape->second.depth + 1 == nest.depthOf(loop)
                         ? counted.capacity * layout.sizeOf(function.typeOf(value))
                         : costs.registerBytes + 1;
  };
  addTapes(counted.parameters);
  forEachInst(function, function.insts[loop].blocks[0], [&](InstId id) {
    const Inst& inst = function.insts[id];
    const bool folds = !inst.results.empty() && inputs.isFromCounter(inst.results[0]);
    (folds ? folded : work) += isControl(inst.op) ? 1 : workOf(session, function, inst);
    isInnermost &= inst.op != Op::Loop;
    // A target spends a hundred instructions on each sum.
    addsToMemory |= inst.op == Op::Call && session.hiddenFlowOf(inst.callee, Mode::Backward) == HiddenFlow::Sink;
    addTapes(inst.results);
  });
  constexpr uint64_t ownCounting = 4;
  const bool gains = 2 * folded >= work + 2 * ownCounting || (tapeBytes != 0 && tapeBytes <= costs.registerBytes);
  return isInnermost && !addsToMemory && gains && work * counted.capacity <= costs.mostUnrolledWork;
}

} // namespace patois::autodiff
