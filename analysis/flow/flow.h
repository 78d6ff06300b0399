// The checks that follow control and data through a body: lost derivatives, unbounded loops, values never given.
#pragma once

#include "analysis/sema/program.h"

namespace patois::flow {

/// The derivatives that the compiler will make from the function's body.
Differentiability generatedDerivatives(sema::Program& program, DeclId function);

/// Whether a value of the type has data that a program must set. Interfaces and generic parameters count as having
/// none.
bool needsValue(sema::Program& program, TermId type);

/// Of one definition, and of the lambdas and local types in it. Nothing for a body that has errors.
Diagnostics checkDefinition(sema::Program& program, DeclId definition);

/// `Program::check`, and then these checks on each of the module's definitions. The result is not `finish`ed.
Diagnostics checkModule(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled = {});

} // namespace patois::flow
