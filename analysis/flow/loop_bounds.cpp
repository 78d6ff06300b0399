// Finds the loops of a differentiable function whose number of iterations nothing limits.
#include "analysis/flow/checks.h"
#include "analysis/ir/walk.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::flow {
using ir::Inst;
using ir::Op;
namespace {

constexpr Message<> unboundedLoop{
    30510, "a loop in a differentiable function needs a bound on its iterations, and none follows from this one's "
           "condition; add [MaxIters(N)] or [ForceUnroll]"};

bool readsAny(const ir::Function& function, ir::ValueId value, const llvm::DenseSet<ir::ValueId>& variables) {
  const Inst* inst = ir::definitionOf(function, value);
  if (inst && inst->op == Op::Load)
    return variables.contains(inst->operands[0]);
  return inst && inst->op == Op::Intrinsic &&
         llvm::any_of(inst->operands, [&](ir::ValueId operand) { return readsAny(function, operand, variables); });
}

/// Whether each iteration changes a variable and tests it, all by constants, so that specialisation can count them.
bool isCounted(const ir::Function& function, ir::InstId loop, const llvm::BitVector& unknown) {
  const auto& insts = function.blocks[function.insts[loop].blocks[0]].insts;
  llvm::DenseSet<ir::ValueId> stepped;
  for (const ir::InstId id : insts)
    if (function.insts[id].op == Op::Store)
      stepped.insert(function.insts[id].operands[0]);
  return llvm::any_of(insts, [&](ir::InstId id) {
    const Inst& inst = function.insts[id];
    const auto leaves = [&](ir::BlockId block) {
      return function.insts[ir::terminatorOf(function, block)].target == loop;
    };
    return inst.op == Op::If && llvm::any_of(inst.blocks, leaves) && !unknown[inst.operands[0].index] &&
           readsAny(function, inst.operands[0], stepped);
  });
}

} // namespace

void checkLoopBounds(const Subject& subject, const Graph& graph, Diagnostics& diagnostics) {
  const ir::Function& function = subject.function;
  const llvm::BitVector unknown = graph.after(graph.unknown, Link::Data);
  ir::forEachInst(function, function.body, [&](ir::InstId id) {
    const Inst& next = function.insts[id];
    if (next.op != Op::Next)
      return;
    const Inst& loop = function.insts[next.target];
    if (!loop.term && !(loop.flags & ir::ForceUnroll) && !isCounted(function, next.target, unknown))
      report(diagnostics, loop.place, unboundedLoop);
  });
}

} // namespace patois::flow
