// The static assertions that only optimising can decide. One that holds has been folded away by now.
#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::transforms {
using namespace ir;

namespace {

Diagnostic errorOf(const Inst& trap) {
  const auto [number, message] = trap.text.text().split(": ");
  Diagnostic error{.place = trap.place, .message = message.str()};
  number.drop_front().getAsInteger(10, error.code);
  return error;
}

} // namespace

Inst staticTrap(uint32_t code, llvm::StringRef message, Place place) {
  const std::string text = Diagnostic{.code = code}.codeText() + ": " + message.str();
  return {.op = Op::Trap, .flags = Static, .text = Name(text), .place = place};
}

void checkAssertions(const Module& module, Undecided undecided, Diagnostics& diagnostics) {
  constexpr Message<> notConstant{41402, "the condition of this static assertion is not known while compiling"};

  for (const FunctionId id : reachableFunctions(module)) {
    const Function& function = module.functions[id];
    if (!function.body)
      continue;

    llvm::DenseSet<InstId> guarded;
    forEachInst(function, function.body, [&](InstId each) {
      const Inst& inst = function.insts[each];
      if (!(inst.flags & Static))
        return;
      if (inst.op == Op::If)
        guarded.insert(terminatorOf(function, inst.blocks[1]));
      else if (inst.op == Op::Trap && !guarded.contains(each))
        diagnostics.push_back(errorOf(inst));
      else if (inst.op == Op::Trap && undecided == Undecided::AreErrors)
        diagnostics.push_back({.code = notConstant.code, .place = inst.place, .message = notConstant.format});
    });
  }
}

} // namespace patois::transforms
