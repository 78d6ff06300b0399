// What a `Graph` holds.
#pragma once

#include "compiler/pipeline/compilation.h"
#include "runtime/devices/device.h"
#include "runtime/tasks/dependencies.h"
#include "runtime/tasks/kernels.h"
#include "runtime/tasks/tasks.h"

#include <map>

namespace patois::tasks {

/// The compilation's diagnostics say what is wrong, with its place in the Slang source.
struct SourceError : Error {
  using Error::Error;
};

[[noreturn]] inline void refuse(const llvm::Twine& problem) { throw Error(problem.str()); }

inline void require(llvm::Error error, const llvm::Twine& context = "") {
  if (error)
    refuse(context + llvm::toString(std::move(error)));
}

template <typename T>
T require(llvm::Expected<T> value, const llvm::Twine& context = "") {
  require(value.takeError(), context);
  return std::move(*value);
}

/// An element type, as the one parameter of a kernel that does not exist: a buffer of it, which a `Binder` can fill.
struct ElementType {
  ir::Module module;
  data::Kernel slots;
  std::string spelling;
  ir::TypeId id;
  uint64_t stride = 0;
};

struct Item {
  const ElementType* type = nullptr;
  /// Its name, shape and rows; and its offset, once it is in the image.
  data::Output values;
  uint64_t rowsOffset = 0;
  uint64_t count = 0;
  /// Until it is in the image. Empty for all zeros.
  std::vector<uint8_t> contents;
  /// As of the last task added.
  bool hasContents = false;
  bool isLaunchedOn = false;
  /// How the last task took it: as a buffer, as a texture of some type, or on the host.
  std::string view;
  bool hasSeveralViews = false;
  bool isTexture = false;
  bool isWritten = false;
  bool isInImage = false;
  bool isStaleOnHost = false;
  bool isStaleOnDevice = false;
};

struct Kernel {
  ir::Module module;
  const data::Kernel* code = nullptr;
  BufferAccesses accesses;
};

/// A resource in a launch block, which gets its data's address when the data has one.
struct Link {
  enum Part : uint8_t { Values, Rows, Texture };
  uint64_t slot = 0;
  uint32_t item = 0;
  Part part = Values;
};

struct Task {
  std::string name;
  Uses uses;
  /// Or else it is a launch, which has the rest.
  std::function<void()> host;
  const Kernel* kernel = nullptr;
  uint64_t faults = 0;
  uint64_t log = 0;
  std::vector<std::string> unbound;
};

/// A set or a loop, as the tasks from `first` up to `end`.
struct Group {
  std::string label;
  size_t first = 0;
  size_t end = 0;
};

/// Launches with no host task between them, or one host task, or a loop around other steps.
struct Step {
  /// One for each launch, or the host task.
  std::vector<uint32_t> tasks;
  std::vector<devices::Launch> launches;
  Dependencies order;
  /// Of the launches' blocks, in the image.
  uint64_t end = 0;
  std::vector<Step> steps;
  uint32_t repeats = 1;
  bool takesMore = false;
};

struct TimedTask {
  uint32_t task = 0;
  /// None for the host.
  std::optional<uint64_t> lane;
  double startMs = 0;
  double endMs = 0;
};

struct State {
  State(pipeline::Compilation& compilation, devices::Device& device, autodiff::PlanOptions plan)
      : compilation(compilation), device(device), plan(plan) {}

  Item& itemOf(Data data);
  /// Throws unless a task before this one writes it.
  void requireContents(uint32_t index) const;
  /// Brought up to date.
  llvm::MutableArrayRef<uint8_t> hostBytes(Item& item);
  /// Throws if the compilation has an error.
  void requireCompiled() const;
  std::string describe(Severity severity) const;

  /// What the references below lead into, when the graph made them itself.
  std::shared_ptr<void> owned;
  pipeline::Compilation& compilation;
  devices::Device& device;
  autodiff::PlanOptions plan;

  std::map<std::string, ElementType> types;
  std::map<std::string, Kernel> kernels;
  std::deque<Item> items;
  std::deque<Task> tasks;
  /// Each before those inside it.
  std::vector<Group> groups;
  std::vector<Step> steps;
  /// Where tasks are being added: `steps`, or those of a loop.
  std::vector<Step>* open = &steps;
  /// While a set is being added: for each item that one of its launches uses, whether it writes it.
  std::optional<llvm::DenseMap<uint32_t, bool>> usedInSet;

  /// The launch blocks, and from the first run on the data that they use.
  data::Image image;
  std::vector<Link> links;
  uint64_t dataBytes = 0;
  bool hasRun = false;
  const Task* hostTask = nullptr;
  std::vector<TimedTask> timeline;
};

} // namespace patois::tasks
