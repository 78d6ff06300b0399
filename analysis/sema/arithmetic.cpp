// Folds operations on integer and pack terms, and keeps symbolic ones in a normal form.
#include "analysis/sema/bit_fields.h"
#include "analysis/sema/checker.h"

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

} // namespace

TermId Checker::polynomial(TermOp op, TermId left, TermId right) {
  const auto join = [&](TermOp how, TermId a, TermId b) {
    return a ? terms.compound(TermKind::Operation, {a, b}, static_cast<int64_t>(how)) : b;
  };
  TermId sum;
  const Polynomial result = combine(op, expand(terms, left), expand(terms, right));
  for (const auto& [symbols, coefficient] : llvm::reverse(result)) {
    if (coefficient == 0)
      continue;
    TermId product = coefficient != 1 || symbols.empty() ? terms.integer(static_cast<int64_t>(coefficient)) : TermId();
    for (const TermId symbol : symbols)
      product = join(TermOp::Multiply, product, symbol);
    sum = join(TermOp::Add, sum, product);
  }
  return sum ? sum : terms.integer(0);
}

TermId Checker::operation(TermOp op, ArrayRef<TermId> operands) {
  const TermId symbolic = terms.compound(TermKind::Operation, operands, static_cast<int64_t>(op));
  if (at(symbolic).hasError)
    return errorTerm;
  const auto first = integerOf(operands[0]);
  const auto last = integerOf(operands.back());
  const bool isKnown = !at(symbolic).hasParameters && !at(symbolic).hasOpened;
  switch (op) {
  case TermOp::Select: return first ? operands[*first != 0 ? 1 : 2] : symbolic;
  case TermOp::Cast: {
    const TermId type = isKind(operands[0], DeclKind::Enum) ? typeOf(operands[0]) : operands[0];
    const auto scalar = shapeOf(type).scalar;
    return last && scalar ? terms.integer(wrap(*last, *scalar)) : symbolic;
  }
  case TermOp::SizeOf:
  case TermOp::AlignOf: {
    const auto layout = naturalLayout(operands[0]);
    return layout ? terms.integer(op == TermOp::SizeOf ? layout->first : layout->second) : symbolic;
  }
  case TermOp::Is:
    if (operands[0] == operands[1])
      return terms.integer(1);
    return isKnown ? terms.integer(isInterface(operands[1]) && conforms(operands[0], operands[1])) : symbolic;
  case TermOp::CountOf:
  case TermOp::First:
  case TermOp::Last:
  case TermOp::TrimFirst:
  case TermOp::TrimLast: return packQuery(op, operands[0]);
  default: break;
  }
  if (first && last) {
    const auto value = fold(op, *first, *last);
    return value ? terms.integer(*value) : symbolic;
  }
  if (op == TermOp::Divide && last == 1)
    return operands[0];
  return op <= TermOp::Multiply ? polynomial(op, operands[0], operands[1]) : symbolic;
}

TermId Checker::packQuery(TermOp op, TermId pack) {
  if (op == TermOp::CountOf && at(pack).kind == TermKind::Expand)
    return packQuery(op, at(pack).args[1]);
  const TermId symbolic = terms.compound(TermKind::Operation, {pack}, static_cast<int64_t>(op));
  if (at(pack).kind != TermKind::Pack)
    return symbolic;
  const ArrayRef<TermId> elements = at(pack).args;
  if (op == TermOp::CountOf) {
    TermId count = terms.integer(0);
    for (const TermId element : elements)
      count = operation(TermOp::Add, {count, isPack(element) ? packQuery(op, element) : terms.integer(1)});
    return count;
  }
  const bool trims = op >= TermOp::TrimFirst;
  const bool atFront = op == TermOp::First || op == TermOp::TrimFirst;
  if (elements.empty())
    return trims ? pack : symbolic;
  const TermId end = atFront ? elements.front() : elements.back();
  if (isPack(end))
    return symbolic;
  return !trims ? end : packOf(atFront ? elements.drop_front() : elements.drop_back());
}

/// None for a term that is a type or a pack of types.
TermId Checker::typeOfConstant(TermId term) {
  const Term& t = at(term);
  switch (t.kind) {
  case TermKind::Integer: return intType();
  case TermKind::Parameter: return at(t.decl).kind == DeclKind::ValueParameter ? typeOf(t.decl) : TermId();
  case TermKind::Named: return at(t.decl).kind == DeclKind::Global ? typeOf(term) : TermId();
  case TermKind::Operation:
    if (static_cast<TermOp>(t.value) == TermOp::Select)
      return typeOfConstant(t.args[1]);
    return static_cast<TermOp>(t.value) >= TermOp::First ? typeOfConstant(t.args[0]) : intType();
  case TermKind::Pack:
  case TermKind::Expand:
  case TermKind::Each: return t.args.empty() ? TermId() : typeOfConstant(t.args[0]);
  default: return {};
  }
}

// The size and alignment that `sizeof` and `alignof` give: everything aligned as its scalars are, and no padding at the
// end.
std::optional<std::pair<int64_t, int64_t>> Checker::naturalLayout(TermId type) {
  const Term& t = at(type);
  const auto repeat = [&](TermId count, std::optional<std::pair<int64_t, int64_t>> element) -> decltype(element) {
    const auto length = integerOf(count);
    if (!element || !length || length == unsizedLength)
      return std::nullopt;
    const auto stride = static_cast<int64_t>(llvm::alignTo(element->first, element->second));
    return std::pair(*length == 0 ? 0 : (*length - 1) * stride + element->first, element->second);
  };
  Terms parts;
  switch (builtinOf(type)) {
  case Builtin::Void: return std::pair(0, 1);
  case Builtin::Scalar: return std::pair(bitWidth(at(t.decl).scalar) / 8, bitWidth(at(t.decl).scalar) / 8);
  case Builtin::NullPointer:
  case Builtin::Pointer: return std::pair(8, 8);
  case Builtin::Vector:
  case Builtin::Array: return repeat(t.args[1], naturalLayout(t.args[0]));
  case Builtin::Matrix: return repeat(t.args[1], repeat(t.args[2], naturalLayout(t.args[0])));
  case Builtin::Tuple:
    if (at(t.args[0]).kind != TermKind::Pack)
      return std::nullopt;
    llvm::append_range(parts, at(t.args[0]).args);
    break;
  case Builtin::Opaque: return fieldsOf(type).size() == 1 ? naturalLayout(typeOf(fieldsOf(type)[0])) : std::nullopt;
  case Builtin::Block:
  case Builtin::String: return std::nullopt;
  default:
    if (isKind(type, DeclKind::Enum))
      return naturalLayout(typeOf(type));
    if (!isKind(type, DeclKind::Struct) || at(t.decl).has(Trait::Extern) || recursionDepth > maxTermDepth)
      return std::nullopt;
    llvm::SmallVector<std::optional<BitField>, 8> bitFields;
    for (const TermId field : fieldsOf(type)) {
      const Decl& decl = at(at(field).decl);
      parts.push_back(typeOf(field));
      const auto width = decl.place ? declaredWidth(decl, *units[decl.place.unit].syntax) : std::nullopt;
      const auto layout = width ? naturalLayout(parts.back()) : std::nullopt;
      bitFields.push_back(width && layout ? std::optional(BitField{*width, static_cast<unsigned>(8 * layout->first)})
                                          : std::nullopt);
    }
    packBitFields(bitFields, options.msvcBitFields);
    for (const auto [index, field] : llvm::enumerate(bitFields))
      if (field)
        parts[index] = field->width != 0 && field->holder == index ? scalarType(field->storage) : libraryType("void");
  }
  std::optional<std::pair<int64_t, int64_t>> whole = std::pair(0, 1);
  ++recursionDepth;
  for (const TermId part : parts) {
    const auto layout = whole ? naturalLayout(part) : std::nullopt;
    if (whole && layout)
      whole = std::pair(llvm::alignTo(whole->first, layout->second) + layout->first,
                        std::max(whole->second, layout->second));
    else
      whole.reset();
  }
  --recursionDepth;

  return whole;
}

} // namespace patois::sema
