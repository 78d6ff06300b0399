// The planner's choices by cost. Each gives the same gradients whichever way it goes.
#pragma once

#include "compiler/autodiff/plan.h"

namespace patois::autodiff {

/// The values of the loop's body that are cheaper on a tape than replayed: the cheapest cut through what its sweep
/// computes, with bytes on one side and work on the other.
std::vector<ir::ValueId> cheaperToKeep(Session& session, const ir::Function& function, const Nest& nest,
                                       const Plan& plan, Scope loop);

/// Whether unrolling would fold much of the loop's work away, or let its tapes live in registers.
bool isWorthUnrolling(Session& session, const ir::Function& function, const Nest& nest, const Plan& plan, Scope loop);

} // namespace patois::autodiff
