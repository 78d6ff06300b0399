// Holds diagnostics against the comments of a test file that announce them.
#pragma once

#include "analysis/base/diagnostic.h"

namespace patois::worker {

/// An annotation follows `//PREFIX:`, or is a line of a `/*PREFIX:` comment. With carets it is about the nearest line
/// above that is none. Its text is a severity, a code, both, or part of the message. Gives what is wrong, or nothing.
std::string checkAnnotations(const SourceFile& file, llvm::StringRef prefix, llvm::ArrayRef<Diagnostic> diagnostics,
                             bool isExhaustive);

} // namespace patois::worker
