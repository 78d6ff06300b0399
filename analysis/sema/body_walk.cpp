#include "analysis/sema/body_walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::sema {
namespace {

std::optional<int64_t> fold(syntax::Operator op, int64_t left, int64_t right) {
  using enum syntax::Operator;
  // Small enough that no product overflows.
  if (!llvm::isInt<32>(left) || !llvm::isInt<32>(right))
    return std::nullopt;

  switch (op) {
  case Add: return left + right;
  case Subtract: return left - right;
  case Multiply: return left * right;
  case Divide: return right != 0 ? std::optional(left / right) : std::nullopt;
  case Remainder: return right != 0 ? std::optional(left % right) : std::nullopt;
  case ShiftLeft: return right >= 0 && right < 31 ? std::optional(left << right) : std::nullopt;
  case ShiftRight: return right >= 0 && right < 31 ? std::optional(left >> right) : std::nullopt;
  case BitAnd: return left & right;
  case BitOr: return left | right;
  case BitXor: return left ^ right;
  default: return std::nullopt;
  }
}

std::optional<int64_t> wrappedTo(Program& program, TermId type, std::optional<int64_t> value) {
  if (!value || program.builtinOf(type) != Builtin::Scalar || !isInteger(program[program[type].decl].scalar))
    return std::nullopt;

  const Scalar scalar = program[program[type].decl].scalar;
  const uint64_t bits = static_cast<uint64_t>(*value) & llvm::maxUIntN(bitWidth(scalar));
  return isSigned(scalar) ? llvm::SignExtend64(bits, bitWidth(scalar)) : static_cast<int64_t>(bits);
}

void walkFrom(const Body& body, ExprId root, llvm::function_ref<bool(ExprId)> enter) {
  for (llvm::SmallVector<ExprId, 16> pending{root}; !pending.empty();)
    if (const ExprId next = pending.pop_back_val(); next && enter(next))
      llvm::append_range(pending, llvm::reverse(body[next].operands));
}

} // namespace

void forEachStmt(const Body& body, StmtId root, llvm::function_ref<void(const Stmt&)> visit) {
  visit(body[root]);
  for (const StmtId child : body[root].children)
    forEachStmt(body, child, visit);
}

void forEachExpr(const Body& body, ExprId root, llvm::function_ref<void(const Expr&)> visit) {
  walkFrom(body, root, [&](ExprId id) {
    visit(body[id]);
    return true;
  });
}

void forEachExpr(const Body& body, StmtId root, llvm::function_ref<void(const Expr&)> visit) {
  forEachStmt(body, root, [&](const Stmt& statement) {
    forEachExpr(body, statement.value, visit);
    forEachExpr(body, statement.step, visit);
  });
}

void walkExprs(const Body& body, llvm::function_ref<bool(ExprId)> enter) {
  forEachStmt(body, body.root, [&](const Stmt& statement) {
    walkFrom(body, statement.value, enter);
    walkFrom(body, statement.step, enter);
  });
}

const Expr& rootOf(const Body& body, ExprId storage) {
  while (llvm::is_contained({ExprKind::Field, ExprKind::Element, ExprKind::Swizzle, ExprKind::Open, ExprKind::Convert},
                            body[storage].kind))
    storage = body[storage].operands[0];
  return body[storage];
}

void forEachWritten(Program& program, const Body& body, const Expr& expr, llvm::function_ref<void(ExprId)> visit) {
  const auto isMutable = [&](ExprId operand) { return body[operand].isMutable; };
  switch (expr.kind) {
  case ExprKind::Assign:
  case ExprKind::Modify:
  case ExprKind::AddressOf: return visit(expr.operands[0]);
  case ExprKind::SpirvAsm:
  case ExprKind::IndirectCall: llvm::for_each(llvm::make_filter_range(expr.operands, isMutable), visit); return;
  case ExprKind::Call: break;
  default: return;
  }

  const auto isPack = [&](ExprId operand) { return body[operand].kind == ExprKind::Pack; };
  const auto mayBeWritten = [&](ExprId operand) { return isPack(operand) || rootOf(body, operand).isMutable; };
  if (llvm::none_of(expr.operands, mayBeWritten))
    return;

  const Signature signature = program.signatureOf(expr.term);
  for (const auto& [operand, parameter] : llvm::zip(expr.operands, signature.parameters)) {
    if (parameter.passing == Passing::In || parameter.passing == Passing::ConstRef)
      continue;

    if (isPack(operand))
      llvm::for_each(body[operand].operands, visit);
    else
      visit(operand);
  }
}

llvm::StringRef libraryCallee(Program& program, const Expr& call) {
  const DeclId callee = call.kind == ExprKind::Call ? program[call.term].decl : DeclId();
  return callee && program.isInLibrary(program[callee].place) ? program[callee].name.text() : "";
}

std::optional<int64_t> integerValueOf(Program& program, const Body& body, ExprId id) {
  const Expr& expr = body[id];
  const auto operand = [&](size_t index) { return integerValueOf(program, body, expr.operands[index]); };
  const auto valueOf = [&](TermId term) {
    return term && program[term].kind == TermKind::Integer ? std::optional(program[term].value) : std::nullopt;
  };

  switch (expr.kind) {
  case ExprKind::Integer: return expr.value;
  case ExprKind::Constant: return valueOf(expr.term);
  case ExprKind::Convert: return wrappedTo(program, expr.type, operand(0));
  case ExprKind::Local:
    return program[expr.decl].kind == DeclKind::Local ? valueOf(program.constantOf(program.selfTerm(expr.decl)))
                                                      : std::nullopt;
  case ExprKind::Global:
    if (const Decl& global = program[program[expr.term].decl]; global.has(Trait::Extern) || !global.has(Trait::Static))
      return std::nullopt;
    return valueOf(program.constantOf(expr.term));
  case ExprKind::Operator: break;
  default: return std::nullopt;
  }

  // The right side first: chains of operators lean to the left, and may be very long.
  const std::optional<int64_t> last = operand(expr.operands.size() - 1);
  if (last && expr.op == syntax::Operator::Negate)
    return wrappedTo(program, expr.type, static_cast<int64_t>(0 - static_cast<uint64_t>(*last)));
  if (last && expr.op == syntax::Operator::BitNot)
    return wrappedTo(program, expr.type, ~*last);

  const std::optional<int64_t> first = last && expr.operands.size() == 2 ? operand(0) : std::nullopt;
  return first ? wrappedTo(program, expr.type, fold(expr.op, *first, *last)) : std::nullopt;
}

} // namespace patois::sema
