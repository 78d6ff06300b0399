// `patois run JOB.json`.
#include "runtime/tasks/job.h"
#include "server/worker/commands.h"

#include <chrono>

namespace patois::worker {

void runJob(Job& job) {
  const Request& request = job.request;
  const auto started = std::chrono::steady_clock::now();
  if (!request.bindings.empty() || request.repeat != 1 || request.groups != Request().groups)
    return job.fail(
        2, llvm::createStringError("a job file says what to bind and launch: leave out --bind, --groups and --repeat"));
  const auto file = job.files.read(request.file);
  if (!file)
    return job.fail(2, llvm::createStringError("cannot read '" + request.file + "': " + file.getError().message()));
  const std::optional<tasks::JobDescription> description = tasks::readJob(**file, job.reply.diagnostics);
  pipeline::Compilation* compilation = description ? job.load(request.language, description->source) : nullptr;
  if (!description || !compilation)
    return;
  if (request.compiler != "patois")
    return job.fail(2, llvm::createStringError("a job file cannot be run with --compiler slangc"));
  llvm::Expected<std::unique_ptr<devices::Device>> device = openDevice(request);
  if (!device)
    return job.fail(2, device.takeError());

  tasks::Job graph(*description, *compilation, **device, job.plan(request.device != "cpu"), job.reply.diagnostics);
  if (!graph.prepare() || request.onlyChecks)
    return;
  const data::Timing timing{
      request.device, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count()};
  job.progress({"running"});
  if (graph.run(request.backend == "graph" ? devices::Backend::Graph : devices::Backend::Stream, request.strict))
    job.reply.output = graph.printOutputs(data::formatNamed(request.format), timing);
  job.reply.log = graph.log;
}

} // namespace patois::worker
