// How a function uses its variables.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::transforms {

/// A flag of a Variable. A tape that is written in branches or loops stays a variable: most of it is undefined on most
/// paths, which only a target's own compiler can make use of.
constexpr ir::InstFlags isTape = ir::Capped;

/// Whether the type is an array, or a struct with one in it.
bool holdsArray(const ir::TypeTable& types, ir::TypeId type);

/// The variables whose address, or that of a part, is used otherwise than to load and store.
llvm::DenseSet<ir::ValueId> escapingVariables(const ir::TypeTable& types, const ir::Function& function);

} // namespace patois::transforms
