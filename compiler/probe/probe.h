// A kernel around one function, through which a host calls it and its derivatives.
#pragma once

#include "compiler/probe/shape.h"
#include "compiler/specialize/specializer.h"

namespace patois::probe {

/// Defines the function, the derivatives that the actions call, and all that they reach. False after an error.
bool defineForActions(specialize::Specializer& specializer, ir::FunctionId function, llvm::ArrayRef<Action> actions);

/// Adds the entry point for those actions, which must be defined. Gives the static that holds each thread's index.
ir::GlobalId addProbe(specialize::Specializer& specializer, ir::FunctionId function, const Shape& shape,
                      llvm::ArrayRef<Action> actions);

/// Makes an optimised module compute in `double` throughout. False, and no change, when its code depends on the bits or
/// the size of a narrower number.
bool widenReals(ir::Module& module);
/// The narrowest real that an optimised module computes in.
Scalar narrowestReal(const ir::Module& module);

} // namespace patois::probe
