#include "server/worker/commands.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::worker {

Job::Job(const Request& request, std::function<void(const Progress&)> progress)
    : request(request), progress(std::move(progress)) {
  for (const auto& [path, text] : request.unsaved)
    files.setBuffer(path, text);
}

pipeline::Compilation* Job::load(LanguageOptions options, llvm::StringRef path) {
  progress({"compiling"});
  compilation.emplace(units, std::move(options));
  if (llvm::Error error = compilation->load(path.empty() ? request.file : path)) {
    fail(2, std::move(error));
    return nullptr;
  }
  return compilation->hasErrors() ? nullptr : &*compilation;
}

autodiff::PlanOptions Job::plan(bool isGpu) const {

  const std::string& name = request.checkpoints;
  if (name == "store" || name == "recompute")
    return {name == "store" ? autodiff::Policy::StoreEverything : autodiff::Policy::RecomputeEverything};
  return {.costs = name == "sparse" || (name.empty() && isGpu) ? autodiff::gpuCosts : autodiff::CostModel()};
}

void Job::fail(int status, llvm::Error error) {
  reply.status = status;
  reply.failure = llvm::toString(std::move(error));
}

const Reply& Job::finish() {
  if (compilation)
    llvm::append_range(reply.diagnostics, compilation->program.finish(std::exchange(compilation->diagnostics, {})));
  if (reply.status == 0 && hasErrors(reply.diagnostics))
    reply.status = 1;
  return reply;
}

} // namespace patois::worker
