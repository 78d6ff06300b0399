// The list of passes from concrete IR to the legal form.
#include "analysis/ir/validate.h"
#include "compiler/targets/shader/passes.h"
#include "compiler/transforms/passes.h"

namespace patois::shader {
namespace {

struct Pass {
  llvm::StringLiteral name;
  void (*run)(Job&);
  Facts needs = 0;
  Facts gives = 0;
};

constexpr Facts plain = Resolved | PlainArithmetic | PlainWaves;

constexpr Pass passes[] = {
    {"watching variables", watchVariables},
    {"finding what is passed", findPassed},
    {"optimising", optimizeSource},
    {"gathering sums", gatherSums},
    {"resolving", resolve, 0, Resolved},
    {"expanding arithmetic", expandArithmetic, Resolved, PlainArithmetic},
    {"expanding waves", expandWaves, Resolved, PlainWaves},
    {"cleaning up", cleanUp, plain},
    {"fitting to the stage", fitToStage, plain},
    {"checking textures", checkTextures, Resolved},
    {"ordering accesses", orderAccesses, Resolved},
    {"indexing in memory", indexInMemory, plain, IndexedInMemory},
    {"limiting exits", limitExits, Resolved, LimitedExits},
    {"collecting the interface", collectInterface, plain | IndexedInMemory | LimitedExits},
};

constexpr bool eachGetsWhatItNeeds() {
  Facts facts = 0;
  for (const Pass& pass : passes) {
    if ((pass.needs & ~facts) != 0)
      return false;
    facts |= pass.gives;
  }
  return true;
}
static_assert(eachGetsWhatItNeeds());

} // namespace

void Job::forEachFunction(llvm::function_ref<void(ir::Function&, const ir::EntryPoint&)> visit) {
  for (const ir::EntryPoint& entry : shader.module.entryPoints)
    for (const ir::FunctionId id : transforms::reachableFrom(shader.module, entry.function))
      visit(shader.module.functions[id], entry);
}

Shader legalize(ir::Module& source, const layout::ProgramLayout& parameters, const TargetOptions& options,
                Diagnostics& diagnostics) {
  Diagnostics found;
  Job job{source, parameters, options, found};
  Facts facts = 0;
  for (const Pass& pass : passes) {
    pass.run(job);
    if (hasErrors(found))
      break;

    facts |= pass.gives;
    if (ir::isValidationOn())
      job.forEachFunction([&](const ir::Function& function, const ir::EntryPoint&) {
        ir::abortOn(validateForm(job.shader, function, facts), job.shader.module, function, pass.name);
      });
  }
  diagnostics.insert(diagnostics.end(), found.begin(), found.end());
  return std::move(job.shader);
}

} // namespace patois::shader
