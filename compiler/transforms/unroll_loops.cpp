// A loop becomes a region that holds one copy of its body for each iteration; folding then removes the tests.
#include "analysis/ir/clone.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/loops.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {
using namespace ir;
namespace {

/// The instructions of one function. A loop that would take it past this stays a loop, which means the same.
constexpr uint64_t largestUnrolled = 50'000;
/// Without `[ForceUnroll]`: the most iterations, and the most instructions before folding.
constexpr uint64_t longestUnrolledUnasked = 16;
constexpr uint64_t largestUnrolledUnasked = 8'000;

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

/// Unrolls the outermost loops that `wanted` accepts, given the number of entries into their bodies.
bool unrollWithin(TypeTable& types, Function& function, BlockId block,
                  llvm::function_ref<bool(const Inst&, uint64_t)> wanted) {
  bool changed = false;
  for (const InstId id : function.blocks[block].insts) {
    const Inst& inst = function.insts[id];
    auto passes = inst.op == Op::Loop ? passesOf(types, function, id) : std::nullopt;
    if (!passes && inst.op == Op::Loop && (inst.flags & Capped))
      passes = inst.immediates[0];
    if (passes && wanted(inst, *passes + 1)) {
      unroll(types, function, id, *passes + 1);
      changed = true;
      continue;
    }
    for (const BlockId nested : inst.blocks)
      changed |= unrollWithin(types, function, nested, wanted);
  }
  return changed;
}

/// The short local arrays whose indices would all be constants once short loops are unrolled.
class FreeableArrays {
public:
  FreeableArrays(const TypeTable& types, const Function& function) : types(types), function(function) {
    forEachInst(function, function.body, [&](InstId id) {
      const Inst& inst = function.insts[id];
      if (inst.op == Op::Loop)
        addCounters(id);
      else if (inst.op == Op::Intrinsic && llvm::all_of(inst.operands, [&](ValueId value) { return isKnown(value); }))
        known.insert(inst.results.begin(), inst.results.end());
      else if (const ValueId array = indexedBy(inst); array && !isKnown(inst.operands[1]))
        stuck.insert(array);
    });
  }

  bool isIndexedIn(BlockId block) const {
    bool found = false;
    forEachInst(function, block, [&](InstId id) {
      const ValueId array = indexedBy(function.insts[id]);
      found |= array && !stuck.contains(array);
    });
    return found;
  }

private:
  bool isKnown(ValueId value) const { return known.contains(value) || constantOf(function, value); }

  void addCounters(InstId id) {
    const Inst& loop = function.insts[id];
    if (const auto passes = passesOf(types, function, id); !passes || *passes > longestUnrolledUnasked)
      return;
    for (const auto [parameter, start, step] :
         llvm::zip(function.blocks[loop.blocks[0]].parameters, loop.operands, stepsOf(types, function, id)))
      if (step && isKnown(start))
        known.insert(parameter);
  }

  /// The variable or value that the instruction indexes at run time, if that is a short array.
  ValueId indexedBy(const Inst& inst) const {
    if ((inst.op != Op::ElementAddress && inst.op != Op::ExtractAt) || constantOf(function, inst.operands[1]))
      return {};
    const ValueId root = rootOf(function, inst.operands[0]);
    const Type& operand = types[function.typeOf(inst.operands[0])];
    const Type& whole = inst.op == Op::ExtractAt ? operand : types[operand.element];
    const Inst* variable = definedBy(function, root, Op::Variable);
    const bool isLocal = inst.op == Op::ExtractAt || (variable && !(variable->flags & isTape));
    return isLocal && whole.kind == TypeKind::Array && whole.count <= longestPromotedArray ? root : ValueId();
  }

  const TypeTable& types;
  const Function& function;
  llvm::DenseSet<ValueId> known;
  llvm::DenseSet<ValueId> stuck;
};

/// With the loops in it unrolled too. None when one of those is long, or of unknown length.
std::optional<uint64_t> unrolledSize(const TypeTable& types, const Function& function, BlockId block) {
  uint64_t size = function.blocks[block].insts.size();
  for (const InstId id : function.blocks[block].insts)
    for (const BlockId nested : function.insts[id].blocks) {
      const auto passes = function.insts[id].op == Op::Loop ? passesOf(types, function, id) : 0;
      const auto inner =
          passes && *passes <= longestUnrolledUnasked ? unrolledSize(types, function, nested) : std::nullopt;
      if (!passes || !inner || *inner > largestUnrolledUnasked)
        return std::nullopt;
      size += (*passes + 1) * *inner;
    }
  return size;
}

/// With the `[ForceUnroll]` loops in it unrolled, where their lengths are known yet. It stops counting past the limit.
uint64_t askedSize(const TypeTable& types, const Function& function, BlockId block) {
  uint64_t size = function.blocks[block].insts.size();
  for (const InstId id : function.blocks[block].insts) {
    const Inst& inst = function.insts[id];
    const bool isAsked = inst.op == Op::Loop && (inst.flags & ForceUnroll);
    const uint64_t passes = isAsked ? std::min(passesOf(types, function, id).value_or(0), largestUnrolled) : 0;
    for (const BlockId nested : inst.blocks)
      size += (passes + 1) * askedSize(types, function, nested);
  }
  return std::min(size, largestUnrolled);
}

} // namespace

bool unrollLoops(const Context& context, Function& function) {
  bool isAsked = false;
  forEachInst(function, function.body, [&](InstId id) { isAsked |= (function.insts[id].flags & ForceUnroll) != 0; });
  if (!isAsked)
    return false;
  uint64_t size = countInsts(function, function.body);
  return unrollWithin(context.module.types, function, function.body, [&](const Inst& loop, uint64_t entries) {
    if (!(loop.flags & ForceUnroll) || entries > largestUnrolled)
      return false;
    if (size + entries * askedSize(context.module.types, function, loop.blocks[0]) > largestUnrolled)
      return false;
    size += entries * countInsts(function, loop.blocks[0]);
    return true;
  });
}

bool unrollArrayLoops(const Context& context, Function& function, uint64_t& budget) {
  TypeTable& types = context.module.types;
  const FreeableArrays arrays(types, function);
  return unrollWithin(types, function, function.body, [&](const Inst& loop, uint64_t entries) {
    const bool helps = entries <= longestUnrolledUnasked + 1 && arrays.isIndexedIn(loop.blocks[0]);
    const auto size = helps ? unrolledSize(types, function, loop.blocks[0]) : std::nullopt;
    if (!size || entries * *size > std::min(budget, largestUnrolledUnasked))
      return false;
    budget -= entries * countInsts(function, loop.blocks[0]);
    return true;
  });
}

} // namespace patois::transforms
