// A job as its file describes it: named data, and tasks in program order.
#pragma once

#include "analysis/base/diagnostic.h"
#include "runtime/tasks/tasks.h"

#include <array>
#include <cmath>
#include <optional>

namespace patois::tasks {

struct DataDescription {
  std::string name;
  /// As Slang spells it. With `like`, empty for the same type.
  std::string type;
  std::string like;
  std::vector<uint64_t> shape;
  /// A JSON list, or the path of a file. None until a task writes the data.
  std::optional<std::string> contents;
  /// They are one element, for every place of the shape.
  bool isFill = false;
  /// Of ragged data: where each row starts, and the last ends. Otherwise empty.
  std::vector<uint64_t> offsets;
  FileRange range;
};

struct TaskDescription {
  enum Kind : uint8_t { Launch, Expect, Save, Set, Repeat, Every, Clear, Copy, Log, Stop, Drawing };
  Kind kind = Launch;
  /// The kernel, or the data.
  std::string name;
  FileRange range;

  std::array<uint32_t, 3> threads{1, 1, 1};
  std::string threadsLike;
  /// With `threadsLike` for the data that gives its size.
  Draw draw;
  /// Parameters to names of data, and to JSON.
  std::vector<std::pair<std::string, std::string>> data;
  std::vector<std::pair<std::string, std::string>> constants;

  std::vector<double> expected;
  std::vector<uint64_t> expectedOffsets;
  double within = 0;
  double relative = 0;
  /// Absolute.
  std::string file;

  /// What a `Clear` writes, as JSON; where a `Copy` goes; and between what a `Stop` lets its loop go on.
  std::optional<std::string> value;
  std::string destination;
  double least = -HUGE_VAL;
  double most = HUGE_VAL;

  /// Of a loop, whose `name` is that of its index; or the period of an `Every`.
  uint32_t repeats = 1;
  std::vector<TaskDescription> tasks;
};

struct JobDescription {
  /// Absolute.
  std::string source;
  std::vector<DataDescription> data;
  std::vector<TaskDescription> tasks;
  std::vector<std::string> outputs;
  FileRange tasksRange;
  FileRange outputsRange;
};

constexpr Message<std::string> badJob{92030, "{0}"};

/// At the name that the message quotes, if the range has it, and otherwise at the range's first line.
Diagnostic problemAt(FileRange range, const std::string& message);

/// Nothing if a diagnostic was added.
std::optional<JobDescription> readJob(const SourceFile& file, Diagnostics& diagnostics);

} // namespace patois::tasks
