// A kernel around one backward derivative, so that code can be generated for a function that no entry point uses.
#pragma once

#include "server/worker/invocation.h"

namespace patois::worker {

/// Loads the file with one more kernel, which runs the backward derivative of the request's function. Null on failure.
pipeline::Compilation* loadWithDerivativeKernel(Invocation& invocation);

} // namespace patois::worker
