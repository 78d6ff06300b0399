// Checks a whole module, with what it needs of its imports.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

/// Checks the items of a unit, but no bodies.
Findings checkItems(Context& cx, UnitId unit);
Diagnostics checkModule(Context& cx, ModuleId module, const std::function<bool()>& cancelled);
Diagnostics errorsBehind(Context& cx, DeclId decl);
Diagnostics checkLibrary(Context& cx);
/// The names that a module's answers so far have read, directly or through the items that they used.
std::vector<Name> namesReadBy(Context& cx, ModuleId module);

} // namespace patois::sema
