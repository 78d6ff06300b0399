// The commands that `patois-worker` serves.
#include "analysis/base/disk_files.h"
#include "analysis/base/replace_file.h"
#include "server/cli/commands.h"
#include "server/cli/job_progress.h"
#include "server/cli/report.h"
#include "server/process/worker_process.h"
#include "server/project/test_lines.h"
#include "server/views/checkpoints_page.h"

#include <nlohmann/json.hpp>

namespace patois::cli {
namespace {

/// A shell's status for a command that a signal ended is this plus its number.
constexpr int signalStatus = 128;

/// The worker's reply, and the signal that made it end early, or 0.
std::pair<worker::Reply, int> serve(const worker::Request& request) {
  worker::Reply reply;
  const bool drawsProgress = worker::isJobFile(request.file) && llvm::errs().is_displayed();
  const auto draw = drawsProgress ? std::function<void(const worker::Progress&)>(JobProgress()) : nullptr;
  process::WorkerProcess* running = nullptr;
  const auto done = [&](worker::Reply given) {
    reply = std::move(given);
    running = nullptr;
  };

  running = &process::WorkerProcess::start(request, {draw, done});
  const int signal = system::runLoop([&] {
    if (running)
      running->cancel();
  });
  if (drawsProgress)
    llvm::errs() << "\r\033[K";
  return {std::move(reply), signal};
}

/// False after saying why not.
bool prepareInProject(worker::Request& request, const SourceArguments& source, FileSystem& files) {
  const auto project = openProject(projectRootOf(normalPath(request.file)), files, source);
  if (!project)
    return false;
  // For the folders of their imports. The worker says which cannot be read.
  for (const std::string& other : request.linked)
    std::ignore = project->open(normalPath(other), source.configuration);
  if (llvm::Error error = project->prepare(request, source.configuration)) {
    fail(llvm::toString(std::move(error)));
    return false;
  }
  return true;
}

void prepareAlone(worker::Request& request, const CompilerFlags& flags) {
  LanguageOptions& options = request.language;
  llvm::cantFail(applyCompilerFlags(flags, normalPath("."), options));
  if (!options.entryPoints.empty() && options.entryPoints.back().name.empty())
    options.entryPoints.back().name = "main";
  request.constants = constantsIn(flags);
}

} // namespace

int delegate(worker::Request request, const SourceArguments& source, const std::string& output) {
  DiskFiles files;
  const std::string path = normalPath(request.file);
  project::noteOwnFlags(source.flags, request);
  if (source.isOutsideProjects)
    prepareAlone(request, source.flags);
  else if (request.command != worker::Command::Devices && !prepareInProject(request, source, files))
    return BadUsage;

  const bool isPage = request.command == worker::Command::Checkpoints && request.format == "html";
  if (isPage)
    request.format = "json";
  auto [reply, signal] = serve(request);
  if (signal != 0) {
    fail("interrupted");
    return signalStatus + signal;
  }
  if (isPage && !reply.output.empty())
    reply.output = views::checkpointsPage(path, nlohmann::json::parse(reply.output), nullptr, nullptr,
                                          [&](const std::string& name) {
                                            const auto file = files.read(normalPath(name));
                                            return file ? *file : nullptr;
                                          });
  printText(locate(reply.diagnostics), llvm::errs());
  llvm::errs() << reply.log;
  if (!reply.failure.empty())
    fail(reply.failure);
  if (output.empty() || reply.status != Success) {
    llvm::outs() << reply.output;
    return reply.status;
  }
  llvm::Error error = replaceFile(output, reply.output);
  return error ? fail(llvm::toString(std::move(error))) : Success;
}

} // namespace patois::cli
