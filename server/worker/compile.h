// The part of `patois compile` that is for shaders.
#pragma once

#include "compiler/layout/parameters.h"
#include "server/worker/commands.h"

namespace patois::worker {

struct Compiled {
  std::string code;
  std::string reflection;
};

/// Nothing after a failure, which the job then holds.
std::optional<Compiled> compileShaders(Job& job, pipeline::Compilation& compilation, layout::Target target);

/// Loads the file with one more kernel, which runs the backward derivative of the request's function. Null on failure.
pipeline::Compilation* loadWithDerivativeKernel(Job& job);

} // namespace patois::worker
