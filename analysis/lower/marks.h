// Lowering for the debugger and the sanitizers.
#pragma once

#include "analysis/lower/lower.h"

namespace patois::lower {

/// As `lowerBody`, with the marks of `analysis/ir/marks.h` if the user wrote the function. They name its variables
/// under `DebugLevel::Variables`, and specialisation adds the types.
ir::Function lowerMarkedBody(sema::Program& program, const sema::Body& body, ir::TypeTable& types, DebugLevel level);

} // namespace patois::lower
