#include "compiler/targets/cpu/divergence.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::cpu {

using namespace flat;
using ir::Intrinsic;

namespace {

/// Sweeps a function until nothing more is found to vary or gather.
class Sweep {
public:
  Sweep(Divergence& divergence, Variant& variant)
      : divergence(divergence), variant(variant), function(divergence.kernel.functions[variant.function]) {}

  void run() {
    variant.constructs[{}].exits.resize(function.results.size());
    enclosing = {InstId()};
    do {
      changed = false;
      block(function.body);
    } while (changed);
  }

private:
  bool varies(ValueId value) const { return variant.varies[value.index]; }
  void raise(bool& flag, bool condition) {
    changed |= condition && !flag;
    flag |= condition;
  }
  void mark(ValueId value, bool condition) {
    changed |= condition && !varies(value);
    variant.varies[value.index] = condition || varies(value);
  }

  void block(BlockId id) {
    for (const InstId inst : function.blocks[id].insts)
      instruction(inst);
  }

  void instruction(InstId id) {
    const Inst& inst = function.insts[id];
    if (!inst.blocks.empty())
      return control(id);
    if (inst.op == Op::Exit || inst.op == Op::Next || inst.op == Op::Return)
      return leave(inst);
    if (inst.op == Op::Call) {
      std::vector<bool> arguments;
      for (const ValueId operand : inst.operands)
        arguments.push_back(varies(operand));
      const Variant& callee = divergence.variantOf(inst.callee, arguments);
      variant.callees[id] = &callee;
      for (const auto [result, merge] : llvm::zip(inst.results, callee.constructs.at({}).exits))
        mark(result, merge.varies);
    } else if (!inst.results.empty()) {
      mark(inst.results[0], divergence.lanes > 1 && resultVaries(inst));
      variant.countsLanes[inst.results[0].index] = countsLanes(inst);
    }
  }

  bool countsLanes(const Inst& inst) const {
    constexpr std::array keeping{Intrinsic::Add,       Intrinsic::Subtract, Intrinsic::Convert,
                                 Intrinsic::Remainder, Intrinsic::BitAnd,   Intrinsic::Select};
    return inst.op == Op::LocalIndex || (inst.op == Op::Intrinsic && llvm::is_contained(keeping, inst.intrinsic) &&
                                         llvm::any_of(inst.operands, [&](ValueId operand) {
                                           return static_cast<bool>(variant.countsLanes[operand.index]);
                                         }));
  }

  bool resultVaries(const Inst& inst) const {
    if (inst.op == Op::LocalIndex ||
        (inst.op == Op::Load && function.values[inst.operands[0]].type == Type::ThreadAddress))
      return true;
    if (inst.op == Op::Intrinsic) {
      if (inst.intrinsic == Intrinsic::WaveLaneIndex || ir::infoOf(inst.intrinsic).effect == ir::Effect::Writes)
        return true;
      if (inst.intrinsic == Intrinsic::WaveBallot)
        return false;
      if (inst.intrinsic == Intrinsic::WaveReadLane)
        return varies(inst.operands[1]);
    }
    return llvm::any_of(inst.operands, [&](ValueId operand) { return varies(operand); });
  }

  void control(InstId id) {
    const Inst& inst = function.insts[id];
    Construct& construct = variant.constructs[id];
    construct.exits.resize(inst.results.size());
    if (inst.op == Op::Loop) {
      const Values& carried = function.blocks[inst.blocks[0]].parameters;
      construct.nexts.resize(carried.size());
      for (const auto [parameter, initial, merge] : llvm::zip(carried, inst.operands, construct.nexts)) {
        raise(merge.varies, varies(initial));
        mark(parameter, merge.varies);
        variant.countsLanes[parameter.index] = variant.countsLanes[initial.index];
      }
    } else if (inst.op != Op::Region) {
      raise(construct.gathers, varies(inst.operands[0]));
    }
    enclosing.push_back(id);
    for (const BlockId inner : inst.blocks)
      block(inner);
    enclosing.pop_back();
    for (const auto [result, merge] : llvm::zip(inst.results, construct.exits))
      mark(result, merge.varies);
  }

  void leave(const Inst& inst) {
    Construct& target = variant.constructs[inst.target];
    // Whether different lanes may come by here in different iterations.
    bool repeats = false;
    bool isPartial = false;
    for (const InstId id : llvm::reverse(enclosing)) {
      Construct& crossed = variant.constructs[id];
      const bool leavesLoop = id && function.insts[id].op == Op::Loop && (id != inst.target || inst.op == Op::Exit);
      isPartial |= crossed.gathers;
      repeats |= leavesLoop && isPartial;
      if (id == inst.target)
        break;
      raise(crossed.leaks, isPartial);
      raise(target.gathers, crossed.gathers);
    }
    for (const auto [merge, value] : llvm::zip(inst.op == Op::Next ? target.nexts : target.exits, inst.operands)) {
      if (!merge.first)
        merge.first = value;
      const bool isFixed = function.values[value].kind != Value::Computed;
      raise(merge.blends, target.gathers && (merge.first != value || (repeats && !isFixed) || varies(value)));
      raise(merge.varies, merge.blends || varies(value));
    }
  }

  Divergence& divergence;
  Variant& variant;
  const Function& function;
  std::vector<InstId> enclosing;
  bool changed = false;
};

} // namespace

const Variant& Divergence::variantOf(FunctionId id, const std::vector<bool>& parameters) {
  const auto [entry, isNew] = variants.try_emplace({id, parameters});
  Variant& variant = entry->second;
  if (isNew) {
    const Function& function = kernel.functions[id];
    variant.function = id;
    variant.varies.resize(function.values.size());
    variant.countsLanes.resize(function.values.size());
    for (const auto [index, parameter] : llvm::enumerate(function.blocks[function.body].parameters))
      variant.varies[parameter.index] = variant.countsLanes[parameter.index] = parameters[index];
    Sweep(*this, variant).run();
  }
  return variant;
}

} // namespace patois::cpu
