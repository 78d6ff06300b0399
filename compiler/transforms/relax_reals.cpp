// What `-fp-mode fast` allows: to take it that no real is infinite or not a number.
#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {

using namespace ir;

namespace {

bool isZero(const Function& function, ValueId value) {
  const Inst* splat = definedBy(function, value, Op::Splat);
  return definedBy(function, value, Op::Zero) || constantOf(function, splat ? splat->operands[0] : value) == 0;
}

bool vanishes(const Function& function, const Inst& inst) {
  if (inst.op != Op::Intrinsic || (inst.flags & Precise))
    return false;
  if (inst.intrinsic == Intrinsic::Subtract)
    return inst.operands[0] == inst.operands[1];
  return inst.intrinsic == Intrinsic::Multiply &&
         llvm::any_of(inst.operands, [&](ValueId factor) { return isZero(function, factor); });
}

} // namespace

bool relaxReals(Module& module) {
  bool changed = false;
  for (const FunctionId id : reachableFunctions(module)) {
    Function& function = module.functions[id];
    forEachInst(function, function.body, [&](InstId each) {
      if (Inst& inst = function.insts[each]; vanishes(function, inst)) {
        inst = {.op = Op::Zero, .results = inst.results, .place = inst.place};
        changed = true;
      }
    });
  }
  return changed;
}

} // namespace patois::transforms
