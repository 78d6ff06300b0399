// Finds the indices that cannot be out of bounds, from the ranges of loop counters and of arithmetic on them.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::transforms {

/// The `ElementAddress`, `ExtractAt` and `InsertAt` instructions that need no check.
llvm::DenseSet<ir::InstId> accessesInBounds(const ir::TypeTable& types, const ir::Function& function);

} // namespace patois::transforms
