// The worker's side of the live preview: it compiles once, and draws a frame for each line that comes.
#pragma once

#include "server/worker/debug/serve.h"
#include "server/worker/invocation.h"

namespace patois::worker {

/// Returns only after a failure.
void preview(Invocation& invocation, DebugChannel& channel);

} // namespace patois::worker
