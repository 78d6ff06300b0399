// Infers generic arguments, and chooses among overloads.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

/// Why a candidate does not apply; later ones got further.
enum class Failure : uint8_t { NotCallable, Arity, GenericArity, Inference, Conflict, Constraint, Type, None };

/// The generic arguments of one declaration while they are being inferred.
struct Solver {
  DeclId decl;
  Terms arguments;
  /// How many were given and cannot change.
  size_t fixed = 0;
  /// Sizes of a vector that a scalar was passed for: 1, unless something else says.
  Terms singles;
  Failure failure = Failure::None;
  /// The parameter that could not be inferred, or the clause that does not hold, after substitution.
  DeclId culprit;
  Clause unmet;
  uint32_t cost = 0;
};

struct Candidate {
  Found found;
  /// The callee without and with its derivatives.
  TermId primal;
  TermId callee;
  Signature signature;
  Solver solver;
  Failure failure = Failure::NotCallable;
  /// The argument that does not convert, and what it should convert to.
  ExprId mismatch;
  TermId expected;
  uint32_t cost = 0;
  /// The object that a derivative was reached through stands for its first parameter.
  bool bindsThis = false;
};

// generics.cpp
Solver startSolving(Context& cx, DeclId decl, ArrayRef<TermId> outer, ArrayRef<TermId> given);
/// `isArgument`: a value of the actual type is converted to the pattern, so the two need not be the same.
void unify(Context& cx, Solver& solver, TermId pattern, TermId actual, bool isArgument);
TermId defaultArgument(Context& cx, DeclId parameter);
bool finishSolving(Context& cx, Solver& solver);
bool holds(Context& cx, const Clause& clause);
bool checkClauses(Context& cx, Solver& solver);
/// The extension with the arguments under which it extends the type, or none.
TermId applyExtension(Context& cx, DeclId extension, TermId type);
ExprId reportSolverFailure(Context& cx, NodeId node, const Solver& solver, bool isExplicit);

// overloads.cpp
/// Negative when `a` hides `b`: a type's own member hides an interface's, and a derived one's hides a base's.
int compareMembers(Context& cx, const Found& a, const Found& b);
/// The candidates that nothing beats. They all failed, in the same way, or all apply.
llvm::SmallVector<Candidate, 1> bestCandidates(Context& cx, const Overloads& callee, ArrayRef<ExprId> arguments);
ExprId reportCallFailure(Context& cx, NodeId node, const Overloads& callee, ArrayRef<Candidate> best,
                         ArrayRef<ExprId> arguments);

} // namespace patois::sema
