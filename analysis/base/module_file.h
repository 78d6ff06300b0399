// `NAME.slang-module`: a checked module as one file of Slang, in which macros and includes have been expanded.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <system_error>

namespace patois {

constexpr llvm::StringLiteral moduleEnding = ".slang-module";
/// The first line. Its number changes with anything that would make another version read the file differently.
constexpr llvm::StringLiteral moduleHeader = "// patois module, format 1";

inline bool isModuleFile(llvm::StringRef path) { return path.ends_with(moduleEnding); }
/// Why a file of that name and these bytes cannot be read, if it cannot.
std::error_code checkModuleFile(llvm::StringRef bytes);

} // namespace patois
