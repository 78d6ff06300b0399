// Prints the legal form as a SPIR-V module for Vulkan.
#pragma once

#include "compiler/targets/shader/shader.h"

namespace patois::spirv {

/// `places` is asked only under `-g`. The words mean nothing after an error.
std::vector<uint32_t> print(const shader::Shader& shader, const LanguageOptions& options, const PlaceResolver& places,
                            Diagnostics& diagnostics);

/// In the syntax of `spirv-as`.
std::string disassemble(llvm::ArrayRef<uint32_t> words);

} // namespace patois::spirv
