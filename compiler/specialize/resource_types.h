// The IR's description of each of the library's opaque types.
#pragma once

#include "analysis/ir/resources.h"
#include "analysis/sema/program.h"

namespace patois::specialize {

/// All of the type but its element.
ir::Type describeResource(sema::Program& program, TermId term);
/// What an `IBufferDataLayout` argument names.
ir::DataLayout dataLayoutOf(sema::Program& program, TermId argument);

} // namespace patois::specialize
