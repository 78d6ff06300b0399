// Gives marks the names of their instance and of their variables' types.
#include "analysis/ir/marks.h"

#include "compiler/specialize/instantiator.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::specialize {

void Instantiator::mark(const ir::Inst& inst) {
  const ir::Mark generic = ir::markOf(inst);
  if (generic.kind == ir::Mark::Unset) {
    Values& results = frame->values[inst.results[0].index] = {};
    for (const ir::TypeId type : typesOf(termOf(inst.results[0])))
      results.push_back(out.emit(type, ir::instOf(generic)));
    return;
  }

  ir::Mark made{.kind = generic.kind, .function = program.print(frame->instance)};
  Values operands;
  for (const auto [shown, operand] : llvm::zip(generic.shown, inst.operands)) {
    const Values& values = frame->values[operand.index];
    if (values.size() != 1 || isPack(termOf(operand)))
      continue;

    const ir::Type& held = shown.role == ir::Shown::Address ? types[shapeOf(values[0]).element] : shapeOf(values[0]);
    if (held.kind == ir::TypeKind::String || (held.kind == ir::TypeKind::Array && held.count == 0))
      continue;
    made.shown.push_back({shown.name, program.print(termOf(operand)), shown.role});
    operands.push_back(values[0]);
  }
  out.append(ir::instOf(made, operands));
}

} // namespace patois::specialize
