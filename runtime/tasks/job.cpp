#include "runtime/tasks/job.h"

#include "runtime/data/arrays.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <cmath>
#include <numeric>

namespace patois::tasks {

bool Job::attempt(llvm::function_ref<void()> action) {
  try {
    action();
    return true;
  } catch (const SourceError&) {
    return false;
  } catch (const Error& error) {
    problems.push_back(problemAt(range, error.what()));
  } catch (const std::bad_alloc&) {
    problems.push_back(problemAt(range, "out of memory"));
  }
  return false;
}

Data Job::find(const std::string& name) const {
  if (!dataByName.contains(name))
    refuse("there is no data '" + name + "'");
  return dataByName.lookup(name);
}

bool Job::prepare() {
  return attempt([&] {
    declareAll();
    add(description.tasks);
    range = description.outputsRange;
    for (const std::string& name : description.outputs)
      state.requireContents(find(name).index);
  });
}

/// Each after the data that it is like, whatever the order of the keys.
void Job::declareAll() {
  llvm::StringMap<const DataDescription*> waiting;
  for (const DataDescription& data : description.data)
    waiting[data.name] = &data;

  for (const DataDescription& data : description.data) {
    std::vector<const DataDescription*> chain;
    for (const DataDescription* next = waiting.lookup(data.name); next; next = waiting.lookup(next->like)) {
      chain.push_back(next);
      waiting.erase(next->name);
    }
    for (const DataDescription* each : llvm::reverse(chain)) {
      range = each->range;
      const auto isModel = [&](const DataDescription* other) { return other->name == each->like; };
      if (each == chain.back() && llvm::any_of(chain, isModel))
        refuse("'" + each->name + "' is like itself, by way of '" + each->like + "'");
      const Data declared = declare(*each);
      dataByName[each->name] = declared;
    }
  }
}

Data Job::declare(const DataDescription& data) {
  const std::optional<Contents> contents = data.contents;
  if (!data.like.empty() && (data.isFill || !contents))
    return data.type.empty() ? graph.like(data.name, find(data.like), contents)
                             : graph.like(data.name, data.type, find(data.like), contents);
  if (!data.like.empty())
    refuse("'" + data.name + "' is like '" + data.like + "', and can be given only one value");
  if (data.isFill || !contents)
    return graph.shaped(data.name, data.type, data.shape, contents);
  return data.offsets.empty() ? graph.data(data.name, data.type, *contents, data.shape)
                              : graph.rows(data.name, data.type, *contents, data.offsets);
}

void Job::add(llvm::ArrayRef<TaskDescription> tasks) {
  for (const TaskDescription& task : tasks) {
    range = task.range;
    switch (task.kind) {
    case TaskDescription::Drawing:
    case TaskDescription::Launch: addLaunch(task); break;
    case TaskDescription::Expect: addExpectation(task); break;
    case TaskDescription::Set: graph.set([&] { add(task.tasks); }); break;
    case TaskDescription::Repeat: graph.repeat(task.repeats, [&] { addLoop(task); }); break;
    case TaskDescription::Every: graph.every(task.repeats, [&] { add(task.tasks); }); break;
    case TaskDescription::Clear: graph.clear(find(task.name), task.value); break;
    case TaskDescription::Copy: graph.copy(find(task.name), find(task.destination)); break;
    case TaskDescription::Log: addLog(task); break;
    case TaskDescription::Stop: addStop(task); break;
    case TaskDescription::Save: addSave(task); break;
    }
  }
}

/// The index outlives its loop, until a later loop takes its name.
void Job::addLoop(const TaskDescription& task) {
  const bool isNamed = !task.name.empty();
  const auto taken = isNamed ? dataByName.find(task.name) : dataByName.end();
  if (taken != dataByName.end() && (!state.itemOf(taken->second).isIndex || openIndices.contains(task.name)))
    refuse("the index '" + task.name + "' has the name of other data");
  if (isNamed)
    dataByName[task.name] = graph.index(task.name);

  openIndices.insert(task.name);
  add(task.tasks);
  openIndices.erase(task.name);
}

void Job::addSave(const TaskDescription& task) {
  const Data data = find(task.name);
  const data::Output& values = state.itemOf(data).values;
  require(data::checkSavable(task.file, values, *values.rules));
  graph.host("save " + llvm::sys::path::filename(task.file).str(), {data}, {}, [this, &task, data] {
    range = task.range;
    graph.save(data, task.file);
    range = description.tasksRange;
  });
}

double Job::meanOf(Data data) {
  const std::vector<double> numbers = graph.read(data);
  return std::accumulate(numbers.begin(), numbers.end(), 0.0) / static_cast<double>(numbers.size());
}

void Job::addLog(const TaskDescription& task) {
  const Data data = find(task.name);
  const auto known = llvm::find_if(logs, [&](const Series& each) { return each.name == task.name; });
  Series& series = known == logs.end() ? logs.emplace_back(task.name) : *known;
  graph.host("log " + task.name, {data}, {}, [this, &series, data] {
    // Several tasks may log one name, and its steps must go on.
    const uint64_t next = series.samples.empty() ? 0 : series.samples.back().step + 1;
    series.add({std::max(state.passes, next), meanOf(data)});
  });
}

void Job::addStop(const TaskDescription& task) {
  const Data data = find(task.name);
  graph.stopIf("stop on " + task.name, {data}, [this, &task, data] {
    const double mean = meanOf(data);
    if (std::isnan(mean)) {
      range = task.range;
      refuse("'" + task.name + "' is NaN after " + llvm::Twine(state.passes) +
             " passes, so the loop cannot stop on it");
    }
    return mean < task.least || mean > task.most;
  });
}

void Job::addLaunch(const TaskDescription& task) {
  std::vector<Argument> arguments;
  for (const auto& [parameter, value] : task.constants)
    arguments.push_back({parameter, value});
  for (const auto& [parameter, name] : task.data)
    arguments.push_back({parameter, find(name)});
  if (task.kind == TaskDescription::Drawing) {
    Draw draw = task.draw;
    draw.size = task.threadsLike.empty() ? draw.size : graph.shapeOf(find(task.threadsLike));
    return graph.draw(draw, arguments);
  }

  const auto [x, y, z] = task.threads;
  graph.launch(task.name, task.threadsLike.empty() ? Threads(x, y, z) : Threads(find(task.threadsLike)), arguments);
}

void Job::addExpectation(const TaskDescription& task) {
  const Data data = find(task.name);
  graph.host("expect " + task.name, {data}, {}, [this, &task, data] {
    range = task.range;
    compare(task, data);
    range = description.tasksRange;
  });
  const Item& item = state.itemOf(data);
  const uint64_t count = item.count * data::scalarsOf(*item.values.rules, item.values.element).size();
  if (count != task.expected.size())
    refuse(llvm::formatv("'{0}' has {1} numbers, not {2}", task.name, count, task.expected.size()));
  if (!task.expectedOffsets.empty() && task.expectedOffsets != item.values.rows)
    refuse("the rows of '" + task.name + "' have other lengths");
}

void Job::compare(const TaskDescription& task, Data data) {
  const data::Output& values = state.itemOf(data).values;
  const std::vector<data::PlacedScalar> scalars = data::scalarsOf(*values.rules, values.element);
  for (const auto [index, found, wanted] : llvm::enumerate(graph.read(data), task.expected)) {
    // 0.1 is expected of the float that is nearest to it.
    const Scalar scalar = scalars[index % scalars.size()].scalar;
    std::array<uint8_t, sizeof(double)> nearest{};
    data::storeScalar(scalar, wanted, nearest.data());
    if ((isReal(scalar) && found == data::loadScalar(scalar, nearest.data())) ||
        (std::isnan(found) && std::isnan(wanted)) ||
        (std::isfinite(wanted) && std::abs(found - wanted) <= std::max(task.within, task.relative * std::abs(wanted))))
      continue;
    refuse(data::nameOfScalar(values, *values.rules, index) + " is " + data::numberText(scalar, found) + ", not " +
           data::numberText(Scalar::Double, wanted));
  }
}

bool Job::run(const RunOptions& options) {
  range = description.tasksRange;
  return attempt([&] {
    milliseconds = graph.run(options);
    for (const std::string& name : description.outputs)
      graph.bytesOf(find(name));
  });
}

std::string Job::printOutputs(data::Format format, data::Timing timing) {
  timing.kernelMs = milliseconds;
  data::Image shown;
  for (const std::string& name : description.outputs) {
    Item& item = state.itemOf(find(name));
    shown.outputs.emplace_back(item.values).offset = shown.bytes.size();
    llvm::append_range(shown.bytes, state.hostBytes(item));
  }
  const ir::TypeTable none;
  layout::Layout unused(none);
  return data::printOutputs(shown, unused, format, timing);
}

} // namespace patois::tasks
