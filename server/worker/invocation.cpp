#include "server/worker/invocation.h"

#include <llvm/ADT/STLExtras.h>
namespace patois::worker {

Invocation::Invocation(const Request& request, std::function<void(const Progress&)> progress)
    : request(request), progress(std::move(progress)) {
  for (const auto& [path, text] : request.unsaved)
    files.setBuffer(path, text);
}

pipeline::Compilation* Invocation::load(LanguageOptions options, llvm::StringRef path) {
  progress({"compiling"});
  const driver::Inputs inputs{.file = path.empty() ? request.file : path.str(),
                              .linked = request.linked,
                              .constants = request.constants,
                              .ownConstants = request.ownConstants,
                              .ownConformances = request.ownConformances,
                              .makesModule = request.format == moduleTarget};
  if (llvm::Error error = disk.loader.load(inputs, std::move(options))) {
    refuse(std::move(error));
    return nullptr;
  }
  return loaded()->hasErrors() ? nullptr : loaded();
}

autodiff::PlanOptions Invocation::plan(bool isGpu) const {
  // What is replayed has no marks, so a finding there would name the wrong call and the wrong sweep.
  const bool isMarked = request.sanitizes || debugger;
  const std::string name = request.checkpoints.empty() && isMarked ? "store" : request.checkpoints;
  autodiff::PlanOptions options{.tellsPhases = request.profiles};
  if (name == "store" || name == "recompute")
    options.policy = name == "store" ? autodiff::Policy::StoreEverything : autodiff::Policy::RecomputeEverything;
  else if (name == "sparse" || (name.empty() && isGpu))
    options.costs = autodiff::gpuCosts;

  // Nobody would hear of a trap in compiled code.
  if (request.command == Command::Compile || request.replaysLongLoops)
    options.outrun = autodiff::Outrun::Replay;
  return options;
}

std::optional<devices::InterpreterOptions> Invocation::interpreter() const {
  if (request.device != "interpreter")
    return std::nullopt;
  return {{request.lanes, request.sanitizes ? devices::allChecks() : std::vector<uint32_t>(), debugger}};
}

llvm::Expected<std::unique_ptr<devices::Device>> Invocation::openDevice() const {
  if (const auto options = interpreter())
    return devices::openInterpreter(*options);
  return devices::open(request.device, request.lanes);
}

void Invocation::end(int status, const llvm::Twine& failure) {
  reply.status = status;
  reply.failure = failure.str();
}

const Reply& Invocation::finish() {
  if (pipeline::Compilation* compilation = loaded())
    llvm::append_range(reply.diagnostics, compilation->program.finish(std::exchange(compilation->diagnostics, {})));
  if (reply.status == 0 && hasErrors(reply.diagnostics))
    reply.status = 1;
  return reply;
}

} // namespace patois::worker
