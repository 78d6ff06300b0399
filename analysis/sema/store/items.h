// Declares modules an item at a time, when they are first needed.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

/// Makes the module the one where questions from outside stand.
void focusOn(Context& cx, ModuleId module);
void declareModule(Context& cx, ModuleId module);
/// Declares the modules that the context's module sees; given a name, only those that may have it.
void declareVisible(Context& cx, Name name = {});
/// Declares what the library has under a name.
void loadLibrary(Context& cx, Name key);

/// Takes a module's names out of their namespaces. Its items stay.
void withdraw(Declarations& store, ModuleId module);
/// Puts the names of a module's items back, in source order, with a new item wherever one has been dropped.
void publish(Context& cx, ModuleId module);

/// The body whose tree holds the place; null for tree 0, or when it has not been checked.
CheckedBody* checkedTree(Declarations& store, Place place);

} // namespace patois::sema
