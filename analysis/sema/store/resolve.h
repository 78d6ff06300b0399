// The lazy steps of a declaration. Each is computed on first use, in a context of its own, and kept.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

// resolve.cpp
TermId typeOf(Context& cx, TermId reference);
TermId typeOf(Context& cx, DeclId decl);
TermId applyLayoutModifiers(Context& cx, DeclId decl, TermId type);
TermId withLayout(Context& cx, TermId type, int layout);
ArrayRef<TermId> basesOf(Context& cx, DeclId decl);
ArrayRef<Clause> clausesOf(Context& cx, DeclId decl);
Signature& declaredSignature(Context& cx, DeclId decl);
Signature signatureOf(Context& cx, TermId callee, bool withDifferentiability = false);
llvm::SmallVector<DeclId, 8> fieldDecls(Context& cx, DeclId decl);
llvm::SmallVector<TermId, 8> fieldsOf(Context& cx, TermId type);
TermId accessorOf(Declarations& store, TermId storage, StringRef which);

// constants.cpp
TermId evaluate(Context& cx, ExprId id);
std::optional<double> evaluateReal(Context& cx, ExprId id, int depth = 0);
TermId checkConstant(Context& cx, NodeId node);
TermId constantOf(Context& cx, TermId reference);
TermId constantOf(Context& cx, DeclId decl);

// bodies.cpp
/// Gives the declaration an empty body, in place of any that it has.
CheckedBody& startBody(Declarations& store, DeclId decl);
const Body* bodyOf(Context& cx, DeclId decl);
/// Gives a made-up function the body `return value`. False, and no diagnostics, when that does not check.
bool synthesizeBody(Context& cx, DeclId decl, llvm::function_ref<ExprId(Context&)> value);
/// The definition that a prototype or an `extern` stands for; anything else itself.
DeclId definitionOf(Context& cx, DeclId decl);
void collectDefinitions(const Declarations& store, DeclId decl, std::vector<DeclId>& definitions);

} // namespace patois::sema
