// Everything that is wrong with a module: what `patois check` prints and the editor underlines.
#pragma once

#include "analysis/language/capability_set.h"
#include "analysis/sema/program.h"

namespace patois::ide {

/// Finished and in source order. Incomplete once `cancelled` has said so. With a target, also what the module's entry
/// points and parameters cannot do there.
Diagnostics diagnose(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled = {},
                     std::optional<Language> target = {});

} // namespace patois::ide
