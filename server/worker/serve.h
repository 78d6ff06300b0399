// Serves one request, and ends the worker.
#pragma once

#include "server/worker/debug/serve.h"

#include <llvm/ADT/StringRef.h>

namespace patois::worker {

/// To `patois`. The line has no end yet.
void sendLine(const std::string& line);

[[noreturn]] void serve(llvm::StringRef encodedRequest, DebugChannel& channel);

} // namespace patois::worker
