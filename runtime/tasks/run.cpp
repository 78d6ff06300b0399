// Runs a graph: launches on the device and host tasks here, with a copy only when the other side needs the data.
#include "runtime/data/arrays.h"
#include "runtime/data/reports.h"
#include "runtime/tasks/state.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <chrono>

namespace patois::tasks {
namespace {

constexpr size_t mostTimedTasks = 250'000;
/// A loop goes to the device in batches that take about this long, so that progress is seen and can be cancelled.
constexpr double batchMs = 50;

/// Gives the data that launches use its place after their blocks, in the order of first use, and moves it there.
void placeData(State& state) {
  data::Image& image = state.image;
  uint64_t end = image.bytes.size();
  std::vector<Item*> placed;
  const auto allocate = [&](uint64_t bytes) {
    // Before each is room for a buffer's counter or a texture's header.
    const uint64_t start = llvm::alignTo(end, data::Image::alignment) + data::Image::alignment;
    end = start + bytes;
    return start;
  };
  for (const Link& link : state.links) {
    Item& item = state.items[link.item];
    if (std::exchange(item.isInImage, true))
      continue;
    placed.push_back(&item);
    item.values.offset = allocate(item.values.bytes);
    item.rowsOffset = item.values.rows.empty() ? 0 : allocate(sizeof(uint32_t) * item.values.rows.size());
  }
  image.bytes.resize(llvm::alignTo(end + 1, data::Image::alignment));
  for (Item* item : placed) {
    if (item->contents.empty() && item->values.bytes != 0)
      image.zeros.emplace_back(item->values.offset, item->values.bytes);
    llvm::copy(std::exchange(item->contents, {}), image.bytes.data() + item->values.offset);
    for (const auto [index, offset] : llvm::enumerate(item->values.rows))
      image.write(item->rowsOffset + sizeof(uint32_t) * index, static_cast<uint32_t>(offset));
  }
  for (const Link& link : state.links) {
    const Item& item = state.items[link.item];
    const uint64_t header = link.part == Link::Texture ? data::writeTextureHeader(image, item.values) : 0;
    const bool isRows = link.part == Link::Rows;
    image.write(link.slot, isRows ? item.rowsOffset : item.values.offset - header);
    image.write<uint64_t>(link.slot + layout::addressBytes,
                          isRows ? sizeof(uint32_t) * item.values.rows.size() : item.values.bytes + header);
    image.addresses.insert(link.slot);
  }
}

double workOf(llvm::ArrayRef<Step> steps) {
  double work = 0;
  for (const Step& step : steps)
    work += step.repeats * (static_cast<double>(step.tasks.size()) + workOf(step.steps));
  return work;
}

class Run {
public:
  Run(State& state, const RunOptions& options) : state(state), options(options), total(workOf(state.steps)) {}

  void perform(llvm::ArrayRef<Step> steps) {
    for (const Step& step : steps) {
      if (!step.launches.empty())
        launch(step);
      else if (!step.tasks.empty())
        callHost(step.tasks[0]);
      for (uint32_t i = 0; i < step.repeats && !step.steps.empty(); ++i)
        perform(step.steps);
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
      const Uses& uses = state.tasks[task].uses;
      for (const uint32_t index : llvm::concat<const uint32_t>(uses.reads, uses.writes))
        if (Item& item = state.items[index]; std::exchange(item.isStaleOnDevice, false))
          require(state.device.update(item.values.offset, item.values.bytes));
      for (const uint32_t index : uses.writes)
        state.items[index].isStaleOnHost = true;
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
    const auto backend = options.backend == Backend::Graph ? devices::Backend::Graph : devices::Backend::Stream;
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
    if (known.size() != before)
      state.requireCompiled();
  }

  State& state;
  const RunOptions& options;
  const std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
  const double total;
  double done = 0;
};

} // namespace

double Graph::run(const RunOptions& options) {
  if (state->open != &state->steps || state->usedInSet || state->hostTask)
    refuse("a graph cannot be run from inside one of its own tasks");
  if (!state->hasRun) {
    try {
      placeData(*state);
    } catch (const std::bad_alloc&) {
      refuse("out of memory: the data takes " + llvm::Twine(state->dataBytes >> 20) + " MiB");
    }
    require(state->device.upload(state->image));
    state->hasRun = true;
  }
  state->timeline.clear();
  Run run(*state, options);
  run.perform(state->steps);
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
