// A call becomes a region that holds a copy of the callee, and that the callee's returns leave.
#include "analysis/ir/clone.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/phases.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {
using namespace ir;

void inlineCalls(Function& function, llvm::function_ref<const Function*(const Inst&)> bodyFor) {
  std::vector<InstId> calls;
  forEachInst(function, function.body, [&](InstId id) {
    if (function.insts[id].op == Op::Call)
      calls.push_back(id);
  });
  for (const InstId id : calls) {
    Inst& call = function.insts[id];
    const Function* callee = bodyFor(call);
    if (!callee)
      continue;
    Cloner cloner(*callee, function);
    cloner.returnTarget = id;
    cloner.flags = call.flags & (Checkpointed | Precise);
    // Messages and reports name the user's line, not the library's.
    if (callee->fromLibrary)
      cloner.place = call.place;
    for (const auto [parameter, argument] : llvm::zip(callee->blocks[callee->body].parameters, call.operands))
      cloner.values[parameter] = argument;
    const Phase phase = phaseOf(call);
    const uint32_t firstCopy = function.insts.size();
    call = {.op = Op::Region, .results = call.results, .blocks = {function.blocks.add({})}, .place = call.place};
    cloner.cloneInsts(callee->body, call.blocks[0]);
    for (uint32_t i = firstCopy; phase != Phase::Inherited && i < function.insts.size(); ++i)
      setPhase(function.insts[InstId(i)], within(phase, phaseOf(function.insts[InstId(i)])));
  }
}

} // namespace patois::transforms
