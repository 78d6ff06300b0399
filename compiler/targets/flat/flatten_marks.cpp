// Flattens marks, which only the interpreter is given.
#include "compiler/targets/flat/flattener.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::flat {

Item FunctionFlattener::mark(const ir::Inst& inst) {
  Mark made{ir::markOf(inst), place};
  if (made.kind == ir::Mark::Copy)
    return frame->items[inst.operands[0].index];
  if (made.kind == ir::Mark::End && !made.isStop())
    return {};

  const auto append = [&](const Mark& each, const Values& operands) {
    parent.kernel.marks.push_back(each);
    return out.append({.op = Op::Intrinsic,
                       .intrinsic = ir::Intrinsic::Watch,
                       .operands = operands,
                       .immediates = {static_cast<int64_t>(parent.kernel.marks.size()) - 1}});
  };
  const auto heldAs = [](ir::TypeId type, Cells& cells) { return Held{type, &cells.layout, cells.space}; };

  if (made.kind == ir::Mark::Unset) {
    Values cells;
    for (const Cell& cell : parent.cells.of(typeOf(inst.results[0]))) {
      made.held = {heldAs(cell.array, parent.cells)};
      if (cell.array)
        append(made, {cells.emplace_back(storage.allocate(cell.array))});
      else
        cells.push_back(out.addResult(append(made, {}), cell.type));
    }
    return {cells};
  }

  Values operands;
  for (const auto [index, operand] : llvm::enumerate(inst.operands)) {
    if (index < made.shown.size() && made.shown[index].role == ir::Shown::Address) {
      const Location location = locationOf(operand);
      made.held.push_back(heldAs(types[typeOf(operand)].element, storage.cellsAt(location)));
      operands.push_back(location.address);
    } else {
      made.held.push_back(heldAs(typeOf(operand), parent.cells));
      operands.append(cellsOf(operand));
    }
  }
  append(made, operands);
  return {};
}

} // namespace patois::flat
