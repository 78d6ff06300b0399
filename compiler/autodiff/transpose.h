// The backward derivative of a function that has only a custom forward one must agree with that rule. The rule is
// linear in its tangents, so its gradient with respect to them is the function's.
#pragma once

#include "compiler/autodiff/session.h"

namespace patois::autodiff {

/// A prepared body that takes the function's parameters, then one more for each as its tangent, and whose outputs are
/// the tangents of the function's outputs. False after an error.
bool linearPartOf(Session& session, ir::FunctionId primal, ir::Function& linear);

/// A transposed rule runs in the reverse sweep, which is wrong for one with side effects, or that reads memory which
/// has changed by then. In the prepared body of `primal`, such a rule takes the place of its call. False after an
/// error.
bool inlineImpureRules(Session& session, ir::FunctionId primal, ir::Function& function);

} // namespace patois::autodiff
