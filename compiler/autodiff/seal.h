// Makes explicit where derivatives end, because folding and inlining forget the types and parameters that say so.
#pragma once

#include "compiler/autodiff/tangents.h"

namespace patois::autodiff {

enum class Sealing : uint8_t {
  /// At parameters and results that are not differentiable.
  Boundary,
  /// Also at fields that are not.
  Everywhere,
};

/// Adds a `Detach` at each such place. Outputs other than the result are covered only when they are passed by value.
void seal(Tangents& tangents, ir::Function& function, Sealing sealing = Sealing::Everywhere);

} // namespace patois::autodiff
