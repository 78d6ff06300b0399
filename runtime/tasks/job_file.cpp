#include "runtime/tasks/job_file.h"

#include "runtime/data/arrays.h"
#include "runtime/data/json_numbers.h"
#include "runtime/data/mesh.h"
#include "runtime/tasks/placed_json.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace patois::tasks {

namespace {

/// Lists within lists are spliced. An object stays whole, unless only numbers are wanted.
void splice(const Json& value, Json& items, bool onlyNumbers) {
  if (!value.is_array() && !(onlyNumbers && value.is_object()))
    return items.push_back(value);
  for (const Json& item : value)
    splice(item, items, onlyNumbers);
}

class Reader {
public:
  explicit Reader(const SourceFile& file) : file(file) {}

  JobDescription job() {
    const Json root = parse();
    enter(root, {"$schema", "version", "source", "data", "tasks", "outputs"});
    require(root.value("version", Json(1)) == 1, "this release reads jobs of version 1 only");
    JobDescription job{.source = path(root, "source"),
                       .tasksRange = rangeFrom(R"("tasks")", false),
                       .outputsRange = rangeFrom(R"("outputs")", true)};
    const FileRange whole = range;
    for (const Json& name :
         root.contains("outputs") ? get(root, "outputs", &Json::is_array, "a list of names") : none) {
      require(name.is_string(), "'outputs' must be a list of names");
      job.outputs.push_back(name);
    }
    for (const auto& item : (root.contains("data") ? get(root, "data", &Json::is_object, "an object") : none).items())
      if (item.key() != placeKey)
        job.data.push_back(data(item.key(), item.value()));
    range = whole;
    job.tasks = tasks(root, "tasks");
    return job;
  }

  /// What is being read.
  FileRange range;

private:
  static void require(bool holds, const llvm::Twine& problem) {
    if (!holds)
      throw std::runtime_error(problem.str());
  }

  Json parse() {
    uint32_t fault = 0;
    range = {&file, 0, 0};
    try {
      return parsePlaced(file, fault);
    } catch (const std::runtime_error&) {
      range = {&file, fault, fault};
      throw;
    }
  }

  /// From a key of the root, which is in `range`, to the end.
  FileRange rangeFrom(llvm::StringRef key, bool isLast) const {
    const llvm::StringRef text = file.text();
    const size_t start = isLast ? text.rfind(key) : text.find(key, range.begin);
    return start == llvm::StringRef::npos ? range : FileRange{&file, static_cast<uint32_t>(start), range.end};
  }

  void enter(const Json& object, std::initializer_list<llvm::StringRef> keys) {
    require(object.is_object(), "expected an object");
    range = {&file, object[placeKey][0], object[placeKey][1]};
    for (const auto& item : object.items())
      require(item.key() == placeKey || llvm::is_contained(keys, item.key()),
              "unknown key '" + item.key() + "'; the keys here are " + llvm::join(keys, ", "));
  }

  static const Json& get(const Json& object, const char* key, bool (Json::*is)() const noexcept, const char* what) {
    require(object.contains(key), llvm::Twine("'") + key + "' is missing");
    require((object[key].*is)(), llvm::Twine("'") + key + "' must be " + what);
    return object[key];
  }
  static std::string text(const Json& object, const char* key) {
    return get(object, key, &Json::is_string, "a string");
  }
  static uint32_t count(const Json& value, const char* key) {
    const double number = value.is_number() ? value.get<double>() : -1;
    require(number >= 0 && number <= INT32_MAX && number == std::trunc(number),
            llvm::Twine("'") + key + "' takes whole numbers from 0 to 2147483647");
    return static_cast<uint32_t>(number);
  }
  static double number(const Json& object, const char* key, double otherwise) {
    return object.contains(key) ? get(object, key, &Json::is_number, "a number").get<double>() : otherwise;
  }
  std::string path(const Json& object, const char* key) const { return absolute(text(object, key)); }

  std::string absolute(llvm::StringRef name) const {
    llvm::SmallString<128> result(name);
    llvm::sys::fs::make_absolute(llvm::sys::path::parent_path(file.path()), result);
    return result.str().str();
  }

  /// Those of `value`, `values` or `rows`.
  static std::optional<Json> contents(const Json& object, std::vector<uint64_t>& offsets, bool onlyNumbers) {
    const size_t given = object.count("value") + object.count("values") + object.count("rows");
    require(given <= 1, "give only one of 'value', 'values' and 'rows'");
    if (given == 0)
      return std::nullopt;
    Json items = Json::array();
    if (object.contains("rows")) {
      offsets = {0};
      for (const Json& row : get(object, "rows", &Json::is_array, "a list of lists")) {
        require(row.is_array(), "'rows' must be a list of lists");
        offsets.push_back(offsets.back() + row.size());
      }
    }
    splice(withoutPlaces(object[object.contains("rows")    ? "rows"
                                : object.contains("value") ? "value"
                                                           : "values"]),
           items, onlyNumbers);
    return items;
  }

  DataDescription data(const std::string& name, const Json& object) {
    enter(object, {"type", "value", "values", "rows", "shape", "like", "file"});

    DataDescription data{.name = name, .range = range};
    if (object.contains("like")) {
      require(object.size() == 2 + object.count("type") + object.count("value"),
              "'" + name + "' is like other data, so it takes only a type and one value");
      data.like = text(object, "like");
    }
    if (data.like.empty() || object.contains("type"))
      data.type = text(object, "type");
    if (const std::optional<Json> values = contents(object, data.offsets, false))
      data.contents = values->dump();
    data.isFill = object.contains("value") && (object.contains("shape") || object.contains("like"));
    require(data.offsets.empty() || !object.contains("shape"), "'" + name + "' has rows, and so no 'shape'");
    if (object.contains("file")) {
      require(!data.contents && data::isArrayFile(text(object, "file")),
              "'file' names a .npy, .png, .hdr or .obj file, in place of values");
      data.contents = path(object, "file");
    }
    for (const Json& size : object.contains("shape") ? get(object, "shape", &Json::is_array, "a list of sizes") : none)
      data.shape.push_back(count(size, "shape"));

    return data;
  }

  std::vector<TaskDescription> tasks(const Json& object, const char* key) {
    std::vector<TaskDescription> result;
    for (const Json& item : get(object, key, &Json::is_array, "a list of tasks"))
      result.push_back(task(item));
    return result;
  }

  /// `every` stands beside the keys of one task, or beside a list of them.
  TaskDescription task(const Json& object) {
    if (!object.contains("every"))
      return plainTask(object);

    TaskDescription group{.kind = TaskDescription::Every};
    const bool isList = object.contains("tasks") && !object.contains("repeat");
    if (isList)
      enter(object, {"every", "tasks"});
    else
      group.tasks = {plainTask(object)};
    group.range = range = isList ? range : group.tasks[0].range;
    group.repeats = count(object["every"], "every");
    if (isList)
      group.tasks = tasks(object, "tasks");
    return group;
  }

  TaskDescription plainTask(const Json& object) {
    using Task = TaskDescription;
    if (object.contains("set")) {
      enter(object, {"set", "every"});
      return {.kind = Task::Set, .range = range, .tasks = tasks(object, "set")};
    }
    if (object.contains("repeat")) {
      enter(object, {"repeat", "index", "tasks", "every"});
      return {.kind = Task::Repeat,
              .name = object.contains("index") ? text(object, "index") : "",
              .range = range,
              .repeats = count(object["repeat"], "repeat"),
              .tasks = tasks(object, "tasks")};
    }
    if (object.contains("save")) {
      enter(object, {"save", "file", "every"});
      return {.kind = Task::Save, .name = text(object, "save"), .range = range, .file = path(object, "file")};
    }
    if (object.contains("clear")) {
      enter(object, {"clear", "value", "every"});
      std::vector<uint64_t> noRows;
      const std::optional<Json> value = contents(object, noRows, false);
      return {.kind = Task::Clear,
              .name = text(object, "clear"),
              .range = range,
              .value = value ? std::optional(value->dump()) : std::nullopt};
    }
    if (object.contains("copy")) {
      enter(object, {"copy", "to", "every"});
      return {.kind = Task::Copy, .name = text(object, "copy"), .range = range, .destination = text(object, "to")};
    }
    if (object.contains("log")) {
      enter(object, {"log", "every"});
      return {.kind = Task::Log, .name = text(object, "log"), .range = range};
    }
    if (object.contains("stop")) {
      enter(object, {"stop", "below", "above", "every"});
      require(object.contains("below") || object.contains("above"), "say when to 'stop', with 'below' or 'above'");
      return {.kind = Task::Stop,
              .name = text(object, "stop"),
              .range = range,
              .least = number(object, "below", -HUGE_VAL),
              .most = number(object, "above", HUGE_VAL)};
    }
    if (object.contains("draw"))
      return drawing(object);
    return object.contains("expect") ? expectation(object) : launch(object);
  }

  TaskDescription expectation(const Json& object) {
    enter(object, {"expect", "value", "values", "rows", "within", "relative", "every"});
    TaskDescription task{.kind = TaskDescription::Expect, .name = text(object, "expect"), .range = range};
    const std::optional<Json> values = contents(object, task.expectedOffsets, true);
    require(values.has_value(), "say what to expect, with 'value', 'values' or 'rows'");
    for (const Json& value : values.value_or(none)) {
      const std::optional<double> number = data::numberIn(value);
      require(number.has_value(), "only numbers can be expected");
      task.expected.push_back(number.value_or(0));
    }
    task.within = number(object, "within", 0);
    task.relative = number(object, "relative", 0);
    return task;
  }

  TaskDescription launch(const Json& object) {
    enter(object, {"kernel", "threads", "bind", "every"});
    TaskDescription task{.name = text(object, "kernel"), .range = range};
    require(object.contains("threads"), "'threads' is missing");
    const Json& threads = object["threads"];
    require(threads.size() <= 3, "'threads' has more than three dimensions");
    if (threads.is_string())
      task.threadsLike = threads;
    for (size_t axis = 0; !threads.is_string() && axis < threads.size(); ++axis)
      task.threads.at(axis) = count(threads.is_array() ? threads[axis] : threads, "threads");
    readBindings(object, task);
    return task;
  }

  TaskDescription drawing(const Json& object) {
    enter(object, {"draw", "size", "vertices", "instances", "groups", "topology", "depth", "bind", "every"});
    TaskDescription task{.kind = TaskDescription::Drawing, .range = range};
    Draw& draw = task.draw;
    for (const Json& name : object["draw"]) {
      require(name.is_string(), "'draw' takes the names of the stages");
      draw.stages.push_back(name);
    }

    require(object.contains("size"), "'size' is missing");
    if (object["size"].is_string())
      task.threadsLike = object["size"];
    else
      for (const Json& side : get(object, "size", &Json::is_array, "the name of data, or a height and a width"))
        draw.size.push_back(count(side, "size"));

    if (object.contains("vertices"))
      draw.vertices = count(object["vertices"], "vertices");
    draw.instances = object.contains("instances") ? count(object["instances"], "instances") : 1;
    const Json& groups = object.contains("groups") ? get(object, "groups", &Json::is_array, "a list of counts") : none;
    require(groups.size() <= 3, "'groups' has more than three dimensions");
    for (size_t axis = 0; axis < groups.size(); ++axis)
      draw.groups.at(axis) = count(groups[axis], "groups");
    draw.topology = object.contains("topology") ? text(object, "topology") : "";
    draw.depthTest = object.contains("depth") ? text(object, "depth") : draw.depthTest;

    readBindings(object, task);
    return task;
  }

  void readBindings(const Json& object, TaskDescription& task) const {
    const Json bindings =
        withoutPlaces(object.contains("bind") ? get(object, "bind", &Json::is_object, "an object") : none);
    for (const auto& item : bindings.items()) {
      const std::string value = item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
      const auto [settings, texels] = llvm::StringRef(value).split(':').second.split(':');
      if (value.starts_with("texture:") && data::isArrayFile(texels))
        task.constants.emplace_back(item.key(), "texture:" + settings.str() + ":" + absolute(texels));
      else if (item.value().is_string() && data::isMesh(value))
        task.constants.emplace_back(item.key(), absolute(value));
      else if (!item.value().is_string() || value.starts_with("sampler:") || value.starts_with("texture:") ||
               data::numberIn(item.value()))
        task.constants.emplace_back(item.key(), value);
      else
        task.data.emplace_back(item.key(), value);
    }
  }

  const SourceFile& file;
  const Json none = Json::array();
};

} // namespace

Diagnostic problemAt(FileRange range, const std::string& message) {
  const llvm::StringRef text = range.file->text().slice(range.begin, range.end);
  range.end = range.begin + text.take_until([](char c) { return c == '\n' || c == '\r'; }).size();
  for (llvm::StringRef rest = llvm::StringRef(message).split('\'').second; !rest.empty();
       rest = rest.split('\'').second.split('\'').second) {
    const std::string name = '"' + rest.split('\'').first.str() + '"';
    if (const size_t at = text.find(name); at != llvm::StringRef::npos) {
      range = {range.file, static_cast<uint32_t>(range.begin + at),
               static_cast<uint32_t>(range.begin + at + name.size())};
      break;
    }
  }
  return {.code = badJob.code, .range = range, .message = message};
}

std::optional<JobDescription> readJob(const SourceFile& file, Diagnostics& diagnostics) {
  Reader reader(file);
  try {
    return reader.job();
  } catch (const std::exception& error) {
    diagnostics.push_back(problemAt(reader.range, error.what()));
    return std::nullopt;
  }
}

} // namespace patois::tasks
