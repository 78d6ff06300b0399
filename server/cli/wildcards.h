// Wildcards in the paths of a command line.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace patois::cli {

/// On Windows, whose shells leave that to the program, replaces each path that has `*`, `?` or a folder `**` with those
/// that it matches. A path that matches nothing stays, to be reported as missing.
std::vector<std::string> expandWildcards(llvm::ArrayRef<std::string> paths);

} // namespace patois::cli
