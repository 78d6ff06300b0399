// `max-iters-too-low`: a counted loop that surely runs more often than its `[MaxIters]` says.
#include "analysis/lint/subject.h"

#include <llvm/Support/MathExtras.h>

namespace patois::lint {
namespace {

using syntax::Operator;

std::optional<int64_t> valueOf(sema::Program& program, const Body& body, ExprId id) {
  const Expr& expr = body[id];
  if (expr.kind == ExprKind::Convert && body[expr.operands[0]].kind != ExprKind::Real)
    return valueOf(program, body, expr.operands[0]);
  const bool isLinked = expr.kind == ExprKind::Global && program[program[expr.term].decl].has(Trait::Extern);
  const TermId constant = expr.kind == ExprKind::Global && !isLinked ? program.constantOf(expr.term)
                          : expr.kind == ExprKind::Local             ? program.constantOf(program.selfTerm(expr.decl))
                                                                     : TermId();
  if (constant && program[constant].kind == TermKind::Integer)
    return program[constant].value;
  return expr.kind == ExprKind::Integer ? std::optional(expr.value) : std::nullopt;
}

/// Of `for (counter = a; counter < b; counter += c)`, when nothing else ends the loop or changes the counter.
std::optional<int64_t> tripCount(sema::Program& program, const Body& body, const Stmt& counter, const Stmt& loop) {
  if (!counter.value || !loop.value || !loop.step || body[loop.value].kind != ExprKind::Operator ||
      body[loop.step].kind != ExprKind::Modify)
    return std::nullopt;
  const Expr& test = body[loop.value];
  const Expr& step = body[body[loop.step].operands[1]];
  const auto isCounter = [&](ExprId id) { return rootOf(body, id).decl == counter.decl; };
  if ((test.op != Operator::Less && test.op != Operator::LessEqual) || step.op != Operator::Add ||
      !isCounter(test.operands[0]) || !isCounter(body[loop.step].operands[0]))
    return std::nullopt;
  bool isPlain = true;
  forEachStmt(body, loop.children[0], [&](const Stmt& inner) {
    isPlain &= !llvm::is_contained({StmtKind::Break, StmtKind::Return, StmtKind::Throw, StmtKind::Discard}, inner.kind);
  });
  forEachExpr(body, loop.children[0], [&](const Expr& inner) {
    if (inner.kind == ExprKind::Assign || inner.kind == ExprKind::Modify)
      isPlain &= !isCounter(inner.operands[0]);
    else if (inner.kind == ExprKind::Call)
      for (const auto& [operand, parameter] : llvm::zip(inner.operands, program.signatureOf(inner.term).parameters))
        isPlain &= parameter.passing == Passing::In || !isCounter(operand);
  });
  const auto first = valueOf(program, body, counter.value);
  const auto limit = valueOf(program, body, test.operands[1]);
  const auto stride = valueOf(program, body, step.operands[1]);
  if (!isPlain || !first || !limit || !stride || *stride <= 0 || !llvm::isInt<40>(*first) || !llvm::isInt<40>(*limit) ||
      !llvm::isInt<40>(*stride))
    return std::nullopt;
  return (*limit - *first + *stride - (test.op == Operator::Less ? 1 : 0)) / *stride;
}

} // namespace

void maxItersTooLow(const Subject& subject, const Body& body) {
  forEachStmt(body, body.root, [&](const Stmt& block) {
    if (block.kind != StmtKind::Block || block.children.size() != 2 ||
        body[block.children[0]].kind != StmtKind::Declare)
      return;
    const Stmt& loop = body[block.children[1]];
    if (loop.kind != StmtKind::Loop || !loop.bound || subject.program[loop.bound].kind != TermKind::Integer)
      return;
    const int64_t bound = subject.program[loop.bound].value;
    if (const auto trips = tripCount(subject.program, body, body[block.children[0]], loop); trips && *trips > bound)
      subject.report(loop.place, "this loop runs " + std::to_string(*trips) + " times, but its [MaxIters] allows " +
                                     std::to_string(bound));
  });
}

} // namespace patois::lint
