// The device `interpreter`, which needs no code generator.
#pragma once

#include "runtime/devices/device.h"
#include "runtime/interpreter/code.h"

#include <functional>

namespace patois::devices {

/// One launch, before it has run. The image has been relocated to `interpreter::Segment::Image`.
struct InterpretedLaunch {
  const interpreter::Code& code;
  const data::Kernel& kernel;
  data::Image& image;
  interpreter::Word block;
  Groups groups;
  uint32_t waveSize;
};

struct InterpreterOptions {
  /// The most threads in a wave; 0 for as many as there can be.
  unsigned lanes = 0;
  /// The codes of the sanitizer's findings that end a launch. Without any, nothing is checked.
  std::vector<uint32_t> checks;
  /// When set, it runs each launch in the device's place, and the code's marks show variables.
  std::function<llvm::Error(const InterpretedLaunch&)> debugger;
  const char* description = "one thread at a time, for checking and debugging";
};

/// Those of `--sanitize`.
std::vector<uint32_t> allChecks();

std::unique_ptr<Device> openInterpreter(InterpreterOptions options);

} // namespace patois::devices
