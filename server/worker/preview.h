// The worker's side of the live preview: it opens the device, compiles once, and draws a frame for each line that
// comes.
#pragma once

#include "server/worker/debug/serve.h"
#include "server/worker/invocation.h"

namespace patois::worker {

/// Returns only after a failure, with the line of the reply.
std::string preview(DebugChannel& channel, const std::function<void(const Progress&)>& progress);

} // namespace patois::worker
