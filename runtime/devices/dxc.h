// Microsoft's compiler of HLSL, which needs no GPU.
#pragma once

#include "analysis/base/options.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace patois::devices {

/// DXIL for the shader model of the options' profile, or else for the oldest that takes the code. Several entry points,
/// and those that trace rays, make a library.
llvm::Expected<std::string> compileHlsl(const std::string& source, llvm::ArrayRef<EntryPointRequest> entries,
                                        const LanguageOptions& options);

} // namespace patois::devices
