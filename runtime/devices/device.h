// What runs kernels.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/options.h"
#include "runtime/data/image.h"
#include "runtime/data/kernel.h"
#include "runtime/devices/drawing.h"

#include <llvm/Support/Error.h>

#include <deque>
#include <memory>

namespace patois::devices {

using Groups = std::array<uint32_t, 3>;

struct Launch {
  /// Its `index`.
  size_t kernel = 0;
  /// Where its launch block is in the image.
  uint64_t block = 0;
  Groups groups{};
  /// The earlier launches of its list that it waits for, in ascending order.
  std::vector<uint32_t> after;
  Drawing drawing;
};

enum class Backend : uint8_t { Stream, Graph };

/// When one launch ran on one stream or thread, from the start of its `execute`.
struct Span {
  uint32_t launch = 0;
  uint64_t lane = 0;
  double startMs = 0;
  double endMs = 0;
};

class Device {
public:
  virtual ~Device() = default;

  virtual Target target() const = 0;
  /// It loads a module that was specialised as a shader, and is not yet optimised.
  virtual bool runsShaders() const { return false; }
  /// It takes the stages of a graphics or ray tracing pipeline.
  virtual bool draws() const { return false; }
  /// What the code that it loads must have been specialised with.
  virtual DebugLevel marks() const { return DebugLevel::None; }
  /// For people.
  virtual std::string description() const = 0;

  /// Compiles the entry points of an optimised module, which must outlive the launches. Only Vulkan takes more than
  /// one, or another stage than compute. Null when the device cannot do what the code asks, which the diagnostics then
  /// say.
  llvm::Expected<const data::Kernel*> load(ir::Module& module, const LanguageOptions& options,
                                           Diagnostics& diagnostics);
  /// What tells apart the devices that cannot run each other's machine code. Empty when none is cached.
  virtual std::string identity() const { return ""; }
  /// Loads a kernel that an earlier process compiled. The module has only types and globals. Null if the code is gone.
  virtual const data::Kernel* reload(const ir::Module& /*parameters*/, const LanguageOptions& /*options*/,
                                     const flat::Interface& /*interface*/, llvm::StringRef /*codeKey*/) {
    return nullptr;
  }
  /// Makes the image the memory of later launches. It must outlive them, and keep its size.
  virtual llvm::Error upload(data::Image& image) = 0;
  /// Brings part of the image up to date.
  virtual llvm::Error download(uint64_t offset, uint64_t bytes) = 0;
  /// The reverse: sends what the host has written to a buffer of the image.
  virtual llvm::Error update(uint64_t offset, uint64_t bytes) = 0;
  /// Runs the list that many times, and gives the milliseconds in all. An error is a kernel's crash. A graph is kept
  /// for as long as the image, and found again by the list's address.
  virtual llvm::Expected<double> execute(llvm::ArrayRef<Launch> launches, uint32_t repeats, Backend backend) = 0;

  /// Launches the last kernel that many times over the same memory, and gives the milliseconds of each.
  llvm::Expected<std::vector<double>> run(data::Image& image, Groups groups, uint32_t launches,
                                          const Drawing& drawing = {});

  /// While it is set, `execute` takes one repeat, and adds to it if the device can time single launches.
  std::vector<Span>* timeline = nullptr;
  /// The kernels that it loads count their work. Not for a device that runs shaders.
  bool countsWork = false;
  /// What a sanitizer has found. While there is any, nothing runs.
  Diagnostics findings;

protected:
  data::Kernel& addKernel(const ir::Module& module);

private:
  virtual llvm::Error compile(ir::Module& module, const LanguageOptions& options, data::Kernel& kernel,
                              Diagnostics& diagnostics) = 0;

  std::deque<data::Kernel> loaded;
};

/// By the name that users give it.
llvm::Expected<std::unique_ptr<Device>> open(llvm::StringRef name, unsigned lanes = 0);

/// `lanes`: the most threads in one vector; 0 for as many as the host has room for.
std::unique_ptr<Device> openCpu(unsigned lanes);
llvm::Expected<std::unique_ptr<Device>> openCuda();
/// With `foreignCode`, that SPIR-V runs in place of the kernel that is loaded, and has its parameters.
llvm::Expected<std::unique_ptr<Device>> openVulkan(std::vector<uint32_t> foreignCode = {});
llvm::Expected<std::unique_ptr<Device>> openWebGpu();

} // namespace patois::devices
