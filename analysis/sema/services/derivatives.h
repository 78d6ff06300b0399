// Differential types, and the derivatives of functions.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

struct Candidate;

// differentials.cpp
TermId differentialOf(Context& cx, TermId type);
TermId pairOf(Context& cx, TermId type);
TermId synthesizeDifferential(Context& cx, DeclId origin);
/// The index of the field of `differential` that holds a field's derivative, or -1.
int differentialField(Context& cx, TermId field, TermId differential);
TermId synthesizeDifferentialMethod(Context& cx, DeclId origin, TermId requirement);
Tangent tangentOf(Context& cx, TermId type);

// derivatives.cpp
Differentiability declaredDifferentiability(const Declarations& store, DeclId decl);
void computeDifferentiability(Context& cx, DeclId decl);
Signature derivativeSignature(Context& cx, TermKind mode, const Signature& primal);
ExprId checkDerivative(Context& cx, NodeId node);
bool checkDifferentiable(Context& cx, const Overloads& callee, const Candidate& chosen);
/// These two depend on where we stand, since any module may supply a derivative.
CustomDerivatives customDerivativesOf(Context& cx, DeclId decl);
Differentiability differentiabilityOf(Context& cx, DeclId decl);
void checkDerivativeAttributes(Context& cx, DeclId decl);

} // namespace patois::sema
