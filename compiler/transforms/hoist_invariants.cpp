// Moves what a loop computes alike in every iteration to before the loop.
#include "analysis/ir/walk.h"
#include "compiler/transforms/hoist_branches.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

class Hoister {
public:
  Hoister(const Context& context, Function& function, Speculation speculation)
      : types(context.module.types), function(function), speculates(speculation == Speculation::Allowed),
        depths(function.values.size()) {}

  void run() { block(function.body); }

private:
  struct Loop {
    /// The block that holds it, which is being written and does not have it yet.
    BlockId outer;
    /// Whether each entry into the loop may not reach the instruction at hand.
    bool maySkip = false;
  };

  /// How many loops must stay around it.
  size_t leastDepthOf(const Inst& inst) const {
    if (!isMovable(types, function, inst))
      return loops.size();
    size_t needed = 0;
    for (const ValueId operand : inst.operands)
      needed = std::max(needed, depths[operand.index]);
    size_t depth = loops.size();
    while (depth > needed && (speculates || !loops[depth - 1].maySkip))
      --depth;
    return depth;
  }

  /// Whether it may jump out of the block, or stop.
  bool block(BlockId id) {
    for (const ValueId parameter : function.blocks[id].parameters)
      depths[parameter.index] = loops.size();

    bool jumps = false;
    for (const InstId each : std::exchange(function.blocks[id].insts, {})) {
      const Inst& inst = function.insts[each];
      const size_t depth = leastDepthOf(inst);
      for (const ValueId result : inst.results)
        depths[result.index] = depth;
      if (inst.op == Op::Loop)
        loops.push_back({id});
      const bool escapes = nested(each);
      if (inst.op == Op::Loop)
        loops.pop_back();

      jumps |= escapes;
      if (escapes && !loops.empty())
        loops.back().maySkip = true;
      function.blocks[depth < loops.size() ? loops[depth].outer : id].insts.push_back(each);
    }
    return jumps;
  }

  /// Whether it may go on elsewhere than after itself.
  bool nested(InstId id) {
    const Inst& inst = function.insts[id];
    const bool isBranch = inst.op == Op::If || inst.op == Op::Switch;
    const bool couldSkip = isBranch && !loops.empty() && std::exchange(loops.back().maySkip, true);

    bool escapes = false;
    for (const BlockId inner : inst.blocks) {
      escapes |= block(inner);
      escapes |= function.insts[terminatorOf(function, inner)].target != id;
    }
    if (isBranch && !loops.empty())
      loops.back().maySkip = couldSkip;
    return escapes;
  }

  const TypeTable& types;
  Function& function;
  bool speculates;
  /// By value: the loops around its definition.
  std::vector<size_t> depths;
  std::vector<Loop> loops;
};

} // namespace

void hoistInvariants(const Context& context, Function& function, Speculation speculation) {
  Hoister(context, function, speculation).run();
}

} // namespace patois::transforms
