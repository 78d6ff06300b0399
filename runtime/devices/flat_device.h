// A device that runs the flat form, in which resources are addresses.
#pragma once

#include "compiler/targets/flat/flatten.h"
#include "runtime/devices/device.h"

namespace patois::devices {

class FlatDevice : public Device {
protected:
  virtual flat::Options flatOptions() const = 0;
  /// The kernel lasts as long as the device.
  virtual llvm::Error loadFlat(const flat::Kernel& kernel) = 0;

private:
  llvm::Error compile(ir::Module& module, const LanguageOptions& options, data::Kernel& kernel,
                      Diagnostics& diagnostics) final {
    kernel.layout = std::make_unique<layout::Layout>(module.types, options.rowMajorMatrices);
    const flat::Kernel& flattened =
        code.emplace_back(flat::flatten(module, module.entryPoints[0], *kernel.layout, flatOptions(), diagnostics));
    static_cast<flat::Interface&>(kernel) = flattened;
    return hasErrors(diagnostics) ? llvm::Error::success() : loadFlat(flattened);
  }

  std::deque<flat::Kernel> code;
};

} // namespace patois::devices
