// The threads that run the analysis.
#pragma once

#include <llvm/Support/thread.h>

namespace patois::process {

/// The analysis recurses over syntax that may be 1000 levels deep, which is more than a default stack holds.
constexpr std::optional<unsigned> analysisStackSize = 128U << 20;

} // namespace patois::process
