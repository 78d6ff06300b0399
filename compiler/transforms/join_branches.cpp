#include "compiler/transforms/join_branches.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/loops.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

bool canJoin(const Function& function, InstId firstId, const Inst& second) {
  const Inst& first = function.insts[firstId];
  if ((first.op != Op::If && first.op != Op::Switch) || first.op != second.op || first.operands != second.operands ||
      first.immediates != second.immediates || ((first.flags | second.flags) & Static) != 0)
    return false;
  const auto endsInExit = [&](BlockId arm) { return function.insts[terminatorOf(function, arm)].target == firstId; };
  return llvm::all_of(first.blocks, endsInExit) && jumpsTo(function, firstId, Op::Exit).size() == first.blocks.size();
}

/// The second takes the first's arms before its own, and its results after its own.
void join(Function& function, const Inst& first, InstId secondId) {
  Inst& second = function.insts[secondId];
  for (const auto [earlier, arm] : llvm::zip(first.blocks, second.blocks)) {
    const auto& given = function.insts[terminatorOf(function, earlier)].operands;
    llvm::DenseMap<ValueId, ValueId> values;
    for (const auto [result, value] : llvm::zip(first.results, given))
      values[result] = value;

    forEachInst(function, arm, [&](InstId id) {
      Inst& inst = function.insts[id];
      for (ValueId& operand : inst.operands)
        operand = values.contains(operand) ? values[operand] : operand;
      if (inst.target == secondId)
        inst.operands.append(given);
    });
    const std::vector<InstId>& before = function.blocks[earlier].insts;
    std::vector<InstId>& insts = function.blocks[arm].insts;
    insts.insert(insts.begin(), before.begin(), before.end() - 1);
  }

  for (const ValueId result : first.results)
    function.values[second.results.emplace_back(result)].definition = secondId;
}

} // namespace

void joinBranches(Function& function) {
  forEachBlock(function, function.body, [&](BlockId block) {
    std::vector<InstId>& kept = function.blocks[block].insts;
    // No more than two at a time, so that a long row of them takes linear time.
    bool isJoined = false;
    for (const InstId id : std::exchange(kept, {})) {
      isJoined = !isJoined && !kept.empty() && canJoin(function, kept.back(), function.insts[id]);
      if (isJoined) {
        join(function, function.insts[kept.back()], id);
        kept.pop_back();
      }
      kept.push_back(id);
    }
  });
}

} // namespace patois::transforms
