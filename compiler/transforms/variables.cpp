#include "compiler/transforms/variables.h"

#include "analysis/ir/walk.h"

namespace patois::transforms {
using namespace ir;

llvm::DenseSet<ValueId> escapingVariables(const TypeTable& types, const Function& function) {
  llvm::DenseSet<ValueId> escaping;
  forEachInst(function, function.body, [&](InstId id) {
    const Inst& inst = function.insts[id];
    const bool accessesFirst = inst.op >= Op::FieldAddress && inst.op <= Op::Store;
    for (const ValueId operand : llvm::ArrayRef(inst.operands).drop_front(accessesFirst ? 1 : 0))
      if (types[function.typeOf(operand)].kind == TypeKind::Pointer)
        if (const ValueId root = rootOf(function, operand); definedBy(function, root, Op::Variable))
          escaping.insert(root);
  });
  return escaping;
}

} // namespace patois::transforms
