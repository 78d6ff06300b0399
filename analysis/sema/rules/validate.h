// The rules that a declaration must keep, beyond what resolving it finds.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

// validate.cpp
void validate(Context& cx, DeclId decl);
/// Whether a value of the type holds, at any depth, one of a type that passes the test.
bool holdsType(Context& cx, TermId type, llvm::function_ref<bool(TermId)> test);
/// A declaration may mention only types that are visible wherever it is.
void validateVisibility(Context& cx, DeclId decl, TermId type);

// validate_modifiers.cpp
void validateModifiers(Context& cx, DeclId decl);
/// A user's `[N(...)]` is the struct `NAttribute`, with a field for each argument.
TermId userAttributeOf(Context& cx, NodeId node);
/// `decl` is none for a statement's attribute.
void validateAttribute(Context& cx, NodeId node, DeclId decl, uint32_t site);

// validate_variables.cpp
void validateVariable(Context& cx, DeclId decl);

// validate_entry_points.cpp
/// Nothing is kept: what it finds goes to the findings of the context.
void validateEntryPoints(Context& cx, ModuleId module);

// conformances.cpp
void checkConformances(Context& cx, DeclId decl);

// entry_points.cpp
std::vector<EntryPoint> entryPointsOf(const Declarations& store, ModuleId module);

} // namespace patois::sema
