// Carries out a job file's description on a `Graph`.
#pragma once

#include "runtime/data/outputs.h"
#include "runtime/tasks/job_file.h"
#include "runtime/tasks/series.h"
#include "runtime/tasks/state.h"

namespace patois::tasks {

class Job {
public:
  /// What is wrong with the job goes to `problems`, and what is wrong with its kernels to the compilation.
  Job(const JobDescription& description, std::unique_ptr<State> owned, Diagnostics& problems)
      : description(description), problems(problems), state(*owned), graph(std::move(owned)) {}

  /// Runs nothing. Each is false after an error.
  bool prepare();
  bool run(const RunOptions& options);
  /// Adds the time that the launches took.
  std::string printOutputs(data::Format format, data::Timing timing);

  /// What its `log` tasks have seen so far.
  std::deque<Series> logs;

private:
  bool attempt(llvm::function_ref<void()> action);
  Data find(const std::string& name) const;
  void declareAll();
  Data declare(const DataDescription& data);
  void add(llvm::ArrayRef<TaskDescription> tasks);
  void addLaunch(const TaskDescription& task);
  void addLoop(const TaskDescription& task);
  void addSave(const TaskDescription& task);
  void addLog(const TaskDescription& task);
  void addStop(const TaskDescription& task);
  double meanOf(Data data);
  void addExpectation(const TaskDescription& task);
  void compare(const TaskDescription& task, Data data);

  const JobDescription& description;
  Diagnostics& problems;
  State& state;
  llvm::StringMap<Data> dataByName;
  /// Of the loops that are being added.
  llvm::StringSet<> openIndices;
  /// The part of the file that is being carried out.
  FileRange range;
  double milliseconds = 0;

public:
  Graph graph;
};

} // namespace patois::tasks
