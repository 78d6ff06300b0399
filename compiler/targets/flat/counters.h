// Makes a kernel count its own work, for a profile.
#pragma once

#include "compiler/targets/flat/kernel.h"

namespace patois::flat {

/// Gives each run of instructions without a branch a `Site::Counter`.
void addCounters(Kernel& kernel, bool asSums);

} // namespace patois::flat
