// In a build without LLVM's code generator, the interpreter takes the CPU's place.
#include "runtime/devices/interpreter.h"

namespace patois::devices {

std::unique_ptr<Device> openCpu(unsigned lanes) {
  return openInterpreter({.lanes = lanes, .description = "the interpreter, since this build has no JIT"});
}

} // namespace patois::devices
