#include "compiler/transforms/variables.h"

#include "analysis/ir/walk.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {
using namespace ir;

bool holdsArray(const TypeTable& types, TypeId type) {
  return types[type].kind == TypeKind::Array ||
         (types[type].kind == TypeKind::Struct &&
          llvm::any_of(types[type].fields, [&](const Field& field) { return holdsArray(types, field.type); }));
}

llvm::DenseSet<ValueId> escapingVariables(const TypeTable& types, const Function& function) {
  llvm::DenseSet<ValueId> escaping;
  forEachInst(function, function.body, [&](InstId id) {
    const Inst& inst = function.insts[id];
    const bool accessesFirst = followsPointer(inst.op);
    for (const ValueId operand : llvm::ArrayRef(inst.operands).drop_front(accessesFirst ? 1 : 0))
      if (types[function.typeOf(operand)].kind == TypeKind::Pointer)
        if (const ValueId root = rootOf(function, operand); definedBy(function, root, Op::Variable))
          escaping.insert(root);
  });
  return escaping;
}

} // namespace patois::transforms
