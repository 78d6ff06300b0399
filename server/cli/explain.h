// `patois explain`.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace patois::cli {

/// Prints the code's entry in the catalogue. Without a code, lists those that patois gives.
int explain(llvm::StringRef code);

} // namespace patois::cli
