// Runs a graph: launches on the device and host tasks here, with a copy only when the other side needs the data.
#include "runtime/data/reports.h"
#include "runtime/tasks/state.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

#include <chrono>
#include <utility>

namespace patois::tasks {
namespace {

constexpr size_t mostTimedTasks = 250'000;
/// A loop goes to the device in batches that take about this long, so that progress is seen and can be cancelled.
constexpr double batchMs = 50;

double workOf(llvm::ArrayRef<Step> steps) {
  double work = 0;
  for (const Step& step : steps)
    work += step.repeats * (static_cast<double>(step.tasks.size()) + workOf(step.steps)) / std::max(step.period, 1U);
  return work;
}

class Run {
public:
  Run(State& state, const RunOptions& options) : state(state), options(options), total(workOf(state.steps)) {}

  /// `pass` is that of the innermost loop.
  void perform(llvm::ArrayRef<Step> steps, uint32_t pass) {
    for (const Step& step : steps) {
      if (state.isStopping)
        return;
      if (!step.launches.empty())
        launch(step);
      else if (!step.tasks.empty())
        callHost(step.tasks[0]);
      else if (step.period == 0)
        loop(step);
      else if (pass % step.period == 0)
        perform(step.steps, pass);
    }
  }

  double deviceMs = 0;

private:
  double now() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
  }
  bool isTraced() const { return options.traces && state.timeline.size() < mostTimedTasks; }

  void advance(double work) {
    done += work;
    if (options.progress && !options.progress(std::min(done / total, 1.0)))
      refuse("the run was cancelled");
  }

  void loop(const Step& step) {
    const llvm::SaveAndRestore outerPasses(state.passes);
    const double doneAtEnd = done + workOf(step);
    for (uint32_t pass = 0; pass < step.repeats && !state.isStopping; ++pass) {
      state.passes = passesByLoop[&step]++;
      for (const uint32_t index : step.indices)
        std::memcpy(state.bytesToReplace(state.items[index]).data(), &pass, sizeof pass);
      perform(step.steps, pass);
    }
    state.isStopping = false;
    done = std::max(done, doneAtEnd);
  }

  void callHost(uint32_t index) {
    const double start = now();
    state.hostTask = &state.tasks[index];
    const auto leave = llvm::make_scope_exit([&] { state.hostTask = nullptr; });
    state.hostTask->host();
    if (isTraced())
      state.timeline.push_back({index, std::nullopt, start, now()});
    advance(1);
  }

  void launch(const Step& step) {
    for (const uint32_t task : step.tasks) {
      state.prepare(state.tasks[task]);
      state.noteWrites(state.tasks[task]);
    }

    uint64_t batch = 1;
    for (uint32_t left = step.repeats; left > 0;) {
      const auto count = static_cast<uint32_t>(isTraced() ? 1 : std::min<uint64_t>(batch, left));
      const double start = now();
      execute(step, count);
      batch = now() - start < batchMs ? 4 * uint64_t{count} : count;
      left -= count;
      collectFaults(step);
      advance(static_cast<double>(count) * static_cast<double>(step.tasks.size()));
    }
  }

  void execute(const Step& step, uint32_t repeats) {
    std::vector<devices::Span> spans;
    state.device.timeline = isTraced() ? &spans : nullptr;
    const auto detach = llvm::make_scope_exit([&] { state.device.timeline = nullptr; });
    // Commands that a shader device has recorded hold the values of plain parameters.
    const auto takesUniforms = [&](uint32_t task) { return !state.tasks[task].uniforms.empty(); };
    const bool replays =
        options.backend == Backend::Graph && !(state.device.runsShaders() && llvm::any_of(step.tasks, takesUniforms));
    const auto backend = replays ? devices::Backend::Graph : devices::Backend::Stream;
    const double time = require(state.device.execute(step.launches, repeats, backend));
    deviceMs += time;
    const double start = std::max(now() - time, 0.0);
    // A device that cannot time single launches shows each as lasting while they all do.
    if (isTraced() && spans.empty())
      for (uint32_t i = 0; i < step.launches.size(); ++i)
        spans.push_back({i, i, 0, time});
    for (const devices::Span& span : spans)
      state.timeline.push_back({step.tasks[span.launch], span.lane, start + span.startMs, start + span.endMs});
  }

  void collectFaults(const Step& step) {
    const uint64_t first = step.launches.front().block;
    require(state.device.download(first, step.end - first));
    Diagnostics& known = state.compilation.diagnostics;
    const size_t before = known.size();
    for (const uint32_t index : step.tasks) {
      const Task& task = state.tasks[index];
      state.image.faults = task.faults;
      state.image.unbound = task.unbound;
      for (Diagnostic& fault : data::faultsOf(*task.kernel->code, state.image, options.strict))
        if (llvm::none_of(
                known, [&](const Diagnostic& other) { return other.code == fault.code && other.place == fault.place; }))
          known.push_back(std::move(fault));
    }
    llvm::append_range(known, std::exchange(state.device.findings, {}));
    if (known.size() != before)
      state.requireCompiled();
  }

  State& state;
  const RunOptions& options;
  const std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
  const double total;
  double done = 0;
  llvm::DenseMap<const Step*, uint64_t> passesByLoop;
};

} // namespace

double Graph::run(const RunOptions& options) {
  if (state->open != &state->steps || state->usedInSet || state->hostTask)
    refuse("a graph cannot be run from inside one of its own tasks");
  if (!state->hasRun) {
    try {
      state->placeData();
    } catch (const std::bad_alloc&) {
      refuse("out of memory: the data takes " + llvm::Twine(state->dataBytes >> 20) + " MiB");
    }
    require(state->device.upload(state->image));
    state->hasRun = true;
  }
  state->timeline.clear();
  Run run(*state, options);
  run.perform(state->steps, 0);
  return run.deviceMs;
}

std::string Graph::log() {
  std::string text;
  for (const Task& task : state->tasks) {
    state->image.log = task.log;
    text += task.kernel ? data::logOf(*task.kernel->code, state->image) : "";
  }
  return text;
}

} // namespace patois::tasks
