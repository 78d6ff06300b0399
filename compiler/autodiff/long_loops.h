// Checkpoints every few steps. A long loop becomes a loop of short ones: the planner then keeps the state at the start
// of each short loop, and replays that loop for the states between.
#pragma once

#include "compiler/autodiff/session.h"

namespace patois::autodiff {

/// Takes and leaves loops in the form of reversible.h.
void splitLongLoops(Session& session, ir::Function& function);

} // namespace patois::autodiff
