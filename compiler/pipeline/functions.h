// Functions as a user names them outside the source: on the command line, or in a job.
#pragma once

#include "compiler/pipeline/compilation.h"

namespace patois::pipeline {

/// The user's own hide the library's.
llvm::SmallVector<TermId, 1> functionsNamed(Compilation& compilation, llvm::StringRef name);

} // namespace patois::pipeline
