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
bool isMisplaced(Attr attribute, uint32_t site);

// validate_attributes.cpp
/// A user's `[N(...)]` is the struct `NAttribute`, with a field for each argument.
TermId userAttributeOf(Context& cx, NodeId node);
/// `decl` is none for a statement's attribute.
void validateAttribute(Context& cx, NodeId node, DeclId decl, uint32_t site);

// validate_bases.cpp
/// What an aggregate lists after its colon.
void validateBases(Context& cx, DeclId decl);

// validate_dyn.cpp
/// A `dyn` interface, and whatever lists one as a base.
void validateDyn(Context& cx, DeclId decl);

// validate_callables.cpp
void validateCallable(Context& cx, DeclId decl);

// validate_derivative_members.cpp
void validateDerivativeMember(Context& cx, NodeId attribute, DeclId decl);
/// Each differentiable field needs its place in a `Differential` that the user wrote.
void validateDifferentialFields(Context& cx, DeclId decl);

// validate_custom_derivatives.cpp
/// Whether what `[ForwardDerivative(f)]` or one of its kin names could stand for the primal, whatever its parameters'
/// types. Says why not. `parameterCount` is that of the derivative's signature.
bool validateCustomDerivative(Context& cx, Place attribute, DeclId primal, ExprId named, size_t parameterCount);

// validate_registers.cpp
void validateRegister(Context& cx, DeclId decl, TermId type);

// validate_varyings.cpp
void validateVaryings(Context& cx, const EntryPoint& entryPoint);

// validate_variables.cpp
void validateVariable(Context& cx, DeclId decl);
void validateOptional(Context& cx, DeclId decl, TermId type);
/// The rules that locals share with the other variables.
void validateStorage(Context& cx, DeclId decl, TermId type);

// validate_entry_points.cpp
/// Nothing is kept: what it finds goes to the findings of the context.
void validateEntryPoints(Context& cx, ModuleId module);

// conformances.cpp
void checkConformances(Context& cx, DeclId decl);
void validateOverride(Context& cx, DeclId member);

// entry_points.cpp
std::vector<EntryPoint> entryPointsOf(const Declarations& store, ModuleId module);

} // namespace patois::sema
