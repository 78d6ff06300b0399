// Prints the legal form as a SPIR-V module for Vulkan.
#pragma once

#include "compiler/targets/shader/shader.h"

namespace patois::spirv {

/// For code without debug information.
struct NoPlaces final : PlaceResolver {
  FileRange rangeOf(Place) const override { return {}; }
  bool isInLibrary(Place) const override { return false; }
};

/// `places` is asked only under `-g`. The words mean nothing after an error. With `namesValues`, a value that
/// was in a variable of the source has its name.
std::vector<uint32_t> print(const shader::Shader& shader, const LanguageOptions& options, const PlaceResolver& places,
                            Diagnostics& diagnostics, bool namesValues = false);

/// In the syntax of `spirv-as`.
std::string disassemble(llvm::ArrayRef<uint32_t> words);

} // namespace patois::spirv
