// The targets whose last step is another maker's compiler, which is loaded when it is needed.
#pragma once

#include "compiler/driver/compile.h"

namespace patois::binaries {

/// `driver::compile`, and then NVRTC or DXC if the format needs one.
llvm::Expected<driver::Compiled> compile(pipeline::Compilation& compilation, const driver::Request& request);

} // namespace patois::binaries
