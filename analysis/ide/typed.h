// From syntax to the typed expressions that the checker made of it.
#pragma once

#include "analysis/ide/view.h"

namespace patois::ide {

/// The body of a tree with those of its lambdas and local functions; for tree 0, the initializers. Checks them.
std::vector<const sema::Body*> bodiesOf(const View& view, uint32_t number);

struct TypedExpr {
  const sema::Body* body = nullptr;
  sema::ExprId id;

  const sema::Expr& operator*() const { return (*body)[id]; }
  const sema::Expr* operator->() const { return &**this; }
};

/// Those that stand for the node: its conversions, outermost first, and then its value.
std::vector<TypedExpr> typedAt(const View& view, Place place);

/// For each node of the tree, the one that holds it.
std::vector<NodeId> parentsIn(const syntax::Tree& tree);

/// The call that a name is the callee of, or none.
NodeId callOf(const syntax::Tree& tree, NodeId name);

/// For a type's name that is called: the constructor that the arguments choose, if it is declared. Else none.
TermId constructorCalledAt(const View& view, const Occurrence& occurrence);

/// The user's own function behind the adapter that the checker makes for a custom derivative.
TermId writtenFunction(sema::Program& program, TermId function);

} // namespace patois::ide
