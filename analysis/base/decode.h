// From a source file's bytes to its text.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ErrorOr.h>

#include <string>

namespace patois {

/// Takes UTF-8, and UTF-16 with a byte order mark.
llvm::ErrorOr<std::string> decodeSource(llvm::StringRef path, llvm::StringRef bytes);

/// An error for a file of more than 64 MB, which says so.
std::error_code checkSourceSize(uint64_t bytes);

} // namespace patois
