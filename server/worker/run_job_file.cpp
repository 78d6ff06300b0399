// `patois run JOB.json`.
#include "analysis/base/replace_file.h"
#include "runtime/data/arrays.h"
#include "runtime/tasks/job.h"
#include "server/worker/commands.h"

#include <llvm/ADT/STLExtras.h>

#include <chrono>

namespace patois::worker {
namespace {

/// `--bind` replaces contents, and `--save` is a last task.
llvm::Error applyOptions(const Request& request, tasks::JobDescription& description) {
  for (const auto& [name, value] :
       llvm::concat<const std::pair<std::string, std::string>>(request.bindings, request.saves))
    if (llvm::none_of(description.data,
                      [&name = name](const tasks::DataDescription& data) { return data.name == name; }))
      return llvm::createStringError("the job has no data '" + name + "'");
  for (tasks::DataDescription& data : description.data)
    for (const auto& [name, value] : request.bindings) {
      if (data.name != name)
        continue;
      // One value fills the shape that the data has. A list or a file brings its own.
      const bool isOneValue =
          !data::isArrayFile(value) && !llvm::StringRef(value).ltrim().starts_with("[") && !value.starts_with("zeros:");
      data.contents = value;
      data.isFill = isOneValue && data.offsets.empty();
      if (!isOneValue)
        data.shape.clear();
    }
  for (const auto& [name, path] : request.saves)
    description.tasks.push_back({.kind = tasks::TaskDescription::Save,
                                 .name = name,
                                 .range = description.tasksRange,
                                 .file = normalPath(path)});
  return llvm::Error::success();
}

llvm::Error refuseOptions(const Request& request) {
  if (request.compiler != "patois")
    return llvm::createStringError("a job file cannot be run with --compiler slangc");
  if (request.repeat != 1 || request.groups != Request().groups)
    return llvm::createStringError("a job file says what to launch: leave out --groups and --repeat");
  return llvm::Error::success();
}

} // namespace

void runJobFile(Invocation& invocation) {
  const Request& request = invocation.request;
  const auto started = std::chrono::steady_clock::now();
  if (llvm::Error error = refuseOptions(request))
    return invocation.refuse(std::move(error));
  const auto file = invocation.files.read(request.file);
  if (!file)
    return invocation.refuse("cannot read '" + request.file + "': " + file.getError().message());
  std::optional<tasks::JobDescription> description = tasks::readJob(**file, invocation.reply.diagnostics);
  if (!description)
    return;
  if (llvm::Error error = applyOptions(request, *description))
    return invocation.refuse(std::move(error));
  if (const auto source = invocation.files.read(description->source); !source) {
    const FileRange whole{file->get(), 0, static_cast<uint32_t>((*file)->text().size())};
    return invocation.reply.diagnostics.push_back(tasks::problemAt(
        whole, "the 'source' " + description->source + " cannot be read: " + source.getError().message()));
  }
  pipeline::Compilation* compilation = invocation.load(request.language, description->source);
  if (!compilation)
    return;
  llvm::Expected<std::unique_ptr<devices::Device>> device = invocation.openDevice();
  if (!device)
    return invocation.refuse(device.takeError());

  tasks::Job job(*description,
                 std::make_unique<tasks::State>(*compilation, **device, invocation.plan(request.device != "cpu")),
                 invocation.reply.diagnostics);
  if (!job.prepare() || request.onlyChecks)
    return;
  if (llvm::Error error = request.dot.empty() ? llvm::Error::success() : replaceFile(request.dot, job.graph.dot()))
    return invocation.refuse(std::move(error));
  const data::Timing timing{
      request.device, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count()};

  uint32_t shown = 0;
  invocation.progress({"running"});
  const auto report = [&](double share) {
    if (const auto percent = static_cast<uint32_t>(100 * share); std::exchange(shown, percent) != percent)
      invocation.progress({"running", percent});
    return true;
  };
  if (job.run({request.backend == "graph" ? tasks::Backend::Graph : tasks::Backend::Stream, request.strict,
               !request.trace.empty(), report}))
    invocation.reply.output = job.printOutputs(data::formatNamed(request.format), timing);
  invocation.reply.log = job.graph.log();
  if (llvm::Error error =
          request.trace.empty() ? llvm::Error::success() : replaceFile(request.trace, job.graph.trace()))
    invocation.refuse(std::move(error));
}

} // namespace patois::worker
