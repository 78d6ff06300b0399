// Diagnostics as plain text, for the libraries' exceptions.
#pragma once

#include "analysis/sema/program.h"

namespace patois::driver {

/// Those of one severity, a line for each.
std::string linesOf(const sema::Program& program, const Diagnostics& diagnostics, Severity severity);

} // namespace patois::driver
