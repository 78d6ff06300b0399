#include "analysis/audit/counted_loop.h"

#include "analysis/audit/subject.h"

#include <llvm/Support/MathExtras.h>

namespace patois::audit {

using syntax::Operator;

namespace {

/// The local or global that the expression is, under any conversion.
DeclId variableOf(sema::Program& program, const Body& body, ExprId id) {
  const Expr& expr = body[id];
  if (expr.kind == ExprKind::Convert)
    return variableOf(program, body, expr.operands[0]);
  return expr.kind == ExprKind::Local ? expr.decl : expr.kind == ExprKind::Global ? program[expr.term].decl : DeclId();
}

std::optional<Operator> mirrored(Operator comparison) {
  switch (comparison) {
  case Operator::Less: return Operator::Greater;
  case Operator::LessEqual: return Operator::GreaterEqual;
  case Operator::Greater: return Operator::Less;
  case Operator::GreaterEqual: return Operator::LessEqual;
  default: return std::nullopt;
  }
}

} // namespace

std::optional<int64_t> CountedLoop::iterations() const {
  const auto isSmall = [](std::optional<int64_t> value) { return value && llvm::isInt<40>(*value); };
  if (tested != counter || stepped != counter || !isSmall(first) || !isSmall(limit) || !isSmall(stride) || *stride == 0)
    return std::nullopt;

  const bool includesLimit = comparison == Operator::LessEqual || comparison == Operator::GreaterEqual;
  const int64_t distance = (countsUp() ? *limit - *first : *first - *limit) + (includesLimit ? 1 : 0);
  if (distance <= 0)
    return 0;
  if (countsUp() != (*stride > 0))
    return std::nullopt;
  return (distance + std::abs(*stride) - 1) / std::abs(*stride);
}

bool CountedLoop::changesCounterInBody(sema::Program& program, const Body& body) const {
  bool changes = false;
  forEachExpr(body, loop->children[0], [&](const Expr& expr) {
    forEachWritten(program, body, expr,
                   [&](ExprId storage) { changes |= variableOf(program, body, storage) == counter; });
  });
  return changes;
}

std::optional<CountedLoop> countedLoopOf(sema::Program& program, const Body& body, const Stmt& block) {
  if (block.kind != StmtKind::Block || block.children.size() != 2)
    return std::nullopt;

  const Stmt& start = body[block.children[0]];
  const Stmt& loop = body[block.children[1]];
  if (loop.kind != StmtKind::Loop || loop.place != block.place || !start.value || !loop.value || !loop.step)
    return std::nullopt;

  const Expr& test = body[loop.value];
  const Expr& step = body[loop.step];
  if (test.kind != ExprKind::Operator || !mirrored(test.op) || step.kind != ExprKind::Modify)
    return std::nullopt;

  const Expr* change = &body[step.operands[1]];
  while (change->kind == ExprKind::Convert)
    change = &body[change->operands[0]];
  if (change->kind != ExprKind::Operator || (change->op != Operator::Add && change->op != Operator::Subtract))
    return std::nullopt;

  const auto variable = [&](ExprId id) { return variableOf(program, body, id); };
  const auto constant = [&](ExprId id) { return integerValueOf(program, body, id); };
  const Expr& initial = body[start.value];
  const bool assigns = start.kind == StmtKind::Expression && initial.kind == ExprKind::Assign;

  CountedLoop counted{.loop = &loop,
                      .counter = assigns ? variable(initial.operands[0]) : start.decl,
                      .stepped = variable(step.operands[0]),
                      .first = constant(assigns ? initial.operands[1] : start.value),
                      .stride = constant(change->operands[1])};
  if (!counted.counter || !counted.stepped)
    return std::nullopt;
  if (counted.stride && change->op == Operator::Subtract)
    counted.stride = static_cast<int64_t>(0 - static_cast<uint64_t>(*counted.stride));

  const bool isMirrored =
      !constant(test.operands[1]) && (constant(test.operands[0]) || variable(test.operands[1]) == counted.counter);
  counted.comparison = isMirrored ? *mirrored(test.op) : test.op;
  counted.tested = variable(test.operands[isMirrored ? 1 : 0]);
  counted.limit = constant(test.operands[isMirrored ? 0 : 1]);
  return counted;
}

} // namespace patois::audit
