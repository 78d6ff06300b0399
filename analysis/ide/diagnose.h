// Everything that is wrong with a module: what `patois check` prints and the editor underlines.
#pragma once

#include "analysis/sema/program.h"

namespace patois::ide {

/// Finished and in source order. Incomplete once `cancelled` has said so.
Diagnostics diagnose(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled = {});

} // namespace patois::ide
