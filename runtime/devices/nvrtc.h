// NVIDIA's run-time compiler, which needs no GPU.
#pragma once

#include <llvm/Support/Error.h>

namespace patois::devices {

/// Machine code for a compute capability such as 90; without one, PTX text.
llvm::Expected<std::string> compileCuda(const std::string& source, std::optional<int> capability);

} // namespace patois::devices
