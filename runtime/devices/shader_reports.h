// Lets a shader say what the flat form's kernels say: that it trapped, and what it prints.
#pragma once

#include "analysis/ir/ir.h"
#include "compiler/targets/flat/kernel.h"

namespace patois::devices {

/// Adds the buffers `data::faultsName` and `data::logName` where they are needed, and a site for each place that writes
/// them.
void reportThroughBuffers(ir::Module& module, flat::Interface& interface);

} // namespace patois::devices
