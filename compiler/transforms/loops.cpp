#include "compiler/transforms/loops.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/constants.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {
using namespace ir;
namespace {

/// How far a loop without a closed form is followed.
constexpr uint64_t longestSimulation = 4096;

/// `value - base`, when that is a constant.
std::optional<int64_t> offsetFrom(const Function& function, ValueId base, ValueId value) {
  if (value == base)
    return 0;
  const Inst* inst = definedBy(function, value, Op::Intrinsic);
  if (!inst || (inst->intrinsic != Intrinsic::Add && inst->intrinsic != Intrinsic::Subtract))
    return std::nullopt;
  const bool adds = inst->intrinsic == Intrinsic::Add;
  const size_t side = adds && constantOf(function, inst->operands[0]) ? 0 : 1;
  const auto amount = constantOf(function, inst->operands[side]);
  const auto rest = amount ? offsetFrom(function, base, inst->operands[1 - side]) : std::nullopt;
  if (!amount || !rest || *amount > UINT32_MAX || *amount < INT32_MIN)
    return std::nullopt;
  return adds ? *rest + *amount : *rest - *amount;
}

/// Runs the part of a loop that depends on constants alone.
class Simulation {
public:
  Simulation(const TypeTable& types, const Function& function, InstId loop, const LoopTest& test)
      : types(types), function(function), loop(loop), test(test),
        parameters(function.blocks[function.insts[loop].blocks[0]].parameters) {}

  std::optional<uint64_t> run() {
    if (const auto count = solve())
      return count;
    const auto nexts = jumpsTo(function, loop, Op::Next);
    advance(function.insts[loop].operands);
    for (uint64_t count = 0; count <= longestSimulation; ++count) {
      const auto goesOn = passes();
      if (goesOn == false)
        return count;
      if (!goesOn || nexts.size() != 1)
        break;
      advance(function.insts[nexts[0]].operands);
    }
    return std::nullopt;
  }

private:
  using Known = llvm::DenseMap<ValueId, std::optional<int64_t>>;

  void advance(llvm::ArrayRef<ValueId> values) {
    Known next;
    for (const auto [parameter, value] : llvm::zip(parameters, values))
      next[parameter] = valueOf(value);
    known = std::move(next);
  }

  std::optional<bool> passes() {
    const auto condition = valueOf(function.insts[test.branch].operands[0]);
    return condition ? std::optional((*condition != 0) == (test.leaving == 1)) : std::nullopt;
  }

  std::optional<int64_t> valueOf(ValueId value) {
    if (const auto found = known.find(value); found != known.end())
      return found->second;
    const Inst* inst = definedBy(function, value, Op::Intrinsic);
    if (!inst || types[function.typeOf(value)].kind != TypeKind::Scalar)
      return constantOf(function, value);
    llvm::SmallVector<Constant, 2> operands;
    for (const ValueId operand : inst->operands) {
      const auto bits = valueOf(operand);
      if (!bits)
        return known[value] = std::nullopt;
      operands.push_back({types[function.typeOf(operand)].scalar, *bits});
    }
    return known[value] = evaluate(inst->intrinsic, operands, types[function.typeOf(value)].scalar);
  }

  /// A test that orders an induction variable against a constant first fails within a step or two of their distance.
  std::optional<uint64_t> solve() {
    const Inst* comparison = definedBy(function, function.insts[test.branch].operands[0], Op::Intrinsic);
    if (!comparison || familyOf(comparison->intrinsic) != Family::Ordering)
      return std::nullopt;
    const size_t side = constantOf(function, comparison->operands[0]) ? 0 : 1;
    const auto limit = constantOf(function, comparison->operands[side]);
    const auto steps = stepsOf(types, function, loop);
    for (size_t i = 0; limit && i < parameters.size(); ++i) {
      const auto start = constantOf(function, function.insts[loop].operands[i]);
      const auto step = steps[i];
      const auto offset = step ? offsetFrom(function, parameters[i], comparison->operands[1 - side]) : std::nullopt;
      const auto isSmall = [](int64_t number) { return number >= INT32_MIN && number <= UINT32_MAX; };
      if (!start || !step || !offset || *step == 0 || !isSmall(*start) || !isSmall(*limit))
        continue;
      const auto passesAt = [&](int64_t count) {
        known = Known{{parameters[i], *start + count * *step}};
        return passes();
      };
      const int64_t near = std::max<int64_t>((*limit - *start - *offset) / *step - 1, 0);
      if (passesAt(0) == false)
        return 0;
      for (int64_t count = near; count <= near + 2; ++count)
        if (passesAt(count) == false)
          return count;
    }
    known.clear();
    return std::nullopt;
  }

  const TypeTable& types;
  const Function& function;
  InstId loop;
  const LoopTest& test;
  llvm::ArrayRef<ValueId> parameters;
  Known known;
};

} // namespace

llvm::SmallVector<InstId, 2> jumpsTo(const Function& function, InstId control, Op kind) {
  llvm::SmallVector<InstId, 2> jumps;
  for (const BlockId block : function.insts[control].blocks)
    forEachInst(function, block, [&](InstId id) {
      if (function.insts[id].op == kind && function.insts[id].target == control)
        jumps.push_back(id);
    });
  return jumps;
}

std::optional<LoopTest> testOf(const Function& function, InstId loop) {
  const auto& insts = function.blocks[function.insts[loop].blocks[0]].insts;
  for (size_t position = 0; position < insts.size(); ++position) {
    const Inst& inst = function.insts[insts[position]];
    for (size_t side = 0; inst.op == Op::If && side < 2; ++side) {
      const Inst& first = function.insts[function.blocks[inst.blocks[side]].insts[0]];
      if (first.op == Op::Exit && first.target == loop)
        return LoopTest{insts[position], position, side};
    }
    bool repeats = false;
    for (const BlockId block : inst.blocks)
      forEachInst(function, block, [&](InstId id) {
        repeats |= function.insts[id].op == Op::Next && function.insts[id].target == loop;
      });
    if (repeats)
      break;
  }
  return std::nullopt;
}

llvm::SmallVector<std::optional<int64_t>> stepsOf(const TypeTable& types, const Function& function, InstId loop) {
  const auto& parameters = function.blocks[function.insts[loop].blocks[0]].parameters;
  const auto nexts = jumpsTo(function, loop, Op::Next);
  llvm::SmallVector<std::optional<int64_t>> steps(parameters.size());
  for (size_t i = 0; i < parameters.size() && !nexts.empty(); ++i) {
    const Type& type = types[function.typeOf(parameters[i])];
    if (type.kind != TypeKind::Scalar || !isInteger(type.scalar))
      continue;
    const auto stepAt = [&](InstId next) {
      return offsetFrom(function, parameters[i], function.insts[next].operands[i]);
    };
    if (llvm::all_of(nexts, [&](InstId next) { return stepAt(next) == stepAt(nexts[0]); }))
      steps[i] = stepAt(nexts[0]);
  }
  return steps;
}

std::optional<uint64_t> passesOf(const TypeTable& types, const Function& function, InstId loop) {
  const auto test = testOf(function, loop);
  return test ? Simulation(types, function, loop, *test).run() : std::nullopt;
}

} // namespace patois::transforms
