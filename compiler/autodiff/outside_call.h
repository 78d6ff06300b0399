// Calls a derivative from code that a pass writes, in terms of the function's own parameters.
#pragma once

#include "compiler/autodiff/session.h"

#include <map>

namespace patois::autodiff {

/// By the index of the function's parameter, or -1 for its result.
using Derivatives = std::map<int, ir::ValueId>;

/// Appends the call, in the form of by_value.h. Forwards, it takes the inputs' tangents and gives the outputs';
/// backwards, the reverse. What is missing from either is zero.
Derivatives callDerivative(ir::Builder& builder, Session& session, const ir::Module& module, ir::FunctionId function,
                           Mode mode, llvm::ArrayRef<ir::ValueId> primals, Derivatives seeds);

} // namespace patois::autodiff
