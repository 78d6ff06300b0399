// The tangent of a differentiable pointer says where gradients go, so in reverse mode too it travels forwards.
#pragma once

#include "compiler/autodiff/session.h"

namespace patois::autodiff {

/// Appends one parameter to a prepared body for each of the function's own, which is its tangent when it is such a
/// pointer, and passes those tangents to calls as further operands.
void addHandles(Session& session, ir::FunctionId primal, ir::Function& function);

} // namespace patois::autodiff
