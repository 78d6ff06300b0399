// `patois run JOB.json`.
#include "analysis/base/replace_file.h"
#include "runtime/data/arrays.h"
#include "runtime/data/json_numbers.h"
#include "runtime/devices/names.h"
#include "runtime/tasks/job.h"
#include "server/worker/commands.h"
#include "server/worker/sparkline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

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
  if (request.fill >= 0)
    return llvm::createStringError("a job file gives its own data: leave out --fill");
  if (request.profiles)
    return llvm::createStringError("--profile is for one kernel; --trace times the tasks of a job file");
  if (request.repeat != 1 || request.groups != Request().groups)
    return llvm::createStringError("a job file says what to launch: leave out --groups and --repeat");
  return llvm::Error::success();
}

/// Passes a job's progress on when it has changed, and what it has logged at most a few times a second.
class Reporter {
public:
  Reporter(Invocation& invocation, const tasks::Job& job) : invocation(invocation), job(job), sent(job.logs.size()) {}

  bool operator()(double share) {
    constexpr std::chrono::milliseconds pause(50);
    Progress step{"running", static_cast<uint32_t>(100 * share)};
    const auto now = std::chrono::steady_clock::now();
    const bool hasAdvanced = std::exchange(shown, step.percent) != step.percent;
    if (!hasAdvanced && now - lastSent < pause)
      return true;

    for (const auto [series, next] : llvm::zip(job.logs, sent))
      if (!series.samples.empty() && series.samples.back().step >= next) {
        step.logged.push_back({series.name, series.samples.back().step, series.samples.back().value});
        next = series.samples.back().step + 1;
      }
    if (hasAdvanced || !step.logged.empty()) {
      lastSent = now;
      invocation.progress(step);
    }
    return true;
  }

private:
  Invocation& invocation;
  const tasks::Job& job;
  uint32_t shown = 0;
  /// For each series: the first step that has not been sent.
  std::vector<uint64_t> sent;
  std::chrono::steady_clock::time_point lastSent;
};

std::string withLogs(std::string outputs, const tasks::Job& job, data::Format format) {
  constexpr size_t plotWidth = 50;
  if (job.logs.empty() || (format != data::Format::Json && format != data::Format::Table))
    return outputs;

  nlohmann::ordered_json logs;
  std::string plots;
  for (const tasks::Series& series : job.logs) {
    nlohmann::ordered_json& log = logs[series.name];
    log["steps"] = log["values"] = nlohmann::ordered_json::array();
    std::vector<double> values;
    for (const tasks::Sample& sample : series.samples) {
      log["steps"].push_back(sample.step);
      log["values"].push_back(data::jsonOf(values.emplace_back(sample.value)));
    }
    if (!values.empty())
      plots += llvm::formatv("{0}: {1} {2} at step {3}\n", series.name, llvm::format("%.4g", values.front()),
                             sparkline(values, plotWidth), series.samples.back().step);
  }
  if (format == data::Format::Table)
    return plots + outputs;

  auto report = nlohmann::ordered_json::parse(outputs);
  report["logs"] = std::move(logs);
  return report.dump() + "\n";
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

  tasks::Job job(
      *description,
      std::make_unique<tasks::State>(*compilation, **device, invocation.plan(devices::isGpu(request.device))),
      invocation.reply.diagnostics);
  if (!job.prepare() || request.onlyChecks)
    return;
  if (llvm::Error error = request.dot.empty() ? llvm::Error::success() : replaceFile(request.dot, job.graph.dot()))
    return invocation.refuse(std::move(error));
  const data::Timing timing{
      request.device, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count()};

  invocation.progress({"running"});
  const data::Format format = data::formatNamed(request.format);
  if (job.run({request.backend == "graph" ? tasks::Backend::Graph : tasks::Backend::Stream, request.strict,
               !request.trace.empty(), Reporter(invocation, job)}))
    invocation.reply.output = withLogs(job.printOutputs(format, timing), job, format);
  invocation.reply.log = job.graph.log();
  if (llvm::Error error =
          request.trace.empty() ? llvm::Error::success() : replaceFile(request.trace, job.graph.trace()))
    invocation.refuse(std::move(error));
}

} // namespace patois::worker
