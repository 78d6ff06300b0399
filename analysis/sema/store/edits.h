// Takes up edits: keeps every answer that read nothing which changed, and drops the rest.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

/// What an edit leaves of no use.
enum class Outdated : uint8_t { Nothing, Store, Graph };

/// Loads these units anew, and applies what has changed in them.
Outdated applyEdits(Declarations& store, ArrayRef<UnitId> units);

} // namespace patois::sema
