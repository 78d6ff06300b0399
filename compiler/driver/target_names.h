// The targets of `compile` that are no code.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace patois::driver {

/// A module for later compiles.
constexpr llvm::StringLiteral moduleTarget = "slang-module";
/// Nothing but the diagnostics.
constexpr llvm::StringLiteral noTarget = "none";

} // namespace patois::driver
