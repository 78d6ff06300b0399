// A mark's immediates are its kind, its sweep and each operand's role. Its text has a line for the function, then two
// for each operand: the name and the type.
#include "analysis/ir/marks.h"

#include "analysis/ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::ir {

bool hasMarks(const Function& function) {
  bool found = false;
  forEachInst(function, function.body, [&](InstId id) { found |= isMark(function.insts[id]); });
  return found;
}

Mark markOf(const Inst& inst) {
  llvm::SmallVector<llvm::StringRef> lines;
  inst.text.text().split(lines, '\n');

  Mark mark{static_cast<Mark::Kind>(inst.immediates[0]), static_cast<Mark::Sweep>(inst.immediates[1]), lines[0].str()};
  for (const auto [index, role] : llvm::enumerate(llvm::drop_begin(inst.immediates, 2)))
    mark.shown.push_back({lines[2 * index + 1].str(), lines[2 * index + 2].str(), static_cast<Shown::Role>(role)});
  return mark;
}

Inst instOf(const Mark& mark, llvm::ArrayRef<ValueId> operands) {
  Inst inst{.op = Op::Intrinsic,
            .intrinsic = Intrinsic::Watch,
            .operands = {operands.begin(), operands.end()},
            .immediates = {mark.kind, mark.sweep}};

  std::string text = mark.function;
  for (const Shown& shown : mark.shown) {
    text += "\n" + shown.name + "\n" + shown.type;
    inst.immediates.push_back(shown.role);
  }
  inst.text = Name(text);
  return inst;
}

ValueId withoutCopies(const Function& function, ValueId value) {
  const Inst* inst = definitionOf(function, value);
  for (; inst && isMark(*inst, Mark::Copy); inst = definitionOf(function, value))
    value = inst->operands[0];
  return value;
}

} // namespace patois::ir
