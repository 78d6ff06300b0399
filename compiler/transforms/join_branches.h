// Makes one branch of two that follow each other and decide alike, as a replay and its pullback do. What the first
// gives the second then need not be merged.
#pragma once

#include "analysis/ir/ir.h"

namespace patois::transforms {

void joinBranches(ir::Function& function);

} // namespace patois::transforms
