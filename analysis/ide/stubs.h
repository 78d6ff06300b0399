// Writes declarations for the user to fill in. Each line starts with a line break and the indentation.
#pragma once

#include "analysis/sema/program.h"

namespace patois::ide {

/// A stub for each requirement that a struct or an extension lacks. Empty when there is none.
std::string missingRequirements(sema::Program& program, DeclId type, const std::string& indent);

/// A custom derivative of the function. `mode` is Forward or Backward.
std::string derivativeSkeleton(sema::Program& program, TermId function, TermKind mode, const std::string& indent);

} // namespace patois::ide
