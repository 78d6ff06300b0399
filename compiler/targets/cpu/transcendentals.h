// The transcendental functions of a gang, each within one unit in the last place.
#pragma once

#include "compiler/targets/cpu/code.h"

namespace patois::cpu {

/// The operands are all scalars or all vectors. A lane's result never depends on what the others hold.
Ref transcendental(Code& code, ir::Intrinsic which, llvm::ArrayRef<Ref> operands, bool mayInline);

} // namespace patois::cpu
