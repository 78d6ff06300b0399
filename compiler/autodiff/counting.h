// A counted loop, for code that a pass writes.
#pragma once

#include "analysis/ir/builder.h"

namespace patois::autodiff {

/// Appends a loop that runs `emitBody` for each index below `count`, which is not 0.
void forEachIndex(ir::Builder& builder, uint32_t count, llvm::function_ref<void(ir::ValueId)> emitBody);

} // namespace patois::autodiff
