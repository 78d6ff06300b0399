// Holds a checkpoint report against the budgets of the settings.
#pragma once

#include "compiler/report/checkpoints.h"
#include "server/worker/protocol.h"

namespace patois::worker {

/// Adds an error for each function past its budget, and a warning for each whose budget could not be checked.
void enforceBudgets(const Request& request, const report::CheckpointReport& report, Diagnostics& diagnostics);

} // namespace patois::worker
