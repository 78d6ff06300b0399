// A job made ready for a device: its kernels compiled, its data laid out, and its launches ordered.
#pragma once

#include "compiler/pipeline/compilation.h"
#include "runtime/data/outputs.h"
#include "runtime/devices/device.h"
#include "runtime/tasks/dependencies.h"
#include "runtime/tasks/job_file.h"
#include "runtime/tasks/kernels.h"

#include <map>

namespace patois::tasks {

class Job {
public:
  /// What is wrong with the job goes to `problems`, and what is wrong with its kernels to the compilation.
  Job(const JobDescription& description, pipeline::Compilation& compilation, devices::Device& device,
      autodiff::PlanOptions plan, Diagnostics& problems)
      : description(description), compilation(compilation), device(device), plan(plan), problems(problems) {}

  /// Runs nothing. Each is false after an error.
  bool prepare();
  bool run(devices::Backend backend, bool isStrict);

  /// Adds the time that the launches took.
  std::string printOutputs(data::Format format, data::Timing timing);
  /// What the kernels printed.
  std::string log;

private:
  struct Data {
    data::Output values;
    /// Of ragged data.
    data::Output offsetBuffer;
    std::vector<uint64_t> offsets;
    std::vector<uint64_t> shape;
    uint64_t count = 0;
    bool hasContents = false;
  };
  struct Kernel {
    ir::Module module;
    const data::Kernel* code = nullptr;
    BufferAccesses accesses;
  };
  /// Where a launch leaves its faults and what it prints.
  struct Mailbox {
    const Kernel* kernel;
    uint64_t faults;
    uint64_t log;
    std::vector<std::string> unbound;
  };
  /// Launches with no host task between them, or one host task, or a loop around host tasks.
  struct Step {
    std::vector<devices::Launch> launches;
    Dependencies order;
    const TaskDescription* host = nullptr;
    std::vector<Step> steps;
    uint32_t repeats = 1;
  };

  // prepare.cpp
  bool prepareData();
  bool prepareTasks(llvm::ArrayRef<TaskDescription> tasks, std::vector<Step>& into);
  bool prepareSet(const TaskDescription& set, std::vector<Step>& into);
  std::optional<Uses> prepareLaunch(const TaskDescription& task, std::vector<Step>& into);
  const Kernel* kernelFor(const TaskDescription& task);
  std::optional<uint32_t> findData(const std::string& name, FileRange range, bool isRead);
  bool refuse(FileRange range, const llvm::Twine& problem);

  // run.cpp
  bool runSteps(llvm::ArrayRef<Step> list);
  bool collectFaults();
  bool expect(const TaskDescription& task, const Data& actual);
  bool save(const TaskDescription& task, const Data& saved);
  bool check(llvm::Error error, FileRange range);

  const JobDescription& description;
  pipeline::Compilation& compilation;
  devices::Device& device;
  autodiff::PlanOptions plan;
  Diagnostics& problems;

  ir::Module dataModule;
  layout::Layout dataLayout{dataModule.types, compilation.program.options().rowMajorMatrices};
  std::vector<Data> items;
  llvm::StringMap<uint32_t> dataByName;
  std::map<std::string, Kernel> kernels;
  /// The data, and from `launchesStart` on the launches' own blocks.
  data::Image image;
  uint64_t launchesStart = 0;
  std::vector<Mailbox> mailboxes;
  std::vector<Step> steps;

  devices::Backend backend = devices::Backend::Stream;
  bool isStrict = false;
  Diagnostics faults;
  double milliseconds = 0;
};

} // namespace patois::tasks
