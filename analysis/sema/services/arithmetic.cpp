// Folds operations on integer and pack terms, and keeps symbolic ones in a normal form.
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/extent.h"
#include "analysis/sema/services/shapes.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/MathExtras.h>

#include <map>

namespace patois::sema {
namespace {

std::optional<int64_t> fold(TermOp op, int64_t a, int64_t b) {
  const auto left = static_cast<uint64_t>(a);
  const auto right = static_cast<uint64_t>(b);
  const bool divides = b != 0 && (a != INT64_MIN || b != -1);
  switch (op) {
  case TermOp::Add: return left + right;
  case TermOp::Subtract: return left - right;
  case TermOp::Multiply: return left * right;
  case TermOp::Divide: return divides ? std::optional(a / b) : std::nullopt;
  case TermOp::Remainder: return divides ? std::optional(a % b) : std::nullopt;
  case TermOp::ShiftLeft: return left << (right & 63);
  case TermOp::ShiftRight: return a >> (right & 63);
  case TermOp::BitAnd: return a & b;
  case TermOp::BitOr: return a | b;
  case TermOp::BitXor: return a ^ b;
  case TermOp::Less: return a < b;
  case TermOp::Greater: return a > b;
  case TermOp::LessEqual: return a <= b;
  case TermOp::GreaterEqual: return a >= b;
  case TermOp::Equal: return a == b;
  case TermOp::NotEqual: return a != b;
  case TermOp::And: return a != 0 && b != 0;
  case TermOp::Or: return a != 0 || b != 0;
  default: return std::nullopt;
  }
}

int64_t wrap(int64_t value, Scalar scalar) {
  if (scalar == Scalar::Bool)
    return value != 0;
  const unsigned width = bitWidth(scalar);
  return isSigned(scalar) ? llvm::SignExtend64(value, width)
                          : static_cast<int64_t>(value & llvm::maskTrailingOnes<uint64_t>(width));
}

/// Coefficients by sorted product of symbols.
using Polynomial = std::map<std::vector<TermId>, uint64_t>;

Polynomial combine(TermOp op, Polynomial a, const Polynomial& b) {
  if (op != TermOp::Multiply) {
    for (const auto& [product, coefficient] : b)
      a[product] += op == TermOp::Add ? coefficient : 0 - coefficient;
    return a;
  }
  Polynomial result;
  for (const auto& [left, x] : a) {
    for (const auto& [right, y] : b) {
      std::vector<TermId> product;
      std::merge(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(product));
      result[product] += x * y;
    }
  }
  return result;
}

Polynomial expand(const TermTable& terms, TermId id) {
  const Term& term = terms[id];
  if (term.kind == TermKind::Integer)
    return {{{}, static_cast<uint64_t>(term.value)}};
  if (term.kind == TermKind::Operation && static_cast<TermOp>(term.value) <= TermOp::Multiply)
    return combine(static_cast<TermOp>(term.value), expand(terms, term.args[0]), expand(terms, term.args[1]));
  return {{{id}, 1}};
}

TermId polynomial(Context& cx, TermOp op, TermId left, TermId right) {
  const auto join = [&](TermOp how, TermId a, TermId b) {
    return a ? cx.terms.compound(TermKind::Operation, {a, b}, static_cast<int64_t>(how)) : b;
  };
  TermId sum;
  const Polynomial result = combine(op, expand(cx.terms, left), expand(cx.terms, right));
  for (const auto& [symbols, coefficient] : llvm::reverse(result)) {
    if (coefficient == 0)
      continue;
    TermId product =
        coefficient != 1 || symbols.empty() ? cx.terms.integer(static_cast<int64_t>(coefficient)) : TermId();
    for (const TermId symbol : symbols)
      product = join(TermOp::Multiply, product, symbol);
    sum = join(TermOp::Add, sum, product);
  }
  return sum ? sum : cx.terms.integer(0);
}

} // namespace

TermId operation(Context& cx, TermOp op, ArrayRef<TermId> operands) {
  const TermId symbolic = cx.terms.compound(TermKind::Operation, operands, static_cast<int64_t>(op));
  if (cx[symbolic].hasError)
    return errorTerm;
  const auto first = integerOf(cx, operands[0]);
  const auto last = integerOf(cx, operands.back());
  const bool isKnown = !cx[symbolic].hasParameters && !cx[symbolic].hasOpened;
  switch (op) {
  case TermOp::Select: return first ? operands[*first != 0 ? 1 : 2] : symbolic;
  case TermOp::Cast: {
    const TermId type = isKind(cx, operands[0], DeclKind::Enum) ? typeOf(cx, operands[0]) : operands[0];
    const auto scalar = shapeOf(cx, type).scalar;
    return last && scalar ? cx.terms.integer(wrap(*last, *scalar)) : symbolic;
  }
  case TermOp::SizeOf:
  case TermOp::AlignOf: {
    const auto layout = extentOf(cx, operands[0], operands.size() > 1 ? operands[1] : TermId());
    return layout ? cx.terms.integer(op == TermOp::SizeOf ? layout->size : layout->alignment) : symbolic;
  }
  case TermOp::Is:
    if (operands[0] == operands[1])
      return cx.terms.integer(1);
    return isKnown ? cx.terms.integer(isInterface(cx, operands[1]) && conforms(cx, operands[0], operands[1]))
                   : symbolic;
  case TermOp::CountOf:
  case TermOp::First:
  case TermOp::Last:
  case TermOp::TrimFirst:
  case TermOp::TrimLast: return packQuery(cx, op, operands[0]);
  case TermOp::ShapeConcat:
  case TermOp::ShapePermute:
  case TermOp::ShapeSwap:
  case TermOp::ShapeReduce: return foldShape(cx, symbolic);
  default: break;
  }
  if (first && last) {
    const auto value = fold(op, *first, *last);
    return value ? cx.terms.integer(*value) : symbolic;
  }
  if (op == TermOp::Divide && last == 1)
    return operands[0];
  return op <= TermOp::Multiply ? polynomial(cx, op, operands[0], operands[1]) : symbolic;
}

TermId packQuery(Context& cx, TermOp op, TermId pack) {
  if (op == TermOp::CountOf && cx[pack].kind == TermKind::Expand)
    return packQuery(cx, op, cx[pack].args[1]);
  const TermId symbolic = cx.terms.compound(TermKind::Operation, {pack}, static_cast<int64_t>(op));
  if (cx[pack].kind != TermKind::Pack)
    return symbolic;
  const ArrayRef<TermId> elements = cx[pack].args;
  if (op == TermOp::CountOf) {
    TermId count = cx.terms.integer(0);
    for (const TermId element : elements)
      count =
          operation(cx, TermOp::Add, {count, isPack(cx, element) ? packQuery(cx, op, element) : cx.terms.integer(1)});
    return count;
  }
  const bool trims = op >= TermOp::TrimFirst;
  const bool atFront = op == TermOp::First || op == TermOp::TrimFirst;
  if (elements.empty())
    return trims ? pack : symbolic;
  const TermId end = atFront ? elements.front() : elements.back();
  if (isPack(cx, end))
    return symbolic;
  return !trims ? end : packOf(cx, atFront ? elements.drop_front() : elements.drop_back());
}

TermId typeOfConstant(Context& cx, TermId term) {
  const Term& t = cx[term];
  switch (t.kind) {
  case TermKind::Integer: return intType(cx);
  case TermKind::Parameter: return cx[t.decl].kind == DeclKind::ValueParameter ? typeOf(cx, t.decl) : TermId();
  case TermKind::Named: return cx[t.decl].kind == DeclKind::Global ? typeOf(cx, term) : TermId();
  case TermKind::Operation:
    if (static_cast<TermOp>(t.value) == TermOp::Select)
      return typeOfConstant(cx, t.args[1]);
    return static_cast<TermOp>(t.value) >= TermOp::First ? typeOfConstant(cx, t.args[0]) : intType(cx);
  case TermKind::Pack:
  case TermKind::Expand:
  case TermKind::Each: return t.args.empty() ? TermId() : typeOfConstant(cx, t.args[0]);
  default: return {};
  }
}

} // namespace patois::sema
