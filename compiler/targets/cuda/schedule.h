// Orders a block's instructions so that shortcuts which do not need each other are checked together.
#pragma once

#include "compiler/targets/cuda/floats.h"

namespace patois::cuda {

/// An instruction, or else the check of these shortcuts.
struct Step {
  flat::InstId inst;
  llvm::SmallVector<flat::InstId, 4> checked;
};

std::vector<Step> schedule(const flat::Function& function, flat::BlockId block, const Floats& floats);

} // namespace patois::cuda
