// Makes declarations, and reads what is written on them.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

DeclId synthesize(Context& cx, DeclKind kind, Name name, DeclId parent, DeclId origin);
DeclId synthesizeParameter(Context& cx, DeclId function, Name name, TermId type, Passing passing = Passing::In);
void addMember(Context& cx, DeclId container, DeclId member);
DeclId declare(Context& cx, NodeId node, DeclId parent);
DeclId declareNode(Context& cx, NodeId node, DeclKind kind, DeclId parent);
DeclId newNamespace(Context& cx, NodeId node, DeclId parent);
DeclId libraryDecl(Context& cx, StringRef name);
Place attributeOf(const Declarations& store, DeclId decl, Attr wanted);
Name attributeWord(const Declarations& store, DeclId decl, Attr kind);
NodeId slotOf(const Declarations& store, DeclId decl, syntax::DeclSlot slot);
DeclId enclosingType(const Declarations& store, DeclId decl);
bool isRequirement(const Declarations& store, DeclId decl);
bool isInstanceMember(const Declarations& store, DeclId decl);

} // namespace patois::sema
