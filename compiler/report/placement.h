// Where a shader's host finds one parameter, in a sentence.
#pragma once

#include "analysis/sema/program.h"
#include "compiler/layout/parameters.h"

namespace patois::report {

/// Of a global parameter, an entry point's `uniform` one, or a field within those, as `module` would be compiled.
/// Empty for any other declaration. It checks no body.
std::string describePlacement(sema::Program& program, ModuleId module, DeclId decl, Target target);

} // namespace patois::report
