// Forward mode: each active value gets a tangent beside it, and each active variable a shadow.
#pragma once

#include "compiler/autodiff/session.h"

namespace patois::autodiff {

/// Gives the declared derivative a body that passes by value. False after an error.
bool buildForward(Session& session, ir::FunctionId primal, ir::Function& derivative);

} // namespace patois::autodiff
