#include "analysis/lint/subject.h"

namespace patois::lint {

bool Subject::isFromMacro(Place place) const {
  const syntax::Unit& unit = program.unit(place.unit);
  return !unit.expansionNotes(place.tree, unit.tree(place.tree)[place.node].focus).empty();
}

void forEachStmt(const Body& body, StmtId root, llvm::function_ref<void(const Stmt&)> visit) {
  visit(body[root]);
  for (const StmtId child : body[root].children)
    forEachStmt(body, child, visit);
}

void forEachExpr(const Body& body, ExprId root, llvm::function_ref<void(const Expr&)> visit) {
  for (llvm::SmallVector<ExprId, 16> pending{root}; !pending.empty();) {
    if (const ExprId next = pending.pop_back_val()) {
      visit(body[next]);
      llvm::append_range(pending, llvm::reverse(body[next].operands));
    }
  }
}

void forEachExpr(const Body& body, StmtId root, llvm::function_ref<void(const Expr&)> visit) {
  forEachStmt(body, root, [&](const Stmt& statement) {
    forEachExpr(body, statement.value, visit);
    forEachExpr(body, statement.step, visit);
  });
}

const Expr& rootOf(const Body& body, ExprId storage) {
  while (llvm::is_contained({ExprKind::Field, ExprKind::Element, ExprKind::Swizzle, ExprKind::Open, ExprKind::Convert},
                            body[storage].kind))
    storage = body[storage].operands[0];
  return body[storage];
}

llvm::StringRef libraryCallee(sema::Program& program, const Expr& call) {
  const DeclId callee = call.kind == ExprKind::Call ? program[call.term].decl : DeclId();
  return callee && program.isInLibrary(program[callee].place) ? program[callee].name.text() : "";
}

} // namespace patois::lint
