#include "runtime/tasks/job.h"

#include "runtime/data/arrays.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <cmath>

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
    for (const DataDescription& data : description.data) {
      range = data.range;
      const Data declared = declare(data);
      dataByName[data.name] = declared;
    }
    add(description.tasks);
    range = description.outputsRange;
    for (const std::string& name : description.outputs)
      state.requireContents(find(name).index);
  });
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
    case TaskDescription::Launch: addLaunch(task); break;
    case TaskDescription::Expect: addExpectation(task); break;
    case TaskDescription::Set: graph.set([&] { add(task.tasks); }); break;
    case TaskDescription::Repeat: graph.repeat(task.repeats, [&] { add(task.tasks); }); break;
    case TaskDescription::Save:
      const Data data = find(task.name);
      const data::Output& values = state.itemOf(data).values;
      require(data::checkSavable(task.file, values, *values.rules));
      graph.host("save " + llvm::sys::path::filename(task.file).str(), {data}, {}, [this, &task, data] {
        range = task.range;
        graph.save(data, task.file);
        range = description.tasksRange;
      });
    }
  }
}

void Job::addLaunch(const TaskDescription& task) {
  std::vector<Argument> arguments;
  for (const auto& [parameter, value] : task.constants)
    arguments.push_back({parameter, value});
  for (const auto& [parameter, name] : task.data)
    arguments.push_back({parameter, find(name)});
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
        std::abs(found - wanted) <= std::max(task.within, task.relative * std::abs(wanted)))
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
