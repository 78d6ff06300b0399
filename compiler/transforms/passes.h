// The passes over concrete IR that targets run.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::transforms {

/// Optimises every function that the entry points reach; all of those must have bodies. It forgets what only
/// differentiation needs (`Detach`, the boundaries of inlined calls), so it runs after the last derivative is defined.
/// Afterwards scalars, vectors and small aggregates are values, and arrays that are indexed at run time are variables.
void optimize(ir::Module& module);
/// The same, but that arrays stay values, and the functions that `mustInline` picks are inlined whatever their size.
void optimizeValues(ir::Module& module, llvm::function_ref<bool(const ir::Function&)> mustInline);

/// Makes `x - x` and `0 * x` zero, in an optimised module. True when there were any, so that optimising again pays.
bool relaxReals(ir::Module& module);

/// The functions that the entry points reach, each after its callees.
std::vector<ir::FunctionId> reachableFunctions(const ir::Module& module);

} // namespace patois::transforms
