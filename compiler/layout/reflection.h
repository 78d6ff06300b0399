// A program's parameters and entry points as JSON, in the shape of `slangc -reflection-json`.
#pragma once

#include "compiler/layout/parameters.h"

namespace patois::layout {

std::string reflect(const ir::Module& module, const ProgramLayout& parameters);

} // namespace patois::layout
