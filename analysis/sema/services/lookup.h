// Finds what a name can refer to.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

/// The members of a namespace or a type that have the name, and whose modules we see. Notes the read.
llvm::SmallVector<DeclId, 8> visibleIn(Context& cx, DeclId container, Name name);
/// Into an order that does not depend on which module was declared first.
void sortByModule(Context& cx, llvm::SmallVectorImpl<DeclId>& decls);
void addFound(Context& cx, Overloads& result, Found found);
void findInNamespace(Context& cx, DeclId space, Overloads& result, uint32_t distance, int depth = 0);
Overloads lookup(Context& cx, Name name, bool onlyGlobal = false);
Overloads lookupMember(Context& cx, TermId type, Name name);
/// The members of a type or a namespace, or, given neither, everything in scope but the library's globals.
std::vector<TermId> visibleNames(Context& cx, TermId baseType, DeclId space);
ExprId reportUnknown(Context& cx, const Overloads& result, TermId baseType);

} // namespace patois::sema
