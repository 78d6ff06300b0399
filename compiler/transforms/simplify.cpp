// One walk in program order that folds, merges equal computations and removes control that decides nothing.
#include "compiler/transforms/constants.h"
#include "compiler/transforms/fold.h"
#include "compiler/transforms/phases.h"
#include "compiler/transforms/replacements.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

class Simplifier {
public:
  Simplifier(const Context& context, Function& function)
      : context(context), function(function), folder(context, function), order(function.values.size()) {}

  bool run() {
    simplifyBlock(function.body);
    auto& insts = function.blocks[function.body].insts;
    insts.insert(insts.begin(), folder.literals().begin(), folder.literals().end());
    // What a loop carries is known to be invariant only after its body has been walked.
    if (changedControl)
      replacements.apply(function);
    return changedControl;
  }

private:
  void simplifyBlock(BlockId block) {
    const size_t outerKeys = keys.size();
    markDefined(function.blocks[block].parameters);
    std::vector<InstId>& kept = function.blocks[block].insts;
    for (const InstId id : std::exchange(kept, {})) {
      Inst& inst = function.insts[id];
      replacements.apply(inst);
      if (isControl(inst.op)) {
        if (!simplifyControl(id, kept))
          break;
      } else if (!isRedundant(id)) {
        if (inst.target)
          (inst.op == Op::Exit ? exits : nexts)[inst.target].push_back(id);
        markDefined(inst.results);
        kept.push_back(id);
      }
    }
    for (; keys.size() > outerKeys; keys.pop_back())
      available.erase(keys.back());
  }

  void markDefined(llvm::ArrayRef<ValueId> values) {
    for (const ValueId value : values)
      order[value.index] = ++clock;
  }

  bool isRedundant(InstId id) {
    Inst& inst = function.insts[id];
    if (inst.results.size() != 1)
      return false;
    ValueId same = folder.fold(inst);
    if (!same && context.effects.isPure(function, inst) && !context.isPinned(inst))
      same = findEqual(id);
    if (same)
      replacements.set(inst.results[0], same);
    return static_cast<bool>(same);
  }

  ValueId findEqual(InstId id) {
    const Inst& inst = function.insts[id];
    const TypeId type = function.typeOf(inst.results[0]);
    uint64_t hash = type.index + (static_cast<uint64_t>(inst.op) << 24) + (static_cast<uint64_t>(inst.intrinsic) << 32);
    const auto mix = [&](uint64_t part) { hash = (hash ^ (hash >> 29) ^ part) * 0x9E3779B97F4A7C15; };
    mix(inst.callee.index);
    for (const ValueId operand : inst.operands)
      mix(operand.index);
    for (const int64_t immediate : inst.immediates)
      mix(immediate);
    // The table keeps its two largest keys for itself.
    const auto [entry, isNew] = available.try_emplace(hash >> 1, id);
    if (isNew) {
      keys.push_back(entry->first);
      return {};
    }
    const Inst& other = function.insts[entry->second];
    const bool equal = other.op == inst.op && other.intrinsic == inst.intrinsic &&
                       ((other.flags ^ inst.flags) & ~phaseFlags) == 0 && other.callee == inst.callee &&
                       other.text == inst.text && other.operands == inst.operands &&
                       other.immediates == inst.immediates && function.typeOf(other.results[0]) == type;
    return equal ? other.results[0] : ValueId();
  }

  void makeRegion(Inst& inst, BlockId block) {
    inst.op = Op::Region;
    inst.blocks = {block};
    inst.operands.clear();
    inst.immediates.clear();
    function.blocks[block].parameters.clear();
    changedControl = true;
  }

  void chooseBranch(Inst& inst) {
    const auto selector = constantOf(function, inst.operands[0]);
    if (inst.op == Op::Switch && inst.immediates.empty())
      makeRegion(inst, inst.blocks[0]);
    else if (selector && inst.op == Op::If)
      makeRegion(inst, inst.blocks[*selector ? 0 : 1]);
    else if (selector)
      makeRegion(inst,
                 inst.blocks[llvm::find_if(inst.immediates,
                                           [&](int64_t label) {
                                             return normalized(
                                                        {context.module.types[function.typeOf(inst.operands[0])].scalar,
                                                         label}) == *selector;
                                           }) -
                             inst.immediates.begin()]);
  }

  /// False when nothing after it can run; the block is then terminated.
  bool simplifyControl(InstId id, std::vector<InstId>& kept) {
    Inst& inst = function.insts[id];
    if (inst.op == Op::If || inst.op == Op::Switch)
      chooseBranch(inst);
    const uint32_t start = ++clock;
    for (const BlockId block : inst.blocks)
      simplifyBlock(block);
    if (inst.op == Op::Loop)
      simplifyCarried(id);

    const Jumps leaving = exits.lookup(id);
    if (inst.op == Op::Region && leaving.size() == 1)
      moveToEnd(leaving[0], inst.blocks[0]);
    if (inst.op == Op::Region &&
        (leaving.empty() || (leaving.size() == 1 && leaving[0] == terminatorOf(function, inst.blocks[0])))) {
      llvm::append_range(kept, function.blocks[inst.blocks[0]].insts);
      changedControl = true;
      if (leaving.empty())
        return false;
      kept.pop_back();
      for (const auto [result, value] : llvm::zip(inst.results, function.insts[leaving[0]].operands))
        replacements.set(result, value);
      return true;
    }
    kept.push_back(id);
    if (leaving.empty()) {
      kept.push_back(function.insts.add({.op = Op::Unreachable, .place = inst.place}));
      return false;
    }
    markDefined(inst.results);
    for (size_t i = 0; i < inst.results.size(); ++i)
      if (const ValueId same = knownResult(inst, leaving, i, start)) {
        replacements.set(inst.results[i], same);
        changedControl = true;
      }
    mergeResults(inst, leaving);
    return true;
  }

  /// A block that ends in `If { Exit } { jumps elsewhere }`, as each step of an unrolled loop does, can end in that
  /// exit instead. Its region then goes, and with it what a shader's other jump would cost to cross it.
  void moveToEnd(InstId exit, BlockId block) {
    std::vector<InstId>& insts = function.blocks[block].insts;
    if (insts.size() < 2 || function.insts[insts.back()].op != Op::Unreachable)
      return;
    const InstId test = insts[insts.size() - 2];
    if (function.insts[test].op != Op::If || exits.contains(test))
      return;
    for (const BlockId arm : function.insts[test].blocks)
      if (std::vector<InstId>& own = function.blocks[arm].insts; own.front() == exit) {
        own = {function.insts.add({.op = Op::Exit, .target = test, .place = function.insts[exit].place})};
        function.insts[test].results.clear();
        insts.back() = exit;
      }
  }

  /// Two results are one when each exit gives them the same value, or leaves one of them undefined.
  void mergeResults(const Inst& inst, llvm::ArrayRef<InstId> leaving) {
    constexpr size_t mostCompared = 4096;
    const size_t count = inst.results.size();
    const auto given = [&](InstId exit, size_t index) {
      const ValueId value = replacements[function.insts[exit].operands[index]];
      return definedBy(function, value, Op::Undefined) ? ValueId() : value;
    };
    const auto isOpen = [&](size_t index) { return replacements[inst.results[index]] == inst.results[index]; };
    for (size_t later = 1; later < count && count * count * leaving.size() <= mostCompared; ++later)
      for (size_t first = 0; first < later && isOpen(later); ++first) {
        const auto shares = [&](InstId exit) { return given(exit, first) && given(exit, first) == given(exit, later); };
        const auto agrees = [&](InstId exit) { return shares(exit) || !given(exit, first) || !given(exit, later); };
        if (!isOpen(first) || llvm::none_of(leaving, shares) || !llvm::all_of(leaving, agrees))
          continue;
        for (const InstId exit : leaving)
          if (!given(exit, first))
            function.insts[exit].operands[first] = function.insts[exit].operands[later];
        replacements.set(inst.results[later], inst.results[first]);
        changedControl = true;
      }
  }

  void simplifyCarried(InstId id) {
    Inst& loop = function.insts[id];
    const Jumps repeating = nexts.lookup(id);
    const auto& parameters = function.blocks[loop.blocks[0]].parameters;
    for (size_t i = 0; i < parameters.size(); ++i)
      if (llvm::all_of(repeating, [&](InstId next) {
            const ValueId value = replacements[function.insts[next].operands[i]];
            return value == parameters[i] || value == loop.operands[i];
          })) {
        replacements.set(parameters[i], loop.operands[i]);
        changedControl = true;
      }
    if (repeating.empty())
      makeRegion(loop, loop.blocks[0]);
  }

  /// A value from before the instruction that its result always equals.
  ValueId knownResult(const Inst& inst, llvm::ArrayRef<InstId> leaving, size_t index, uint32_t start) const {
    const auto given = [&](InstId exit) { return replacements[function.insts[exit].operands[index]]; };
    if (inst.op == Op::If && leaving.size() == 2 && leaving[0] == terminatorOf(function, inst.blocks[0]) &&
        function.typeOf(inst.results[index]) == function.typeOf(inst.operands[0]) &&
        constantOf(function, given(leaving[0])) == 1 && constantOf(function, given(leaving[1])) == 0 &&
        leaving[1] == terminatorOf(function, inst.blocks[1]))
      return inst.operands[0];
    ValueId same;
    for (const InstId exit : leaving) {
      const ValueId value = given(exit);
      if (value == same || definedBy(function, value, Op::Undefined))
        continue;
      if (same || (value.index < order.size() && order[value.index] > start))
        return {};
      same = value;
    }
    return same ? same : given(leaving[0]);
  }

  using Jumps = llvm::SmallVector<InstId, 2>;

  const Context& context;
  Function& function;
  Folder folder;
  Replacements replacements;
  /// When each value was defined, by `clock`. Literals are newer than this table and precede everything.
  std::vector<uint32_t> order;
  uint32_t clock = 0;
  llvm::DenseMap<InstId, Jumps> exits;
  llvm::DenseMap<InstId, Jumps> nexts;
  /// The pure instructions that are visible here, by hash, and the hashes in the order of their entry.
  llvm::DenseMap<uint64_t, InstId> available;
  std::vector<uint64_t> keys;
  bool changedControl = false;
};

} // namespace

bool simplify(const Context& context, Function& function) { return Simplifier(context, function).run(); }

} // namespace patois::transforms
