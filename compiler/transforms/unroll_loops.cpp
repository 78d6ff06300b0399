// A loop becomes a region that holds one copy of its body for each iteration; folding then removes the tests.
#include "analysis/ir/clone.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/loops.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {
using namespace ir;
namespace {

/// In instructions. A longer loop stays a loop, which means the same.
constexpr uint64_t largestUnrolled = 200'000;

void unroll(TypeTable& types, Function& function, InstId id, uint64_t entries) {
  Inst& loop = function.insts[id];
  const BlockId body = loop.blocks[0];
  Builder builder(types, function, function.blocks.add({}));
  builder.place = loop.place;
  llvm::SmallVector<ValueId> carried(loop.operands.begin(), loop.operands.end());
  for (uint64_t i = 0; i < entries; ++i) {
    Cloner cloner(function, function);
    cloner.peeledLoop = id;
    cloner.nextTarget = builder.control(Op::Region, {}, 1);
    for (auto [parameter, value] : llvm::zip(function.blocks[body].parameters, carried)) {
      cloner.values[parameter] = value;
      value = builder.addResult(cloner.nextTarget, function.typeOf(parameter));
    }
    cloner.cloneInsts(body, function.insts[cloner.nextTarget].blocks[0]);
  }
  builder.append({.op = Op::Unreachable});
  loop = {.op = Op::Region, .results = loop.results, .blocks = {builder.block}, .place = loop.place};
}

bool unrollWithin(TypeTable& types, Function& function, BlockId block) {
  bool changed = false;
  for (const InstId id : function.blocks[block].insts) {
    const Inst& inst = function.insts[id];
    const auto passes =
        inst.op == Op::Loop && (inst.flags & ForceUnroll) ? passesOf(types, function, id) : std::nullopt;
    if (passes && *passes * countInsts(function, inst.blocks[0]) <= largestUnrolled) {
      unroll(types, function, id, *passes + 1);
      changed = true;
      continue;
    }
    for (const BlockId nested : inst.blocks)
      changed |= unrollWithin(types, function, nested);
  }
  return changed;
}

} // namespace

bool unrollLoops(const Context& context, Function& function) {
  return unrollWithin(context.module.types, function, function.body);
}

} // namespace patois::transforms
