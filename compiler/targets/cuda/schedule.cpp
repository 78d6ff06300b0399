#include "compiler/targets/cuda/schedule.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <deque>
#include <utility>

namespace patois::cuda {

using namespace flat;
using ir::Intrinsic;

namespace {

/// Each keeps its operands in registers until the check.
constexpr size_t mostChecked = 16;
/// How far the instructions that wait for a check may fall behind.
constexpr size_t mostDelayed = 48;

bool touchesMemory(const Inst& inst) { return inst.op == Op::Load || inst.op == Op::Store; }

bool isMovable(const Inst& inst) {
  if (inst.op != Op::Intrinsic)
    return touchesMemory(inst) || llvm::is_contained({Op::Offset, Op::Launch, Op::Shared, Op::Table}, inst.op);
  return ir::infoOf(inst.intrinsic).effect == ir::Effect::Elementwise || inst.intrinsic == Intrinsic::BitCast;
}

class Scheduler {
public:
  Scheduler(const Function& function, const Floats& floats) : function(function), floats(floats) {}

  std::vector<Step> run(llvm::ArrayRef<InstId> insts) {
    pairReciprocals(insts);
    // The block's last instruction is not movable, so nothing is left waiting.
    while (!remaining.empty()) {
      const InstId id = remaining.front();
      const Inst& inst = function.insts[id];
      const bool isFull = (checked.size() >= mostChecked && !paired.contains(id)) || delayed.size() >= mostDelayed;
      if (!checked.empty() && (isFull || !isMovable(inst))) {
        check();
        continue;
      }
      remaining.pop_front();
      place(id);
    }
    return std::move(steps);
  }

private:
  /// A reciprocal costs nothing beside a quotient with the same divisor, so it moves up to the first.
  void pairReciprocals(llvm::ArrayRef<InstId> insts) {
    llvm::DenseMap<ValueId, InstId> reciprocals;
    for (const InstId id : insts)
      if (const Inst& inst = function.insts[id]; floats.hasShortcut(inst) && floats.isReciprocal(inst))
        reciprocals.try_emplace(inst.operands[1], id);

    for (const InstId id : insts) {
      if (paired.contains(id))
        continue;
      remaining.push_back(id);
      const Inst& inst = function.insts[id];
      if (!floats.hasShortcut(inst) || inst.intrinsic != Intrinsic::Divide)
        continue;
      if (const InstId reciprocal = std::exchange(reciprocals[inst.operands[1]], {}); reciprocal && reciprocal != id) {
        paired.insert(reciprocal);
        remaining.push_back(reciprocal);
      }
    }
  }

  void place(InstId id) {
    const Inst& inst = function.insts[id];
    const bool waits = (delaysMemory && touchesMemory(inst)) ||
                       llvm::any_of(inst.operands, [&](ValueId operand) { return unchecked.contains(operand); });
    if (waits) {
      delayed.push_back(id);
      delaysMemory |= touchesMemory(inst);
    } else {
      steps.push_back({id});
      if (!floats.hasShortcut(inst))
        return;
      checked.push_back(id);
    }
    unchecked.insert(inst.results.begin(), inst.results.end());
  }

  void check() {
    steps.push_back({{}, std::exchange(checked, {})});
    remaining.insert(remaining.begin(), delayed.begin(), delayed.end());
    delayed.clear();
    unchecked.clear();
    delaysMemory = false;
  }

  const Function& function;
  const Floats& floats;
  std::deque<InstId> remaining;
  llvm::DenseSet<InstId> paired;
  std::vector<Step> steps;

  // Since the last check.
  llvm::SmallVector<InstId, 4> checked;
  std::vector<InstId> delayed;
  llvm::DenseSet<ValueId> unchecked;
  bool delaysMemory = false;
};

} // namespace

std::vector<Step> schedule(const Function& function, BlockId block, const Floats& floats) {
  return Scheduler(function, floats).run(function.blocks[block].insts);
}

} // namespace patois::cuda
