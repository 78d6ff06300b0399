// What the host knows of a kernel that a device has loaded: enough to bind its inputs and to read what it says.
#pragma once

#include "analysis/ir/ir.h"
#include "compiler/layout/layout.h"
#include "compiler/targets/flat/kernel.h"

#include <memory>

namespace patois::data {

struct Kernel : flat::Interface {
  /// Its globals are the parameters.
  const ir::Module* module = nullptr;
  /// Of what buffers hold.
  std::unique_ptr<layout::Layout> layout;
  /// Kernels are numbered in the order that their device loaded them.
  size_t index = 0;
  /// Under which its machine code is cached, if it is.
  std::string codeKey;
  /// For each thread, where a driver reports them.
  std::optional<int> registers;
  std::optional<int> localBytes;
};

} // namespace patois::data
