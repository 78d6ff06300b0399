// `patois compile`: a kernel as the text of a target.
#include "compiler/targets/cpu/compile.h"

#include "analysis/ir/print.h"
#include "compiler/targets/cuda/print.h"
#include "compiler/transforms/passes.h"
#include "runtime/devices/nvrtc.h"
#include "server/worker/commands.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::worker {

void compile(Job& job) {
  const std::string& target = job.request.format;
  const bool isCuda = target == "cuda" || target == "ptx";
  if (!isCuda && target != "llvm" && target != "ir")
    return job.fail(
        2, llvm::createStringError("the target '" + target + "' is not supported yet: use cuda, ptx, llvm or ir"));
  pipeline::Compilation* compilation = job.load(job.request.language);
  if (!compilation)
    return;
  llvm::Expected<TermId> entry = compilation->findKernel();
  if (!entry)
    return job.fail(2, entry.takeError());
  const ir::Module* module = compilation->compileKernel(
      *entry, {.targets = isCuda ? cuda::targetNames() : cpu::targetNames(), .plan = job.plan(isCuda)});
  if (!module)
    return;
  if (target == "ir") {
    for (const ir::FunctionId function : transforms::reachableFunctions(*module))
      job.reply.output += ir::print(*module, module->functions[function]);
    return;
  }

  layout::Layout layout(module->types, job.request.language.rowMajorMatrices);
  const flat::Kernel kernel = flat::flatten(*module, module->entryPoints[0], layout,
                                            isCuda ? cuda::flatOptions : cpu::flatOptions, compilation->diagnostics);
  if (compilation->hasErrors())
    return;
  llvm::Expected<std::string> text =
      target == "cuda" ? cuda::print(kernel)
      : isCuda         ? devices::compileCuda(cuda::print(kernel), std::nullopt)
               : cpu::compile(kernel, cpu::chooseLanes(kernel), cpu::Output::LlvmText, job.request.language.optimizes);
  if (!text)
    return job.fail(2, text.takeError());
  job.reply.output = std::move(*text);
}

} // namespace patois::worker
