// The one scale of work, which the planner and the profile share: an addition of two reals is 1.
#pragma once

#include "analysis/ir/intrinsics.h"

namespace patois::transforms {

inline uint64_t workOfScalar(ir::Intrinsic which) {
  using ir::Intrinsic;
  switch (which) {
  case Intrinsic::Detach:
  case Intrinsic::Negate: return 0;
  case Intrinsic::Divide:
  case Intrinsic::Remainder:
  case Intrinsic::Sqrt: return 8;
  case Intrinsic::Exp:
  case Intrinsic::Exp2: return 12;
  case Intrinsic::Pow: return 60;
  default: return ir::familyOf(which) == ir::Family::Transcendental ? 24 : 1;
  }
}

} // namespace patois::transforms
