// Loops that outrun their bounds, under `Outrun::Replay`.
//
// Such a loop runs in *laps* of as many iterations as its tapes hold, and each lap overwrites the one before. The
// pullback takes the laps last to first, and between two of them *refills* the tapes: it runs the loop again from its
// start, as far as the lap that it needs. A loop that stays within its bound has one lap, and is never refilled.
//
// An unrolled loop keeps its first lap *apart*, with tapes of its own that can be registers. Its later laps are rolled.
#pragma once

#include "compiler/autodiff/plan.h"

#include <optional>

namespace patois::autodiff {

/// For each loop that runs in laps: the part of the sweep around it that fills its tapes, which are its `recorded`. Its
/// `kept` come from the first run of that sweep. Nothing when that part cannot be run twice.
using Refills = std::map<ir::InstId, std::optional<SweepPlan>>;

Refills planRefills(Session& session, const ir::Function& function, const Nest& nest, const Replay& replay,
                    const Plan& plan);

} // namespace patois::autodiff
