// A function's body in the form that both modes start from.
#pragma once

#include "compiler/autodiff/session.h"

namespace patois::autodiff {

/// A copy of the body that passes everything by value (see by_value.h), has a `Detach` wherever the source's types drop
/// a derivative, and has inlined the callees that should not or cannot be differentiated apart. Its `parameters` are
/// empty: they are those of the original. Null after an error.
const ir::Function* prepared(Session& session, ir::FunctionId function, Mode mode);

/// Whether memory may differ between the time that the function reads it and its reverse sweep.
bool memoryChanges(Session& session, ir::FunctionId function);

/// Whether the function's body can take the place of a call before differentiation: no rule of the user's replaces it.
bool canInline(Session& session, const ir::Inst& call);

} // namespace patois::autodiff
