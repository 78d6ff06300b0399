// Turns a shader that makes a picture into one that makes the picture's derivative by a uniform.
#pragma once

#include "compiler/specialize/specializer.h"

#include <llvm/Support/Error.h>

namespace patois::probe {

/// The module has one entry point: a fragment shader, whose targets become derivatives, or a kernel, for which what it
/// stores in textures does. `path` names one real, as in `light.color[2]` or `light.color.z`. The user's functions and
/// structs need not be marked differentiable. Where a derivative would be lost, the specialiser gets a diagnostic.
llvm::Error drawSlope(specialize::Specializer& specializer, llvm::StringRef path);

} // namespace patois::probe
