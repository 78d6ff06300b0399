#include "compiler/transforms/hoist_branches.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/loops.h"
#include "compiler/transforms/replacements.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>
#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

/// In values, for one dispatch.
constexpr unsigned longestSearch = 32;

/// Finds the tags that a union may have.
class Tags {
public:
  explicit Tags(const Context& context) : context(context) {}

  /// False when they cannot be told.
  bool add(const Function& function, ValueId value) {
    const Inst* source = definitionOf(function, value);
    if (!source || ++steps > longestSearch)
      return false;
    if (source->op == Op::Wrap) {
      found.insert(source->immediates[0] + 1);
      return true;
    }
    if (source->op == Op::Call)
      return addReturned(*source);
    if (source->op == Op::Intrinsic && source->intrinsic == Intrinsic::Detach)
      return add(function, source->operands[0]);

    const size_t index = llvm::find(source->results, value) - source->results.begin();
    return isControl(source->op) &&
           llvm::all_of(jumpsTo(function, function.values[value].definition, Op::Exit),
                        [&](InstId exit) { return add(function, function.insts[exit].operands[index]); });
  }

  std::set<int64_t> found;

private:
  bool addReturned(const Inst& call) {
    const Function& callee = context.module.functions[call.callee];
    if (context.effects.of(call.callee).isAssumed || !callee.body || call.results.size() != 1)
      return false;
    bool areKnown = true;
    forEachInst(callee, callee.body, [&](InstId id) {
      if (const Inst& inst = callee.insts[id]; inst.op == Op::Return)
        areKnown = areKnown && inst.operands.size() == 1 && add(callee, inst.operands[0]);
    });
    return areKnown;
  }

  const Context& context;
  unsigned steps = 0;
};

void dropUnreachedDefault(const Context& context, const Function& function, Inst& dispatch) {
  const Inst* tag = definedBy(function, dispatch.operands[0], Op::Tag);
  Tags tags(context);
  if (!tag || dispatch.immediates.empty() || !tags.add(function, tag->operands[0]) ||
      !llvm::all_of(tags.found, [&](int64_t each) { return llvm::is_contained(dispatch.immediates, each); }))
    return;
  dispatch.blocks.pop_back();
  dispatch.immediates.pop_back();
}

class Hoister {
public:
  Hoister(const Context& context, Function& function) : context(context), function(function) {}

  void run() {
    block(function.body);
    replacements.apply(function);
  }

private:
  using Key = std::vector<int64_t>;

  void block(BlockId id) {
    for (const InstId each : std::exchange(function.blocks[id].insts, {})) {
      Inst& inst = function.insts[each];
      if (inst.op == Op::Switch)
        dropUnreachedDefault(context, function, inst);
      for (const BlockId inner : inst.blocks)
        block(inner);
      if (inst.blocks.size() > 1)
        hoist(inst, id);
      function.blocks[id].insts.push_back(each);
    }
  }

  /// Numbers the computations: two that give the same from the same values outside their arms get one number.
  int64_t numberOf(const Inst& inst) {
    Key key{static_cast<int64_t>(inst.op), static_cast<int64_t>(inst.intrinsic), inst.flags,
            function.typeOf(inst.results[0]).index};
    for (const ValueId operand : inst.operands)
      key.push_back(numbers.contains(operand) ? numbers[operand] : replacements[operand].index);
    llvm::append_range(key, inst.immediates);
    return numbers[inst.results[0]] = keys.try_emplace(key, -1 - static_cast<int64_t>(keys.size())).first->second;
  }

  void hoist(const Inst& branch, BlockId into) {
    numbers.clear();
    keys.clear();
    std::map<int64_t, std::set<BlockId>> arms;
    for (const BlockId arm : branch.blocks)
      for (const InstId id : function.blocks[arm].insts)
        if (isMovable(context.module.types, function, function.insts[id]))
          arms[numberOf(function.insts[id])].insert(arm);

    // What all arms compute has no operand that only one of them defines.
    std::map<int64_t, ValueId> hoisted;
    for (const BlockId arm : branch.blocks)
      llvm::erase_if(function.blocks[arm].insts, [&](InstId id) {
        const Inst& inst = function.insts[id];
        const auto number = inst.results.empty() ? numbers.end() : numbers.find(inst.results[0]);
        if (number == numbers.end() || arms[number->second].size() != branch.blocks.size())
          return false;
        if (const auto [first, isNew] = hoisted.try_emplace(number->second, inst.results[0]); isNew)
          function.blocks[into].insts.push_back(id);
        else
          replacements.set(inst.results[0], first->second);
        return true;
      });
  }

  const Context& context;
  Function& function;
  Replacements replacements;
  std::map<Key, int64_t> keys;
  llvm::DenseMap<ValueId, int64_t> numbers;
};

} // namespace

bool isMovable(const TypeTable& types, const Function& function, const Inst& inst) {
  const auto isPlain = [&](ValueId value) {
    return types[function.typeOf(value)].kind != TypeKind::Pointer && !holdsArray(types, function.typeOf(value));
  };
  if (inst.results.size() != 1 || !isPlain(inst.results[0]) || !llvm::all_of(inst.operands, isPlain))
    return false;
  if (inst.op == Op::Intrinsic)
    return infoOf(inst.intrinsic).effect == Effect::Elementwise && familyOf(inst.intrinsic) != Family::Quad;
  return llvm::is_contained({Op::Construct, Op::Splat, Op::Extract, Op::Insert}, inst.op);
}

void hoistFromBranches(const Context& context, Function& function) { Hoister(context, function).run(); }

} // namespace patois::transforms
