// Reverse mode: one function that runs the primal as far as its plan needs, and then the pullback.
#pragma once

#include "compiler/autodiff/session.h"

namespace patois::autodiff {

/// Gives the declared derivative a body that passes by value, and says what that keeps. False after an error.
bool buildBackward(Session& session, ir::FunctionId primal, ir::Function& derivative, Storage& storage);

} // namespace patois::autodiff
