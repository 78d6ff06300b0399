// Holds diagnostics against the comments of a test file that announce them.
#pragma once

#include "analysis/base/diagnostic.h"

namespace patois::worker {

struct Verdict {
  /// A diagnostic is missing, has another code or severity, or is not announced.
  std::string failure;
  /// An annotation names words that the diagnostic on its line lacks, which may be the reference compiler's.
  std::string otherWords;
};

/// An annotation follows `//PREFIX:`, or is a line of a `/*PREFIX:` comment. With carets it is about the nearest line
/// above that is none. Its text is a severity, a code, both, or part of the message.
Verdict checkAnnotations(const SourceFile& file, llvm::StringRef prefix, llvm::ArrayRef<Diagnostic> diagnostics,
                         bool isExhaustive);

} // namespace patois::worker
