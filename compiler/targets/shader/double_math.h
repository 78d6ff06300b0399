// The transcendental functions of `double`, which no shader target has, as series.
#pragma once

#include "analysis/ir/builder.h"

namespace patois::shader {

/// `which` is from `Pow` to `Atanh`, and the operands are scalars. The error is a few units in the last place, and
/// grows with the size of an angle or a power.
ir::ValueId computeInDouble(ir::Builder& out, ir::Intrinsic which, llvm::ArrayRef<ir::ValueId> operands);

} // namespace patois::shader
