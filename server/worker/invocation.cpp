#include "server/worker/invocation.h"

#include "analysis/base/module_file.h"
#include "server/worker/linking.h"
#include "server/worker/modules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace patois::worker {

llvm::ErrorOr<std::shared_ptr<const SourceFile>> NotedFiles::read(llvm::StringRef path) {
  paths.insert(normalPath(path));
  if (prefersSources && isModuleFile(path) && read(path.drop_back(moduleEnding.size()).str() + ".slang"))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return files.read(path);
}

Invocation::Invocation(const Request& request, std::function<void(const Progress&)> progress)
    : request(request), progress(std::move(progress)) {
  for (const auto& [path, text] : request.unsaved)
    files.setBuffer(path, text);
}

llvm::Error Invocation::open(const LanguageOptions& options, llvm::StringRef path) {
  compilation.emplace(units, options);
  for (const std::string& other : request.linked)
    if (!isModuleFile(other))
      compilation->program.join(other);
  if (llvm::Error error = compilation->load(path))
    return error;
  return checkModules(compilation->program);
}

llvm::Error Invocation::link(const LanguageOptions& options, llvm::StringRef path) {
  if (llvm::Error error = joinInputs(request, files))
    return error;
  if (llvm::Error error = open(options, path))
    return error;

  llvm::Expected<std::string> exports = exportsFor(request, *compilation);
  if (!exports)
    return exports.takeError();
  if (!exports->empty()) {
    files.setBuffer(path, (*files.read(path))->text().str() + *exports);
    if (llvm::Error error = open(options, path))
      return error;
  }
  return compilation->hasErrors() ? llvm::Error::success() : checkConformances(request, *compilation);
}

pipeline::Compilation* Invocation::load(LanguageOptions options, llvm::StringRef path) {
  progress({"compiling"});
  path = path.empty() ? request.file : path;
  // So that an `import` of a linked module finds that file.
  for (const std::string& other : request.linked)
    if (isModuleFile(other))
      options.includeFolders.push_back(llvm::sys::path::parent_path(normalPath(other)).str());

  if (llvm::Error error = std::exchange(isLinked, true) ? open(options, path) : link(options, path)) {
    refuse(std::move(error));
    return nullptr;
  }
  return compilation->hasErrors() ? nullptr : &*compilation;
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
  if (compilation)
    llvm::append_range(reply.diagnostics, compilation->program.finish(std::exchange(compilation->diagnostics, {})));
  if (reply.status == 0 && hasErrors(reply.diagnostics))
    reply.status = 1;
  return reply;
}

} // namespace patois::worker
