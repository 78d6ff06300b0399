// Evaluates typed expressions to integer terms, for array sizes, generic arguments, cases and attributes.
#include "analysis/sema/queries.h"

#include <llvm/ADT/bit.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace patois::sema {
namespace {

constexpr Message<> notConstant{39999, "this must be an integer that is known at compile time"};
constexpr Message<DeclId> realSpecialization{38041, "'{0}' is not an integer, so no size can be made from it"};
constexpr Message<> dividesByZero{30002, "this constant expression divides by zero"};
constexpr Message<DeclId> selfDefined{39999, "the value of '{0}' depends on itself"};

// The two enums list the binary operators in the same order.
TermOp termOpOf(Operator op) { return static_cast<TermOp>(static_cast<int>(op) - static_cast<int>(Operator::Add)); }

} // namespace

TermId Checker::evaluate(ExprId id) {
  const Expr& expr = at(id);
  if (at(expr.type).hasError)
    return errorTerm;
  const bool isIntegral = isKind(expr.type, DeclKind::Enum) || isPack(expr.type) || isAbstract(expr.type) ||
                          (builtinOf(expr.type) == Builtin::Scalar && !isReal(at(at(expr.type).decl).scalar));
  // A constant array is the pack of its elements, so that indexing it is constant too.
  if (!isIntegral && (builtinOf(expr.type) != Builtin::Array || expr.kind == ExprKind::Zero))
    return {};
  switch (expr.kind) {
  case ExprKind::Integer: return terms.integer(expr.value);
  case ExprKind::Zero: return terms.integer(0);
  case ExprKind::Constant: return expr.term;
  case ExprKind::Local: return constantOf(expr.decl);
  case ExprKind::Global: return constantOf(expr.term);
  case ExprKind::Aggregate: {
    Terms elements;
    for (const ExprId operand : expr.operands)
      if (!elements.emplace_back(evaluate(operand)))
        return {};
    return terms.compound(TermKind::Pack, elements);
  }
  case ExprKind::Element: {
    const TermId array = builtinOf(typeOf(expr.operands[0])) == Builtin::Array ? evaluate(expr.operands[0]) : TermId();
    const auto index = array && at(array).kind == TermKind::Pack ? integerOf(evaluate(expr.operands[1])) : std::nullopt;
    return index && static_cast<uint64_t>(*index) < at(array).args.size() ? at(array).args[*index] : TermId();
  }
  case ExprKind::Operator:
  case ExprKind::ShortCircuit:
  case ExprKind::Conditional: return evaluateOperator(expr);
  case ExprKind::Convert: {
    TermId value = evaluate(expr.operands[0]);
    if (const auto real = value ? std::nullopt : evaluateReal(expr.operands[0]); real && std::abs(*real) < 0x1p63)
      value = terms.integer(expr.type == boolType() ? *real != 0 : static_cast<int64_t>(*real));
    // `N` and `uint(N)` must name the same array type, so only a narrowing cast stays symbolic.
    const auto scalar = shapeOf(expr.type).scalar;
    const bool narrows = scalar && (*scalar == Scalar::Bool || bitWidth(*scalar) < 32);
    return value && (integerOf(value) || narrows) ? operation(TermOp::Cast, {expr.type, value}) : value;
  }
  case ExprKind::Call:
    if (at(expr.term).kind == TermKind::Named && at(at(expr.term).decl).module == libraryModule &&
        !expr.operands.empty()) {
      const Name name = at(at(expr.term).decl).name;
      const TermId first = typeOf(expr.operands[0]);
      if (name == "getCount" && (builtinOf(first) == Builtin::Array || builtinOf(first) == Builtin::Vector))
        return integerOf(at(first).args[1]) == unsizedLength ? TermId() : at(first).args[1];
      const TermId a = evaluate(expr.operands.front());
      const TermId b = evaluate(expr.operands.back());
      if ((name == "min" || name == "max") && a && b)
        return operation(TermOp::Select, {operation(name == "min" ? TermOp::Less : TermOp::Greater, {a, b}), a, b});
    }
    return {};
  default: return {};
  }
}

TermId Checker::evaluateOperator(const Expr& expr) {
  Terms operands;
  for (const ExprId operand : expr.operands) {
    operands.push_back(evaluate(operand));
    if (!operands.back())
      return {};
    if (expr.kind == ExprKind::Conditional && integerOf(operands[0]))
      return evaluate(expr.operands[integerOf(operands[0]) != 0 ? 1 : 2]);
  }
  TermId result;
  if (expr.kind == ExprKind::Conditional)
    result = operation(TermOp::Select, operands);
  else if (expr.op == Operator::Negate)
    result = operation(TermOp::Subtract, {terms.integer(0), operands[0]});
  else if (expr.op == Operator::Not)
    result = operation(TermOp::Equal, {operands[0], terms.integer(0)});
  else if (expr.op == Operator::BitNot)
    result = operation(TermOp::BitXor, {operands[0], terms.integer(-1)});
  else if ((expr.op == Operator::Divide || expr.op == Operator::Remainder) && integerOf(operands[1]) == 0)
    return report(expr.place, dividesByZero), errorTerm;
  else if (typeOf(expr.operands[0]) == scalarType(Scalar::UInt64) && integerOf(operands[0]) < 0 &&
           integerOf(operands[0]) && expr.op == Operator::ShiftRight && integerOf(operands[1]))
    result = terms.integer(
        static_cast<int64_t>(static_cast<uint64_t>(at(operands[0]).value) >> (at(operands[1]).value & 63)));
  else
    result = operation(termOpOf(expr.op), operands);
  return integerOf(result) ? operation(TermOp::Cast, {expr.type, result}) : result;
}

std::optional<double> Checker::evaluateReal(ExprId id, int depth) {
  const Expr& expr = at(id);
  if (builtinOf(expr.type) != Builtin::Scalar || depth > maxTermDepth)
    return std::nullopt;
  if (!isReal(at(at(expr.type).decl).scalar)) {
    const auto value = integerOf(evaluate(id));
    return value ? std::optional(static_cast<double>(*value)) : std::nullopt;
  }
  if (expr.kind == ExprKind::Real)
    return llvm::bit_cast<double>(expr.value);
  if (expr.kind == ExprKind::Convert)
    return evaluateReal(expr.operands[0], depth + 1);
  if (expr.kind == ExprKind::Global && at(at(expr.term).decl).has(Trait::Const) &&
      !at(at(expr.term).decl).has(Trait::Extern)) {
    const DeclId decl = at(expr.term).decl;
    if (!at(decl).has(Trait::Static) && !at(decl).has(Trait::Constexpr))
      return std::nullopt;
    const Enter enter(*this, decl);
    const NodeId initializer = slotOf(decl, syntax::Body);
    ExprId value;
    return initializer && succeeds([&] { value = checkValue(initializer); }) ? evaluateReal(value, depth + 1)
                                                                             : std::nullopt;
  }
  if (expr.kind != ExprKind::Operator)
    return std::nullopt;
  const auto a = evaluateReal(expr.operands.front(), depth + 1);
  const auto b = expr.operands.size() == 2 ? evaluateReal(expr.operands[1], depth + 1) : a;
  if (!a || !b)
    return std::nullopt;
  switch (expr.op) {
  case Operator::Negate: return -*a;
  case Operator::Add: return *a + *b;
  case Operator::Subtract: return *a - *b;
  case Operator::Multiply: return *a * *b;
  case Operator::Divide: return *a / *b;
  default: return std::nullopt;
  }
}

TermId Checker::checkConstant(NodeId node) {
  ExprId value = checkValue(node);
  if (shapeOf(typeOf(value)).category == Shape::Category::Real)
    value = convert(value, intType());
  if (const TermId term = builtinOf(typeOf(value)) == Builtin::Array ? TermId() : evaluate(value))
    return term;
  while (at(value).kind == ExprKind::Convert || at(value).kind == ExprKind::Operator)
    value = at(value).operands[0];
  if (const DeclId used = at(value).kind == ExprKind::Global ? at(at(value).term).decl : DeclId();
      used && specializationOf(*this, used))
    report(used, realSpecialization, used);
  else
    report(node, notConstant);
  return errorTerm;
}

TermId Checker::constantOf(TermId reference) {
  if (!isKind(reference, DeclKind::Global) && !isKind(reference, DeclKind::EnumCase))
    return reference;
  const DeclId decl = at(reference).decl;
  const Decl& d = at(decl);
  if (isRequirement(decl) || (d.has(Trait::Extern) && d.has(Trait::Const))) {
    const TermId resolved = named(decl, at(reference).args);
    return isLinking && isKind(resolved, DeclKind::Global) ? TermId() : resolved;
  }
  if (d.has(Trait::Const) && !d.has(Trait::Static) && at(d.parent).kind == DeclKind::Namespace &&
      specializationOf(*this, decl))
    return isLinking ? constantOf(decl) : reference;
  if (at(reference).args.empty())
    return substitute(constantOf(decl), reference);
  if (recursionDepth > maxTermDepth) {
    constexpr Message<DeclId> endless{39998, "evaluating '{0}' recurses too deeply"};
    const Enter enter(*this, decl);
    return report(decl, endless, decl), errorTerm;
  }
  ++recursionDepth;
  if (state(decl).constantStep == Progress::Running && reference != selfTerm(decl)) {
    constexpr Message<DeclId> recursive{39998, "'{0}' is defined by another instance of itself, without end"};
    const Enter enter(*this, decl);
    return --recursionDepth, report(decl, recursive, decl), errorTerm;
  }
  const TermId value = substitute(constantOf(decl), reference);
  --recursionDepth;
  return value;
}

TermId Checker::constantOf(DeclId decl) {
  DeclState& s = state(decl);
  if (s.constantStep == Progress::Done || at(decl).kind == DeclKind::Local || at(decl).kind == DeclKind::Parameter)
    return s.constant;
  const Enter enter(*this, decl);
  if (s.constantStep == Progress::Running)
    return report(decl, selfDefined, decl), errorTerm;
  s.constantStep = Progress::Running;
  const llvm::SaveAndRestore linking(isLinking, false);
  const llvm::SaveAndRestore nested(nesting, nesting + 1);
  const NodeId initializer = slotOf(decl, syntax::Body);
  if (at(decl).kind == DeclKind::EnumCase) {
    s.constant = enumCaseValue(decl);
  } else if (at(decl).has(Trait::Const) && initializer) {
    const TermId type = typeOf(decl);
    if (builtinOf(type) == Builtin::Scalar || builtinOf(type) == Builtin::Array || !isKind(type, DeclKind::Struct)) {
      // The variable's body reports what is wrong with the initializer.
      ExprId value;
      s.constant = succeeds([&] { value = convert(checkValue(initializer), type); }) ? evaluate(value) : errorTerm;
    }
  }
  s.constantStep = Progress::Done;
  return s.constant;
}

TermId Checker::enumCaseValue(DeclId decl) {
  const DeclId parent = at(decl).parent;
  if (const NodeId initializer = slotOf(decl, syntax::Body))
    return operation(TermOp::Cast, {typeOf(parent), checkConstant(initializer)});
  const bool isFlags = static_cast<bool>(attributeOf(parent, Attr::Flags));
  // Cases are numbered forwards from the last known one, so a long enum does not recurse.
  const ArrayRef<DeclId> cases = at(parent).members;
  const auto* position = std::lower_bound(cases.begin(), cases.end(), decl);
  const auto* known = position;
  while (known != cases.begin() && state(known[-1]).constantStep != Progress::Done && !slotOf(known[-1], syntax::Body))
    --known;
  TermId value = known == cases.begin() ? TermId() : constantOf(known[-1]);
  // Counting past the tag type's end starts again: at the least value, or for flags at 1.
  const auto wrapped = [&](TermId next) {
    if (!integerOf(next))
      return next;
    const bool isBool = shapeOf(typeOf(parent)).scalar == Scalar::Bool;
    next = isBool ? terms.integer(*integerOf(next) & 1) : operation(TermOp::Cast, {typeOf(parent), next});
    return isFlags && integerOf(next) == 0 ? terms.integer(1) : next;
  };
  for (; known <= position; ++known) {
    if (!value || (isFlags && integerOf(value) == 0))
      value = terms.integer(isFlags ? 1 : 0);
    else
      value = wrapped(operation(isFlags ? TermOp::ShiftLeft : TermOp::Add, {value, terms.integer(1)}));
  }
  return integerOf(value) ? operation(TermOp::Cast, {typeOf(parent), value}) : value;
}

} // namespace patois::sema
