// Makes explicit where derivatives end, because folding and inlining forget the types and parameters that say so.
#pragma once

#include "compiler/autodiff/tangents.h"

namespace patois::autodiff {

/// Adds a `Detach` at each parameter, result and field that is not differentiable.
/// Outputs other than the result are covered only when they are passed by value.
void seal(Tangents& tangents, ir::Function& function);

} // namespace patois::autodiff
