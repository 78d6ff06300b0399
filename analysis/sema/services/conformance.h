// What a type conforms to, and what satisfies each requirement.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

// facets.cpp
void registerExtensions(Context& cx);
TermId witnessOf(Declarations& store, TermId interface, TermId type);
ArrayRef<TermId> witnessesOf(Context& cx, DeclId decl);
ArrayRef<Facet> facetsOf(Context& cx, TermId type);
void forgetFacetsOf(Context& cx, TermId type);
void forEachClause(Context& cx, TermId subject, llvm::function_ref<void(const Clause&)> visit);
const Facet* findConformance(Context& cx, TermId type, TermId interface);
/// Whether only `where optional` promises the conformance, and no `if (T is I)` around us has tested it.
bool isUntested(Context& cx, TermId witness);
bool conforms(Context& cx, TermId type, TermId interface);
bool conforms(Context& cx, TermId type, StringRef libraryInterface);

// witnesses.cpp
TermId requirementSelf(const Declarations& store, TermId reference);
TermId implementationOf(Context& cx, TermId reference);
/// None when `This` does not conform by a declaration; an error when it does and nothing satisfies the requirement.
TermId satisfy(Context& cx, TermId requirement);
TermId satisfyIn(Context& cx, DeclId origin, TermId requirement);
/// A member with the model's own generic parameters as its own arguments; none when they do not correspond.
TermId alignGenerics(Context& cx, const Found& found, DeclId model);
bool sameSignature(const Signature& a, const Signature& b);
/// A made-up function in `parent` with a signature, and with the model's own generic parameters and clauses.
DeclId cloneCallable(Context& cx, DeclId parent, TermId model, const Signature& signature);
std::vector<Implementation> implementationsOf(Context& cx, TermId interface);

} // namespace patois::sema
