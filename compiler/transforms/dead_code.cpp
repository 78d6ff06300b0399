// Keeps what a function's results and effects depend on, down to single results and carried values.
#include "analysis/ir/marks.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {
using namespace ir;
namespace {

class DeadCode {
public:
  DeadCode(const Context& context, Function& function)
      : context(context), function(function), parents(function.insts.size()), dependents(function.insts.size()),
        owners(function.values.size()), liveInsts(function.insts.size()), liveValues(function.values.size()) {}

  void run() {
    survey(function.body, {});
    while (!pendingInsts.empty() || !pendingValues.empty()) {
      if (!pendingInsts.empty())
        followInst(pendingInsts.pop_back_val());
      else
        followValue(pendingValues.pop_back_val());
    }
    sweep(function.body);
  }

private:
  void survey(BlockId block, InstId parent) {
    for (const ValueId parameter : function.blocks[block].parameters)
      owners[parameter.index] = parent;
    for (const InstId id : function.blocks[block].insts) {
      const Inst& inst = function.insts[id];
      parents[id.index] = parent;
      if (inst.target)
        dependents[inst.target.index].push_back(id);
      else if (inst.op == Op::Return || inst.op == Op::Trap)
        keep(id);
      else if (inst.op == Op::Store || inst.op == Op::Call || inst.op == Op::Intrinsic)
        surveyWrites(id);
      for (const BlockId nested : inst.blocks)
        survey(nested, id);
    }
  }

  void surveyWrites(InstId id) {
    const Inst& inst = function.insts[id];
    if (isMark(inst) ? inst.results.empty() : context.effects.of(function, inst).writes || context.isPinned(inst)) {
      keep(id);
      return;
    }
    if (inst.op == Op::Intrinsic)
      return;
    for (const ValueId pointer : llvm::ArrayRef(inst.operands).drop_back(inst.op == Op::Store ? 1 : 0)) {
      if (context.module.types[function.typeOf(pointer)].kind != TypeKind::Pointer)
        continue;
      const ValueId root = rootOf(function, pointer);
      if (definedBy(function, root, Op::Variable))
        dependents[function.values[root].definition.index].push_back(id);
      else
        keep(id);
    }
  }

  void keep(InstId id) {
    if (id && !liveInsts[id.index]) {
      liveInsts[id.index] = true;
      pendingInsts.push_back(id);
    }
  }
  void keep(ValueId value) {
    if (!liveValues[value.index]) {
      liveValues[value.index] = true;
      pendingValues.push_back(value);
    }
  }

  void followInst(InstId id) {
    const Inst& inst = function.insts[id];
    keep(parents[id.index]);
    for (const InstId dependent : dependents[id.index])
      keep(dependent);
    if (inst.op != Op::Loop && !inst.target)
      for (const ValueId operand : inst.operands)
        keep(operand);
  }

  void followValue(ValueId value) {
    const InstId definition = function.values[value].definition;
    const InstId id = definition ? definition : owners[value.index];
    keep(id);
    if (!id || !isControl(function.insts[id].op))
      return;
    const Inst& control = function.insts[id];
    const llvm::ArrayRef<ValueId> siblings = receivers(control, definition ? Op::Exit : Op::Next);
    const size_t index = llvm::find(siblings, value) - siblings.begin();
    if (!definition)
      keep(control.operands[index]);
    for (const InstId jump : dependents[id.index])
      if (function.insts[jump].op == (definition ? Op::Exit : Op::Next))
        keep(function.insts[jump].operands[index]);
  }

  llvm::ArrayRef<ValueId> receivers(const Inst& control, Op jump) const {
    if (jump == Op::Exit)
      return control.results;
    return function.blocks[control.blocks[0]].parameters;
  }

  void keepLive(llvm::SmallVectorImpl<ValueId>& given, llvm::ArrayRef<ValueId> receiving) const {
    size_t count = 0;
    for (size_t i = 0; i < receiving.size(); ++i)
      if (liveValues[receiving[i].index])
        given[count++] = given[i];
    given.truncate(count);
  }

  void sweep(BlockId block) {
    auto& insts = function.blocks[block].insts;
    llvm::erase_if(insts, [&](InstId id) { return !liveInsts[id.index] && !isTerminator(function.insts[id].op); });
    for (const InstId id : insts) {
      Inst& inst = function.insts[id];
      if (inst.target)
        keepLive(inst.operands, receivers(function.insts[inst.target], inst.op));
      for (const BlockId nested : inst.blocks)
        sweep(nested);
      if (inst.op == Op::Loop) {
        auto& parameters = function.blocks[inst.blocks[0]].parameters;
        keepLive(inst.operands, parameters);
        keepLive(parameters, parameters);
      }
      if (isControl(inst.op))
        keepLive(inst.results, inst.results);
    }
  }

  const Context& context;
  Function& function;
  std::vector<InstId> parents;
  /// What lives when an instruction does: the jumps to a control instruction, the writers of a variable.
  std::vector<llvm::SmallVector<InstId, 2>> dependents;
  /// The loop of each carried value.
  std::vector<InstId> owners;
  std::vector<char> liveInsts;
  std::vector<char> liveValues;
  llvm::SmallVector<InstId> pendingInsts;
  llvm::SmallVector<ValueId> pendingValues;
};

} // namespace

void removeDeadCode(const Context& context, Function& function) { DeadCode(context, function).run(); }

} // namespace patois::transforms
