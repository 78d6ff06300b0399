// `divergent-barrier`: a group barrier under a condition that differs between the threads of a group.
#include "analysis/lint/subject.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::lint {
namespace {

class Walker {
public:
  Walker(const Subject& subject, const Body& body) : subject(subject), body(body) {
    for (const DeclId parameter : subject.program[body.decl].parameters) {
      const std::string semantic = sema::semanticOf(subject.program, parameter).text().lower();
      if (llvm::is_contained({"sv_dispatchthreadid", "sv_groupthreadid", "sv_groupindex"}, semantic))
        varying.insert(parameter);
    }
  }

  void run() {
    if (!varying.empty())
      walk(body.root, {});
  }

private:
  /// A call or a division may well give every thread of a group the same value, so neither counts.
  bool varies(ExprId id) const {
    if (!id)
      return false;
    const Expr& expr = body[id];
    if (expr.kind == ExprKind::Call || expr.kind == ExprKind::Accessor || expr.op == syntax::Operator::Divide ||
        expr.op == syntax::Operator::ShiftRight)
      return false;
    return expr.kind == ExprKind::Local ? varying.contains(expr.decl)
                                        : llvm::any_of(expr.operands, [&](ExprId operand) { return varies(operand); });
  }

  void walk(StmtId id, Place cause) {
    const Stmt& statement = body[id];
    if (statement.kind == StmtKind::Declare && varies(statement.value))
      varying.insert(statement.decl);
    if (statement.kind == StmtKind::Expression && cause &&
        libraryCallee(subject.program, body[statement.value]).ends_with("WithGroupSync"))
      subject
          .report(body[statement.value].place,
                  "only some threads of a group may reach this barrier, which then never opens or opens early")
          .notes.push_back({.place = cause, .message = "this condition depends on the thread's id"});
    if ((statement.kind == StmtKind::If || statement.kind == StmtKind::Loop || statement.kind == StmtKind::Switch) &&
        !cause && varies(statement.value))
      cause = body[statement.value].place;
    for (const StmtId child : statement.children)
      walk(child, cause);
  }

  const Subject& subject;
  const Body& body;
  llvm::DenseSet<DeclId> varying;
};

} // namespace

void divergentBarrier(const Subject& subject, const Body& body) { Walker(subject, body).run(); }

} // namespace patois::lint
