#include "runtime/binaries/compile.h"

#include "runtime/devices/dxc.h"
#include "runtime/devices/nvrtc.h"

namespace patois::binaries {

llvm::Expected<driver::Compiled> compile(pipeline::Compilation& compilation, const driver::Request& request) {
  llvm::Expected<driver::Compiled> compiled = driver::compile(compilation, request);
  if (!compiled || compilation.hasErrors() || !(request.format.needsNvrtc || request.format.needsDxc))
    return compiled;

  llvm::Expected<std::string> binary =
      request.format.needsNvrtc
          ? devices::compileCuda(compiled->code, std::nullopt)
          : devices::compileHlsl(compiled->code, compiled->entryPoints, compilation.program.options());
  if (llvm::Error error = std::move(binary).moveInto(compiled->code))
    return error;
  return compiled;
}

} // namespace patois::binaries
