// Moves what every arm of a branch computes to before the branch, where it is computed, and differentiated, once.
#pragma once

#include "compiler/transforms/function_passes.h"

namespace patois::transforms {

/// It cannot fail, and gives a value that is held in registers, so it may be computed earlier.
bool isMovable(const ir::TypeTable& types, const ir::Function& function, const ir::Inst& inst);

/// Of a function in which each block leaves only its own instruction. It first drops the arms of a dispatch that no
/// value can reach.
void hoistFromBranches(const Context& context, ir::Function& function);

} // namespace patois::transforms
