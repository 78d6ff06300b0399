// How a function uses its variables.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::transforms {

/// Whether the type is an array, or a struct with one in it.
bool holdsArray(const ir::TypeTable& types, ir::TypeId type);

/// The variables whose address, or that of a part, is used otherwise than to load and store.
llvm::DenseSet<ir::ValueId> escapingVariables(const ir::TypeTable& types, const ir::Function& function);

} // namespace patois::transforms
