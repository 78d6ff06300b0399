// Finds a function's shape.
#pragma once

#include "compiler/probe/shape.h"
#include "compiler/specialize/specializer.h"

#include <llvm/Support/Error.h>

namespace patois::probe {

/// The function and the derivatives that will be called must be defined, with all that they reach. Each argument that
/// holds memory gets a shader parameter. The `static` and `groupshared` variables among `boundNames` become presets.
llvm::Expected<Shape> describe(specialize::Specializer& specializer, ir::FunctionId function,
                               llvm::ArrayRef<std::string> boundNames);

} // namespace patois::probe
