// Which of SlangPy's tensor types carry a gradient.
#pragma once

#include "analysis/lint/subject.h"

namespace patois::lint {

enum class Tensor : uint8_t { None, WithoutGradient, WithGradient };

/// Of the tensor whose method, subscript or property the expression uses.
Tensor tensorAccessOf(sema::Program& program, const Body& body, const Expr& access);

} // namespace patois::lint
