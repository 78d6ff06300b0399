// What a `Graph` holds.
#pragma once

#include "compiler/pipeline/compilation.h"
#include "runtime/data/scalars.h"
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

/// A shader device keeps each type of texture apart from the buffers, so each has its own copy of the data.
struct View {
  /// Empty for a buffer, and on other devices.
  std::string type;
  uint64_t offset = 0;
  /// The host or another view has newer contents.
  bool isStale = false;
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
  /// It counts the passes of a loop.
  bool isIndex = false;
  bool isInImage = false;
  /// The first is where the host's copy lies too.
  std::vector<View> views;
  /// The one that has what the host has not.
  std::optional<uint32_t> newerView;
};

struct Kernel {
  ir::Module module;
  const data::Kernel* code = nullptr;
  BufferAccesses accesses;
  size_t threadAxes = 1;
};

/// A resource in a launch block, which gets its data's address when the data has one.
struct Link {
  enum Part : uint8_t { Values, Rows, Texture };
  uint64_t slot = 0;
  uint32_t item = 0;
  Part part = Values;
  uint32_t view = 0;
};

struct Access {
  uint32_t item = 0;
  uint32_t view = 0;
  bool writes = false;
};

/// A plain parameter that takes data, which the host writes into the launch's block.
struct Uniform {
  uint32_t item = 0;
  /// In the image.
  std::vector<data::PlacedScalar> scalars;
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
  std::vector<Access> accesses;
  std::vector<Uniform> uniforms;
};

/// A set or a loop, as the tasks from `first` up to `end`.
struct Group {
  std::string label;
  size_t first = 0;
  size_t end = 0;
};

/// Launches that need nothing of the host between them, or one host task, or other steps: a loop, or those of an
/// `every`.
struct Step {
  /// One for each launch, or the host task.
  std::vector<uint32_t> tasks;
  std::vector<devices::Launch> launches;
  Dependencies order;
  /// Of the launches' blocks, in the image.
  uint64_t end = 0;
  std::vector<Step> steps;
  uint32_t repeats = 1;
  /// Of an `every`.
  uint32_t period = 0;
  /// Of a loop: the data that count its passes.
  std::vector<uint32_t> indices;
  bool takesMore = false;
  /// By item, how its launches take it: through that view, or as a uniform; and whether one writes it.
  std::map<uint32_t, std::map<uint32_t, bool>> viewsByItem;
  bool needsHostToRepeat = false;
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
  /// Throws if the compilation has an error.
  void requireCompiled() const;
  std::string describe(Severity severity) const;

  // placement.cpp
  /// Gives the data that launches use its place after their blocks, in the order of first use, and moves it there.
  void placeData();
  /// Brought up to date.
  llvm::MutableArrayRef<uint8_t> hostBytes(Item& item);
  /// For the host to write all of, so what the device has is not fetched.
  llvm::MutableArrayRef<uint8_t> bytesToReplace(Item& item);
  /// Brings what the launch uses up to date.
  void prepare(const Task& launch);
  void update(const Uniform& uniform);
  void noteWrites(const Task& launch);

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
  /// The innermost loop that is being added.
  Step* loop = nullptr;
  /// While a set is being added: for each item that one of its launches uses, whether it writes it.
  std::optional<llvm::DenseMap<uint32_t, bool>> usedInSet;

  /// The launch blocks, and from the first run on the data that they use.
  data::Image image;
  std::vector<Link> links;
  uint64_t dataBytes = 0;
  bool hasRun = false;
  const Task* hostTask = nullptr;
  /// A host task has asked to leave its loop.
  bool isStopping = false;
  /// Of the innermost loop that is running: its earlier passes, in all its runs.
  uint64_t passes = 0;
  std::vector<TimedTask> timeline;
};

/// From one layout of a type to another. A source with fewer elements is repeated.
void copyElements(const data::Output& from, llvm::ArrayRef<uint8_t> source, const data::Output& to,
                  llvm::MutableArrayRef<uint8_t> destination);

} // namespace patois::tasks
