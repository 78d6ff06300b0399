// A device that runs the flat form, in which resources are addresses. Its machine code is cached on disk.
#pragma once

#include "compiler/targets/flat/flatten.h"
#include "runtime/devices/device.h"

namespace patois::devices {

/// Gives the kernel its layouts and its interface. The result is of no use if errors were added.
flat::Kernel flattenInto(data::Kernel& kernel, const ir::Module& module, const flat::Options& limits,
                         const LanguageOptions& options, Diagnostics& diagnostics);

class FlatDevice : public Device {
public:
  const data::Kernel* reload(const ir::Module& parameters, const LanguageOptions& options,
                             const flat::Interface& interface, llvm::StringRef codeKey) final;

protected:
  virtual flat::Options flatOptions() const = 0;
  virtual llvm::Expected<std::string> generate(const flat::Kernel& kernel, bool optimizes) = 0;
  /// Takes what `generate` gave. The kernel lasts as long as the device.
  virtual llvm::Error loadCode(data::Kernel& kernel, llvm::StringRef code) = 0;

private:
  llvm::Error compile(ir::Module& module, const LanguageOptions& options, data::Kernel& kernel,
                      Diagnostics& diagnostics) final;
};

} // namespace patois::devices
