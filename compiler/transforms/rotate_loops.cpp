// `while (c) body` becomes `if (c) do body while (c)`, so that each entry into the loop's block is a whole iteration.
#include "analysis/ir/clone.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/loops.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

/// The test is copied twice, so a long one stays where it is.
constexpr size_t longestTest = 24;

bool canRotate(const Context& context, const Function& function, const Inst& loop, const LoopTest& test) {
  const Inst& branch = function.insts[test.branch];
  const Inst& staying = function.insts[function.blocks[branch.blocks[1 - test.leaving]].insts[0]];
  if (test.position > longestTest || !branch.results.empty() || staying.op != Op::Exit || staying.target != test.branch)
    return false;
  return llvm::all_of(llvm::ArrayRef(function.blocks[loop.blocks[0]].insts).take_front(test.position), [&](InstId id) {
    return context.effects.isPure(function, function.insts[id]) && !context.isPinned(function.insts[id]);
  });
}

void rotate(TypeTable& types, Function& function, InstId id, const LoopTest& test) {
  const BlockId body = function.insts[id].blocks[0];
  std::vector<InstId>& insts = function.blocks[body].insts;
  const std::vector<InstId> header(insts.begin(), insts.begin() + static_cast<ptrdiff_t>(test.position) + 1);
  insts.erase(llvm::find(insts, test.branch));

  // The instruction becomes the region around the first test and the loop, so exits from either still reach it.
  Inst& region = function.insts[id];
  Inst loop = region;
  loop.results.clear();
  loop.flags |= TestsLast;
  const auto nexts = jumpsTo(function, id, Op::Next);
  const auto exits = jumpsTo(function, id, Op::Exit);
  Builder builder(types, function, function.blocks.add({}));
  builder.place = region.place;
  region = {.op = Op::Region, .results = region.results, .blocks = {builder.block}, .place = region.place};

  const auto copyTest = [&](llvm::ArrayRef<ValueId> carried, BlockId into, InstId leaves) {
    Cloner cloner(function, function);
    cloner.targets[id] = leaves;
    for (const auto [parameter, value] : llvm::zip(function.blocks[body].parameters, carried))
      cloner.values[parameter] = value;
    for (const InstId inst : header)
      cloner.clone(inst, into);
  };
  copyTest(loop.operands, builder.block, id);
  const InstId rotated = builder.append(std::move(loop));
  for (const ValueId result : region.results) {
    Value copy = function.values[result];
    copy.definition = rotated;
    function.insts[rotated].results.push_back(function.values.add(copy));
  }
  builder.exit(id, function.insts[rotated].results);

  for (const InstId exit : exits)
    function.insts[exit].target = rotated;
  forEachBlock(function, body, [&](BlockId block) {
    const InstId next = terminatorOf(function, block);
    if (!llvm::is_contained(nexts, next))
      return;
    function.blocks[block].insts.pop_back();
    copyTest(function.insts[next].operands, block, rotated);
    function.insts[next].target = rotated;
    function.blocks[block].insts.push_back(next);
  });
}

} // namespace

void rotateLoops(const Context& context, Function& function) {
  std::vector<InstId> loops;
  forEachInst(function, function.body, [&](InstId id) {
    if (function.insts[id].op == Op::Loop && !(function.insts[id].flags & TestsLast))
      loops.push_back(id);
  });
  for (const InstId id : loops)
    if (const auto test = testOf(function, id); test && canRotate(context, function, function.insts[id], *test))
      rotate(context.module.types, function, id, *test);
}

} // namespace patois::transforms
