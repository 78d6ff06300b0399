// The commands that `patois-worker` serves: `run`, `checkpoints` and `compile`.
#include "analysis/base/disk_files.h"
#include "server/cli/commands.h"
#include "server/cli/report.h"
#include "server/process/worker_process.h"
#include "server/views/checkpoints_page.h"

#include <nlohmann/json.hpp>

namespace patois::cli {

int delegate(worker::Request request, const SourceArguments& source, const std::string& output) {
  DiskFiles files;
  const std::string path = normalPath(request.file);
  if (request.command != worker::Command::Devices) {
    const auto project = openProject(projectRootOf(path), files, source);
    if (!project)
      return BadUsage;
    if (llvm::Error error = project->prepare(request, source.configuration))
      return fail(llvm::toString(std::move(error)));
  }

  const bool isPage = request.command == worker::Command::Checkpoints && request.format == "html";
  if (isPage)
    request.format = "json";
  worker::Reply reply;
  process::WorkerProcess::start(*uv_default_loop(), request,
                                {.done = [&](worker::Reply given) { reply = std::move(given); }});
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);

  if (isPage && !reply.output.empty())
    reply.output =
        views::checkpointsPage(path, nlohmann::json::parse(reply.output), nullptr, [&](const std::string& name) {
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
  llvm::Error written = llvm::writeToOutput(output, [&](llvm::raw_ostream& out) {
    out << reply.output;
    return llvm::Error::success();
  });
  return written ? fail("cannot write " + llvm::toString(std::move(written))) : Success;
}

} // namespace patois::cli
