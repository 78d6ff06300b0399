#include "compiler/transforms/passes.h"

#include "analysis/ir/clone.h"
#include "analysis/ir/marks.h"
#include "analysis/ir/validate.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/join_branches.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::transforms {
using namespace ir;
namespace {

/// In instructions. A larger function is inlined only where it is called once, or on request.
constexpr size_t largestInlined = 120;
/// Code generators take more than linear time on one function.
constexpr size_t largestInlinedOnce = 6000;
/// In instructions, for a whole module: what unrolling that nobody asked for may add to the time to compile.
constexpr uint64_t unrollingBudget = 40'000;
/// Each round is linear, and what later ones would find is little.
constexpr unsigned mostRounds = 4;

void forEachCallee(const Function& function, llvm::function_ref<void(FunctionId)> visit) {
  if (function.body)
    forEachInst(function, function.body, [&](InstId id) {
      if (function.insts[id].op == Op::Call)
        visit(function.insts[id].callee);
    });
}

void addReachable(const Module& module, FunctionId id, llvm::DenseSet<FunctionId>& seen,
                  std::vector<FunctionId>& order) {
  if (!seen.insert(id).second)
    return;
  forEachCallee(module.functions[id], [&](FunctionId callee) { addReachable(module, callee, seen, order); });
  order.push_back(id);
}

} // namespace

void cleanUp(const Context& context, Function& function) {
  for (unsigned round = 0; round < mostRounds; ++round) {
    if (round == 0 || !context.guards)
      splitVariables(context, function);
    bool changed = promoteVariables(context, function);
    if (changed || round == 0)
      splitCarriedStructs(context, function);
    changed |= simplify(context, function);
    narrowLoads(context, function);
    removeDeadCode(context, function);
    if (!changed && round > 0)
      break;
  }
  assertValid(context.module, function, "cleaning up");
  function = compactCopy(function);
}

std::vector<FunctionId> reachableFunctions(const Module& module) {
  llvm::DenseSet<FunctionId> seen;
  std::vector<FunctionId> order;
  for (const EntryPoint& entry : module.entryPoints)
    addReachable(module, entry.function, seen, order);
  return order;
}

std::vector<FunctionId> reachableFrom(const Module& module, FunctionId root) {
  llvm::DenseSet<FunctionId> seen;
  std::vector<FunctionId> order;
  addReachable(module, root, seen, order);
  return order;
}

void optimizeValues(Module& module, llvm::function_ref<Inlining(const Function&)> choose) {
  Effects effects(module);
  const Context context{module, effects};
  const std::vector<FunctionId> order = reachableFunctions(module);
  llvm::DenseMap<FunctionId, unsigned> callCounts;
  for (const FunctionId id : order)
    forEachCallee(module.functions[id], [&](FunctionId callee) { ++callCounts[callee]; });

  uint64_t budget = unrollingBudget;
  llvm::DenseSet<FunctionId> finished;
  for (const FunctionId id : order) {
    Function& function = module.functions[id];
    if (!function.body)
      continue;
    assertValid(module, function, "specialisation");
    inlineCalls(function, [&](const Inst& call) {
      const Function& callee = module.functions[call.callee];
      const bool isWorthIt =
          (callCounts[call.callee] == 1 && function.insts.size() + callee.insts.size() <= largestInlinedOnce) ||
          callee.insts.size() <= largestInlined;
      const Inlining choice = callee.forceInline || (call.flags & Precise) ? Inlining::Always : choose(callee);
      const bool inlines = choice == Inlining::Always || (choice == Inlining::IfWorthIt && isWorthIt);
      return inlines && finished.contains(call.callee) ? &callee : nullptr;
    });
    cleanUp(context, function);
    while (unrollLoops(context, function) || unrollArrayLoops(context, function, budget))
      cleanUp(context, function);
    finished.insert(id);
  }
}

void optimize(Module& module) {
  optimizeValues(module, [](const Function&) { return Inlining::IfWorthIt; });
  Effects effects(module);
  const Context context{module, effects};
  for (const FunctionId id : reachableFunctions(module))
    if (Function& function = module.functions[id]; function.body) {
      // The sanitizer names the statement that makes a NaN.
      if (!hasMarks(function)) {
        hoistInvariants(context, function, Speculation::Allowed);
        joinBranches(function);
        simplify(context, function);
        removeDeadCode(context, function);
      }
      spillIndexedArrays(context, function);
      assertValid(module, function, "spilling arrays");
    }
}

} // namespace patois::transforms
