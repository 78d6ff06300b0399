// What runs kernels.
#pragma once

#include "compiler/targets/flat/flatten.h"
#include "runtime/data/image.h"

#include <llvm/Support/Error.h>

#include <memory>

namespace patois::devices {

using Groups = std::array<uint32_t, 3>;

class Device {
public:
  virtual ~Device() = default;

  virtual flat::Options flatOptions() const = 0;
  /// The cases of `__target_switch` that apply.
  virtual std::vector<std::string> targets() const = 0;

  /// The kernel must outlive the launches.
  virtual llvm::Error load(const flat::Kernel& kernel) = 0;
  /// Launches that many times over the same memory, and gives the milliseconds of each. An error is the kernel's crash.
  virtual llvm::Expected<std::vector<double>> run(data::Image& image, Groups groups, uint32_t launches) = 0;
};

/// `lanes`: 1 for a thread at a time; 0 for as many as suit the host.
std::unique_ptr<Device> openCpu(unsigned lanes);
llvm::Expected<std::unique_ptr<Device>> openCuda();

} // namespace patois::devices
