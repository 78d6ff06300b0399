// Arithmetic on scalar constants, with the results that devices give.
#pragma once

#include "analysis/base/scalar.h"
#include "analysis/ir/intrinsics.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>

namespace patois::transforms {

struct Constant {
  Scalar scalar = Scalar::Bool;
  /// As in `Op::Constant`.
  int64_t bits = 0;
};

/// Wrapped to the width of an integer, or rounded to a `float`.
int64_t normalized(Constant constant);
/// None for an operation that is not folded, or whose result the language leaves to the device.
std::optional<int64_t> evaluate(ir::Intrinsic intrinsic, llvm::ArrayRef<Constant> operands, Scalar result);

} // namespace patois::transforms
