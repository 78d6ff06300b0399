// Ways through a typed body, and small questions about it, for the passes that read finished bodies.
#pragma once

#include "analysis/sema/program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::sema {

/// Outermost first.
void forEachStmt(const Body& body, StmtId root, llvm::function_ref<void(const Stmt&)> visit);
void forEachExpr(const Body& body, ExprId root, llvm::function_ref<void(const Expr&)> visit);
void forEachExpr(const Body& body, StmtId root, llvm::function_ref<void(const Expr&)> visit);
/// Every expression that the body's statements reach, but not the operands of one for which `enter` gives false.
void walkExprs(const Body& body, llvm::function_ref<bool(ExprId)> enter);
/// The variable, `this` or other storage that a field, element or swizzle is part of.
const Expr& rootOf(const Body& body, ExprId storage);
/// The storage that the expression itself may write, or takes the address of.
void forEachWritten(Program& program, const Body& body, const Expr& expr, llvm::function_ref<void(ExprId)> visit);
/// The name of the library function that a Call calls, or nothing.
llvm::StringRef libraryCallee(Program& program, const Expr& call);

/// Of a literal, a constant, or arithmetic on them. Nothing for what only linking or an instance decides.
std::optional<int64_t> integerValueOf(Program& program, const Body& body, ExprId id);

inline const syntax::Tree& treeOf(const Program& program, Place place) {
  return program.unit(place.unit).tree(place.tree);
}
inline const syntax::Node& nodeOf(const Program& program, Place place) { return treeOf(program, place)[place.node]; }

} // namespace patois::sema
