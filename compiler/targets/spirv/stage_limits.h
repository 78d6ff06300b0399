// The stages in which Vulkan allows each instruction, built-in variable and storage class that not all may use.
#pragma once

#include "analysis/language/stages.h"

namespace patois::spirv {

/// `name` is as the grammar has it.
bool isAllowedIn(Stage stage, llvm::StringRef name);

} // namespace patois::spirv
