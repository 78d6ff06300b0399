// Which of SlangPy's tensor types carry a gradient.
#pragma once

#include "analysis/sema/program.h"

namespace patois::lint {

enum class Tensor : uint8_t { None, WithoutGradient, WithGradient };

/// Of the tensor whose method or accessor is called. `holder` is the type of the first argument.
Tensor tensorAccessOf(sema::Program& program, DeclId callee, TermId holder);

} // namespace patois::lint
