// The `//~` lines of a file test.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace patois::files {

/// The text with the `//~` lines that the front end gives today in place of those that it has.
std::string withAnswers(llvm::StringRef text, llvm::StringRef name);

} // namespace patois::files
