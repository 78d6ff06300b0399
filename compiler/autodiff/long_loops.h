// Checkpoints every few steps. A long loop becomes a loop of short ones: the planner then keeps the state at the start
// of each short loop, and replays that loop for the states between.
#pragma once

#include "analysis/ir/ir.h"

namespace patois::autodiff {

/// Takes and leaves loops in the form of reversible.h.
void splitLongLoops(ir::TypeTable& types, ir::Function& function, uint32_t interval);

} // namespace patois::autodiff
