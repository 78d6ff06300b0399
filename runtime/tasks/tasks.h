// Runs several Slang kernels over named data, in whatever order gives the result of the order in which they were added.
//
// Installed as <patois/tasks.h>; link with -lpatois-tasks. It needs C++20 and nothing else of patois or LLVM.
//
//   patois::tasks::Graph graph({.source = "descent.slang"});
//   const auto x = graph.data("x", "float", std::vector{4.0, -2.0});
//   const auto slope = graph.like("slope", x);
//   graph.repeat(200, [&] {
//     graph.launch("gradient", x, {{"at", x}, {"result", slope}});
//     graph.launch("descend", x, {{"at", x}, {"slope", slope}, {"rate", 0.1}});
//   });
//   graph.run();
//   const std::vector<double> found = graph.read(x);
//
// Nothing runs before `run`, so every mistake that can be known earlier is thrown by the call that makes it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace patois::tasks {

/// Its text names what is at fault. A graph that has thrown one can only be destroyed.
class Error : public std::runtime_error {
public:
  using runtime_error::runtime_error;
};

struct Options {
  /// The Slang file that holds the kernels and the types.
  std::string source;
  /// As `patois devices` names it.
  std::string device = "cpu";
  std::vector<std::string> includeFolders;
  /// Names and values.
  std::vector<std::pair<std::string, std::string>> defines;
  bool rowMajorMatrices = false;
};

/// Logical data: a value that is on the host, on the device or on both, as its uses demand.
struct Data {
  uint32_t index = 0;
};

/// Up to three sizes, the slowest first: an image's is {height, width}. Empty for one element.
using Shape = std::vector<uint64_t>;

/// Every scalar of every element in order; or JSON; or the path of a `.npy`, `.png` or `.hdr` file.
using Contents = std::variant<std::vector<double>, std::string>;

struct Argument {
  /// A path such as `scene.lights`.
  std::string parameter;
  /// Data for a buffer, a texture or a plain parameter of its type; a number, or any value of `patois run --bind`.
  std::variant<Data, double, std::string> value;
};

/// Exactly this many run, unless the kernel has barriers or `groupshared` memory and so runs whole groups.
struct Threads {
  Threads(uint32_t x, uint32_t y = 1, uint32_t z = 1) : counts{x, y, z} {}
  /// One for each element, or for each row of ragged data. They lie along as many axes as the kernel's index uses.
  Threads(Data data) : like(data) {}

  std::array<uint32_t, 3> counts{1, 1, 1};
  std::optional<Data> like;
};

/// One draw of graphics or ray tracing stages. `patois draw` has the same defaults.
struct Draw {
  /// The names of the entry points.
  std::vector<std::string> stages;
  /// Of the targets and of the grid of rays: {height, width}.
  Shape size;
  std::optional<uint32_t> vertices;
  uint32_t instances = 1;
  /// Of a mesh or amplification shader.
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::string topology;
  std::string depthTest = "lessEqual";
};

enum class Backend : uint8_t {
  /// Issues each launch in turn: to CUDA streams ordered by events, or to the CPU's pool.
  Stream,
  /// Builds the launches between two host tasks into a graph once, and replays it.
  Graph,
};

struct RunOptions {
  Backend backend = Backend::Stream;
  /// An index out of bounds is an error, not a warning.
  bool strict = false;
  /// Times each launch, for `trace`. That makes short launches slower.
  bool traces = false;
  /// Is given the share that is done, from 0 to 1, between launches. Returning false cancels the run with an `Error`.
  std::function<bool(double)> progress;
};

struct State;

class Graph {
public:
  /// Checks the source and opens the device.
  explicit Graph(const Options& options);
  ~Graph();

  // Data. A type is any Slang type of plain data, as the source would spell it.

  /// Without a shape, it has that of the file, or else one dimension.
  Data data(const std::string& name, const std::string& type, const Contents& contents, const Shape& shape = {});
  /// Row `i` is the elements from `offsets[i]` up to `offsets[i + 1]`. It binds to a struct with the buffers `offsets`
  /// (of `uint`) and `values`, or to a plain buffer.
  Data rows(const std::string& name, const std::string& type, const Contents& contents, std::vector<uint64_t> offsets);
  /// Every element is `fill`. Without one, there are no contents until a task writes them.
  Data shaped(const std::string& name, const std::string& type, const Shape& shape,
              const std::optional<Contents>& fill = {});
  /// The same, with the type and the shape or rows of other data.
  Data like(const std::string& name, Data model, const std::optional<Contents>& fill = {});
  /// With its shape or rows alone.
  Data like(const std::string& name, const std::string& type, Data model, const std::optional<Contents>& fill = {});
  const Shape& shapeOf(Data data) const;

  // Tasks, in program order.

  /// A generic kernel is named with its arguments: `choose<half>`. What it reads and writes comes from its code.
  void launch(const std::string& kernel, const Threads& threads, const std::vector<Argument>& arguments);
  /// On the device `vulkan`. Arguments also name vertex inputs, `indices`, `target0` and the further targets, and
  /// `depth`. It draws over what the targets hold.
  void draw(const Draw& draw, const std::vector<Argument>& arguments);
  /// `task` is called during `run`, on the calling thread. It may read all the data named, and write the second list.
  void host(const std::string& name, std::vector<Data> reads, std::vector<Data> writes, std::function<void()> task);
  /// The launches that `add` makes run together: it is an error if one uses what another writes.
  void set(const std::function<void()>& add);
  /// `add` is called once, and its tasks run `count` times.
  void repeat(uint32_t count, const std::function<void()>& add);
  /// Makes every element zero, or `value`.
  void clear(Data data, const std::optional<Contents>& value = {});
  /// Both have one type, and as many elements.
  void copy(Data from, Data to);

  // Inside the `add` of a loop, and about the innermost one.

  /// A `uint` that counts its passes from 0. A plain parameter of any number type can take it.
  Data index(const std::string& name);
  /// The tasks of `add` run in its passes 0, `period`, twice that, and so on.
  void every(uint32_t period, const std::function<void()>& add);
  /// A host task that ends the loop at once if `test` gives true.
  void stopIf(const std::string& name, std::vector<Data> reads, std::function<bool()> test);

  /// Runs the tasks, and gives the milliseconds that the launches took. Another call runs them again, on the data as it
  /// then is. No task can be added afterwards.
  double run(const RunOptions& options = {});

  // For host tasks, and after `run`.

  /// Every scalar of every element in order.
  std::vector<double> read(Data data);
  /// As the device lays them out. Valid until the next task.
  std::span<const std::byte> bytesOf(Data data);
  void write(Data data, std::span<const double> scalars);
  /// Replaces a `.npy`, `.png` or `.hdr` file atomically.
  void save(Data data, const std::string& path);

  /// What the kernels have printed, launch by launch.
  std::string log();
  /// Of the source, and of indices that were out of bounds: one on each line.
  std::string warnings() const;
  /// The tasks and what orders them, for Graphviz.
  std::string dot() const;
  /// The timeline of the last run with `traces`, in the Trace Event format that Perfetto opens.
  std::string trace() const;

  /// For patois itself, which has its own compilation and device.
  explicit Graph(std::unique_ptr<State> state);

private:
  std::unique_ptr<State> state;
};

} // namespace patois::tasks
