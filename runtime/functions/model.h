// A Slang module in a host's process, whose functions and kernels run over the host's own arrays. Any thread may use
// it. Everything here throws `Failure`.
#pragma once

#include "compiler/driver/loader.h"
#include "compiler/mapping/entry.h"
#include "runtime/devices/direct.h"
#include "runtime/functions/arrays.h"

#include <shared_mutex>

namespace patois::functions {

struct Settings {
  std::string file;
  /// As `slangc` spells them.
  std::vector<std::string> options;
  /// Or the ordinal of a CUDA device.
  int device = onHost;
  /// Every real is a `double`.
  bool widens = false;
  /// A launch that can go out of bounds or trap waits for its end, and reports that.
  bool isChecked = true;
};

/// One kernel that was compiled from a function, for one way of calling it.
struct Variant {
  ir::Module module;
  mapping::Signature signature;
  mapping::Mapping mapping;
  const data::Kernel* kernel = nullptr;
  /// By parameter.
  std::vector<bool> isNeeded;

  /// Where the launch block has one input. A buffer has its address and size; a tensor its fields, then its
  /// derivative's.
  struct Slots {
    std::vector<uint64_t> offsets;
    /// Of a buffer: the bytes of an element, and its one scalar unless it has several kinds, or padding.
    uint64_t stride = 0;
    std::optional<Scalar> scalar;
  };
  std::vector<Slots> slots;
  /// With nothing given yet.
  data::Image block;
  uint64_t threadLimit = 0;
};

struct Function {
  TermId term;
  std::string name;
  bool isKernel = false;
  /// Of a kernel, if its source says.
  std::optional<devices::Groups> groupSize;
  Differentiability differentiability = Differentiability::None;
  /// Its types belong to no module.
  mapping::Signature signature;
  llvm::StringMap<std::unique_ptr<Variant>> variants;
};

class Model {
public:
  explicit Model(Settings settings);
  ~Model();

  /// The names of the functions at the top of the module.
  std::vector<std::string> names();
  /// How each function of that name is declared: a generic one has its arguments in the name.
  std::vector<std::string> overloadsOf(const std::string& name);
  /// It lasts as long as the model.
  Function& find(const std::string& name, size_t overload);
  /// A line for each.
  std::string warnings();

  /// Compiles it at the first use. The group size counts for a kernel.
  const Variant& variantOf(Function& function, const mapping::Mapping& mapping, devices::Groups groupSize);
  /// Gives what the kernel printed.
  std::string launch(const Variant& variant, data::Image& block, devices::Groups groups, void* stream, bool waits);

  /// Zeros on the CUDA device, for a host that has no allocator of its own.
  void* allocate(uint64_t bytes);
  void release(void* memory);

  const Settings settings;

private:
  /// Locks, and gives the work a deep stack.
  void alone(const std::function<void()>& work);
  pipeline::Compilation& compilation() { return *disk.loader.loaded(); }
  void requireSound(const Diagnostics& diagnostics);
  void specialize(const Function& function, devices::Groups groupSize, Variant& variant, bool onlyDescribes);
  std::unique_ptr<Variant> compile(const Function& function, const mapping::Mapping& mapping,
                                   devices::Groups groupSize);

  driver::DiskLoader disk;
  std::deque<Function> functions;
  std::unique_ptr<devices::DirectDevice> device;
  std::shared_mutex mutex;
};

template <typename Value>
Value require(llvm::Expected<Value> value) {
  if (!value)
    throw Failure(Failure::Other, llvm::toString(value.takeError()));
  return std::move(*value);
}

inline void require(llvm::Error error) {
  if (error)
    throw Failure(Failure::Other, llvm::toString(std::move(error)));
}

} // namespace patois::functions
