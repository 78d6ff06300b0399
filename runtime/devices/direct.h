// A device that launches kernels over memory that its caller owns.
#pragma once

#include "runtime/devices/flat_device.h"

namespace patois::devices {

class DirectDevice : public FlatDevice {
public:
  /// The image holds only the launch block and what its `addresses` lead to; any other address in it is the caller's.
  /// If it `waits`, which the CPU always does, the kernel has ended and the image has its faults and its log.
  virtual llvm::Error launch(const data::Kernel& kernel, data::Image& block, Groups groups, void* stream,
                             bool waits) = 0;
  /// Several threads may be in `launch`, though not while one is in any other call.
  virtual bool launchesSideBySide() const = 0;
};

class DirectCuda : public DirectDevice {
public:
  /// Zeros.
  virtual llvm::Expected<uint64_t> allocate(uint64_t bytes) = 0;
  virtual void release(uint64_t address) = 0;
};

std::unique_ptr<DirectDevice> openDirectCpu();
llvm::Expected<std::unique_ptr<DirectCuda>> openDirectCuda(int ordinal);

} // namespace patois::devices
