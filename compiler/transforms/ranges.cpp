#include "compiler/transforms/ranges.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/loops.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {

using namespace ir;

namespace {

/// Both ends are included.
struct Range {
  int64_t low = 0;
  int64_t high = 0;
};

class Ranges {
public:
  Ranges(const TypeTable& types, const Function& function) : types(types), function(function) {}

  llvm::DenseSet<InstId> run() {
    block(function.body, {}, {});
    return std::move(inBounds);
  }

private:
  /// Only integers of 32 bits have ranges, and only within what both their types hold, so nothing wraps around.
  void set(ValueId value, Range range) {
    const Type& type = types[function.typeOf(value)];
    const int64_t least = type.scalar == Scalar::Int32 ? INT32_MIN : 0;
    if (type.kind == TypeKind::Scalar && (type.scalar == Scalar::Int32 || type.scalar == Scalar::UInt32) &&
        range.low >= least && range.high <= INT32_MAX)
      known[value] = range;
  }

  std::optional<Range> of(ValueId value) const {
    const auto found = known.find(value);
    return found == known.end() ? std::nullopt : std::optional(found->second);
  }

  void block(BlockId id, InstId loop, InstId test) {
    for (const InstId each : function.blocks[id].insts) {
      const Inst& inst = function.insts[each];
      if (inst.op == Op::Loop) {
        const auto ownTest = testOf(function, each);
        boundCounters(each, 0);
        block(inst.blocks[0], each, ownTest ? ownTest->branch : InstId());
        continue;
      }
      for (const BlockId nested : inst.blocks)
        block(nested, {}, {});
      // The last entry into the body gets no further than its test.
      if (each == test)
        boundCounters(loop, 1);
      else if (inst.op == Op::Constant && !inst.immediates.empty())
        set(inst.results[0], {inst.immediates[0], inst.immediates[0]});
      else if (inst.op == Op::Intrinsic && !inst.results.empty() && !inst.operands.empty())
        compute(inst);
      else if (inst.op == Op::ElementAddress || inst.op == Op::ExtractAt || inst.op == Op::InsertAt)
        access(each);
    }
  }

  void boundCounters(InstId id, int64_t entriesLeftOut) {
    const Inst& loop = function.insts[id];
    const auto passes = passesOf(types, function, id);
    if (!passes || *passes > INT32_MAX)
      return;
    const int64_t steps = std::max<int64_t>(static_cast<int64_t>(*passes) - entriesLeftOut, 0);
    for (const auto [parameter, initial, step] :
         llvm::zip(function.blocks[loop.blocks[0]].parameters, loop.operands, stepsOf(types, function, id)))
      if (const auto start = of(initial); start && step && std::abs(*step) <= INT32_MAX)
        set(parameter,
            {start->low + std::min<int64_t>(*step * steps, 0), start->high + std::max<int64_t>(*step * steps, 0)});
  }

  void compute(const Inst& inst) {
    const ValueId result = inst.results[0];
    const auto a = of(inst.operands.front());
    const auto b = of(inst.operands.back());
    const bool isNatural = types[function.typeOf(result)].scalar == Scalar::UInt32 || (a && a->low >= 0);
    if (inst.intrinsic == Intrinsic::Remainder && isNatural && b && b->low > 0)
      set(result, {0, b->high - 1});
    else if (inst.intrinsic == Intrinsic::BitAnd && b && b->low >= 0)
      set(result, {0, b->high});
    if (!a || !b)
      return;
    switch (inst.intrinsic) {
    case Intrinsic::Convert: return set(result, *a);
    case Intrinsic::Add: return set(result, {a->low + b->low, a->high + b->high});
    case Intrinsic::Subtract: return set(result, {a->low - b->high, a->high - b->low});
    case Intrinsic::Multiply: {
      const auto [low, high] = std::minmax({a->low * b->low, a->low * b->high, a->high * b->low, a->high * b->high});
      return set(result, {low, high});
    }
    case Intrinsic::Divide:
      if (a->low >= 0 && b->low > 0)
        set(result, {a->low / b->high, a->high / b->low});
      return;
    default: return;
    }
  }

  void access(InstId id) {
    const Inst& inst = function.insts[id];
    const Type& operand = types[function.typeOf(inst.operands[0])];
    const uint32_t count = inst.op == Op::ElementAddress ? types[operand.element].count : operand.count;
    const auto index = of(inst.operands[1]);
    // A loop stops the launch before it outruns its tapes.
    const Inst* variable = definedBy(function, inst.operands[0], Op::Variable);
    if ((index && index->low >= 0 && index->high < count) || (variable && (variable->flags & isTape)))
      inBounds.insert(id);
  }

  const TypeTable& types;
  const Function& function;
  llvm::DenseMap<ValueId, Range> known;
  llvm::DenseSet<InstId> inBounds;
};

} // namespace

llvm::DenseSet<InstId> accessesInBounds(const TypeTable& types, const Function& function) {
  return Ranges(types, function).run();
}

} // namespace patois::transforms
