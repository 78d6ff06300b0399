// Evaluates typed expressions to integer terms, for array sizes, generic arguments, cases and attributes.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/bit.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace patois::sema {
namespace {

constexpr Message<> notConstant{39999, "this must be an integer that is known at compile time"};
constexpr Message<DeclId> realSpecialization{38041, "'{0}' is not an integer, so no size can be made from it"};
constexpr Message<> dividesByZero{30002, "this constant expression divides by zero"};
constexpr Message<DeclId> selfDefined{39999, "the value of '{0}' depends on itself"};
constexpr Message<DeclId> cyclicCase{40002, "the value of the case '{0}' depends on itself"};

// The two enums list the binary operators in the same order.
TermOp termOpOf(Operator op) { return static_cast<TermOp>(static_cast<int>(op) - static_cast<int>(Operator::Add)); }

TermId evaluateOperator(Context& cx, const Expr& expr) {
  Terms operands;
  for (const ExprId operand : expr.operands) {
    operands.push_back(evaluate(cx, operand));
    if (!operands.back())
      return {};
    if (expr.kind == ExprKind::Conditional && integerOf(cx, operands[0]))
      return evaluate(cx, expr.operands[integerOf(cx, operands[0]) != 0 ? 1 : 2]);
  }
  TermId result;
  if (expr.kind == ExprKind::Conditional)
    result = operation(cx, TermOp::Select, operands);
  else if (expr.op == Operator::Negate)
    result = operation(cx, TermOp::Subtract, {cx.terms.integer(0), operands[0]});
  else if (expr.op == Operator::Not)
    result = operation(cx, TermOp::Equal, {operands[0], cx.terms.integer(0)});
  else if (expr.op == Operator::BitNot)
    result = operation(cx, TermOp::BitXor, {operands[0], cx.terms.integer(-1)});
  else if ((expr.op == Operator::Divide || expr.op == Operator::Remainder) && integerOf(cx, operands[1]) == 0)
    return report(cx, expr.place, dividesByZero), errorTerm;
  else if (typeOf(cx, expr.operands[0]) == scalarType(cx, Scalar::UInt64) && integerOf(cx, operands[0]) < 0 &&
           integerOf(cx, operands[0]) && expr.op == Operator::ShiftRight && integerOf(cx, operands[1]))
    result = cx.terms.integer(
        static_cast<int64_t>(static_cast<uint64_t>(cx[operands[0]].value) >> (cx[operands[1]].value & 63)));
  else
    result = operation(cx, termOpOf(expr.op), operands);
  return integerOf(cx, result) ? operation(cx, TermOp::Cast, {expr.type, result}) : result;
}

TermId enumCaseValue(Context& cx, DeclId decl) {
  const DeclId parent = cx[decl].parent;
  if (const NodeId initializer = slotOf(cx, decl, syntax::Body))
    return operation(cx, TermOp::Cast, {typeOf(cx, parent), checkConstant(cx, initializer)});
  const bool isFlags = static_cast<bool>(attributeOf(cx, parent, Attr::Flags));
  // Cases are numbered forwards from the last known one, so a long enum does not recurse.
  const ArrayRef<DeclId> cases = cx[parent].members;
  const auto* position = std::lower_bound(cases.begin(), cases.end(), decl);
  const auto* known = position;
  while (known != cases.begin() && cx.state(known[-1]).constantStep != Progress::Done &&
         !slotOf(cx, known[-1], syntax::Body))
    --known;
  TermId value = known == cases.begin() ? TermId() : constantOf(cx, known[-1]);
  // Counting past the tag type's end starts again: at the least value, or for flags at 1.
  const auto wrapped = [&](TermId next) {
    if (!integerOf(cx, next))
      return next;
    const bool isBool = shapeOf(cx, typeOf(cx, parent)).scalar == Scalar::Bool;
    next =
        isBool ? cx.terms.integer(*integerOf(cx, next) & 1) : operation(cx, TermOp::Cast, {typeOf(cx, parent), next});
    return isFlags && integerOf(cx, next) == 0 ? cx.terms.integer(1) : next;
  };
  for (; known <= position; ++known) {
    if (!value || (isFlags && integerOf(cx, value) == 0))
      value = cx.terms.integer(isFlags ? 1 : 0);
    else
      value = wrapped(operation(cx, isFlags ? TermOp::ShiftLeft : TermOp::Add, {value, cx.terms.integer(1)}));
  }
  return integerOf(cx, value) ? operation(cx, TermOp::Cast, {typeOf(cx, parent), value}) : value;
}

} // namespace

TermId evaluate(Context& cx, ExprId id) {
  const Expr& expr = cx[id];
  if (cx[expr.type].hasError)
    return errorTerm;
  const bool isIntegral = isKind(cx, expr.type, DeclKind::Enum) || isPack(cx, expr.type) || isAbstract(cx, expr.type) ||
                          (builtinOf(cx, expr.type) == Builtin::Scalar && !isReal(cx[cx[expr.type].decl].scalar));
  // A constant array is the pack of its elements, so that indexing it is constant too.
  if (!isIntegral && (builtinOf(cx, expr.type) != Builtin::Array || expr.kind == ExprKind::Zero))
    return {};
  switch (expr.kind) {
  case ExprKind::Integer: return cx.terms.integer(expr.value);
  case ExprKind::Zero: return cx.terms.integer(0);
  case ExprKind::Constant: return expr.term;
  case ExprKind::Local: return constantOf(cx, expr.decl);
  case ExprKind::Global: return constantOf(cx, expr.term);
  case ExprKind::Aggregate: {
    Terms elements;
    for (const ExprId operand : expr.operands)
      if (!elements.emplace_back(evaluate(cx, operand)))
        return {};
    return cx.terms.compound(TermKind::Pack, elements);
  }
  case ExprKind::Element: {
    const TermId array =
        builtinOf(cx, typeOf(cx, expr.operands[0])) == Builtin::Array ? evaluate(cx, expr.operands[0]) : TermId();
    const auto index =
        array && cx[array].kind == TermKind::Pack ? integerOf(cx, evaluate(cx, expr.operands[1])) : std::nullopt;
    return index && static_cast<uint64_t>(*index) < cx[array].args.size() ? cx[array].args[*index] : TermId();
  }
  case ExprKind::Operator:
  case ExprKind::ShortCircuit:
  case ExprKind::Conditional: return evaluateOperator(cx, expr);
  case ExprKind::Convert: {
    TermId value = evaluate(cx, expr.operands[0]);
    if (const auto real = value ? std::nullopt : evaluateReal(cx, expr.operands[0]); real && std::abs(*real) < 0x1p63)
      value = cx.terms.integer(expr.type == boolType(cx) ? *real != 0 : static_cast<int64_t>(*real));
    // `N` and `uint(N)` must name the same array type, so only a narrowing cast stays symbolic.
    const auto scalar = shapeOf(cx, expr.type).scalar;
    const bool narrows = scalar && (*scalar == Scalar::Bool || bitWidth(*scalar) < 32);
    return value && (integerOf(cx, value) || narrows) ? operation(cx, TermOp::Cast, {expr.type, value}) : value;
  }
  case ExprKind::Call:
    if (cx[expr.term].kind == TermKind::Named && cx[cx[expr.term].decl].module == libraryModule &&
        !expr.operands.empty()) {
      const Name name = cx[cx[expr.term].decl].name;
      const TermId first = typeOf(cx, expr.operands[0]);
      if (name == "getCount" && (builtinOf(cx, first) == Builtin::Array || builtinOf(cx, first) == Builtin::Vector))
        return integerOf(cx, cx[first].args[1]) == unsizedLength ? TermId() : cx[first].args[1];
      const TermId a = evaluate(cx, expr.operands.front());
      const TermId b = evaluate(cx, expr.operands.back());
      if ((name == "min" || name == "max") && a && b)
        return operation(cx, TermOp::Select,
                         {operation(cx, name == "min" ? TermOp::Less : TermOp::Greater, {a, b}), a, b});
    }
    return {};
  default: return {};
  }
}

std::optional<double> evaluateReal(Context& cx, ExprId id, int depth) {
  const Expr& expr = cx[id];
  if (builtinOf(cx, expr.type) != Builtin::Scalar || depth > maxTermDepth)
    return std::nullopt;
  if (!isReal(cx[cx[expr.type].decl].scalar)) {
    const auto value = integerOf(cx, evaluate(cx, id));
    return value ? std::optional(static_cast<double>(*value)) : std::nullopt;
  }
  if (expr.kind == ExprKind::Real)
    return llvm::bit_cast<double>(expr.value);
  if (expr.kind == ExprKind::Convert)
    return evaluateReal(cx, expr.operands[0], depth + 1);
  if (expr.kind == ExprKind::Global && cx[cx[expr.term].decl].has(Trait::Const) &&
      !cx[cx[expr.term].decl].has(Trait::Extern)) {
    const DeclId decl = cx[expr.term].decl;
    if (!cx[decl].has(Trait::Static) && !cx[decl].has(Trait::Constexpr))
      return std::nullopt;
    Context inner(cx, decl);
    const NodeId initializer = slotOf(inner, decl, syntax::Body);
    ExprId value;
    return initializer && succeeds(inner, [&] { value = checkValue(inner, initializer); })
               ? evaluateReal(inner, value, depth + 1)
               : std::nullopt;
  }
  if (expr.kind != ExprKind::Operator)
    return std::nullopt;
  const auto a = evaluateReal(cx, expr.operands.front(), depth + 1);
  const auto b = expr.operands.size() == 2 ? evaluateReal(cx, expr.operands[1], depth + 1) : a;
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

TermId checkConstant(Context& cx, NodeId node) {
  ExprId value = checkValue(cx, node);
  if (shapeOf(cx, typeOf(cx, value)).category == Shape::Category::Real)
    value = convert(cx, value, intType(cx));
  if (const TermId term = builtinOf(cx, typeOf(cx, value)) == Builtin::Array ? TermId() : evaluate(cx, value))
    return term;
  while (cx[value].kind == ExprKind::Convert || cx[value].kind == ExprKind::Operator)
    value = cx[value].operands[0];
  if (const DeclId used = cx[value].kind == ExprKind::Global ? cx[cx[value].term].decl : DeclId();
      used && specializationOf(cx, used))
    report(cx, used, realSpecialization, used);
  else
    report(cx, node, notConstant);
  return errorTerm;
}

TermId constantOf(Context& cx, TermId reference) {
  if (!isKind(cx, reference, DeclKind::Global) && !isKind(cx, reference, DeclKind::EnumCase))
    return reference;
  const DeclId decl = cx[reference].decl;
  const Decl& d = cx[decl];
  if (isRequirement(cx, decl) || (d.has(Trait::Extern) && d.has(Trait::Const))) {
    const TermId resolved = named(cx, decl, cx[reference].args);
    return cx.inquiry.isLinking && isKind(cx, resolved, DeclKind::Global) ? TermId() : resolved;
  }
  if (d.has(Trait::Const) && !d.has(Trait::Static) && cx[d.parent].kind == DeclKind::Namespace &&
      specializationOf(cx, decl))
    return cx.inquiry.isLinking ? constantOf(cx, decl) : reference;
  if (cx[reference].args.empty())
    return substitute(cx, constantOf(cx, decl), reference);
  if (cx.inquiry.recursionDepth > maxTermDepth) {
    constexpr Message<DeclId> endless{39998, "evaluating '{0}' recurses too deeply"};
    Context inner(cx, decl);
    return report(inner, decl, endless, decl), errorTerm;
  }
  ++cx.inquiry.recursionDepth;
  if (cx.state(decl).constantStep == Progress::Running && reference != selfTerm(cx, decl)) {
    constexpr Message<DeclId> recursive{39998, "'{0}' is defined by another instance of itself, without end"};
    Context inner(cx, decl);
    return --inner.inquiry.recursionDepth, report(inner, decl, recursive, decl), errorTerm;
  }
  const TermId value = substitute(cx, constantOf(cx, decl), reference);
  --cx.inquiry.recursionDepth;
  return value;
}

TermId constantOf(Context& caller, DeclId decl) {
  DeclState& s = caller.state(decl);
  if (s.constantStep == Progress::Done || caller[decl].kind == DeclKind::Local ||
      caller[decl].kind == DeclKind::Parameter)
    return s.constant;
  Context cx(caller, decl);
  if (s.constantStep == Progress::Running)
    return report(cx, decl, cx[decl].kind == DeclKind::EnumCase ? cyclicCase : selfDefined, decl), errorTerm;
  s.constantStep = Progress::Running;
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  const llvm::SaveAndRestore nested(cx.inquiry.nesting, cx.inquiry.nesting + 1);
  const NodeId initializer = slotOf(cx, decl, syntax::Body);
  if (cx[decl].kind == DeclKind::EnumCase) {
    s.constant = enumCaseValue(cx, decl);
  } else if (cx[decl].has(Trait::Const) && initializer) {
    const TermId type = typeOf(cx, decl);
    if (builtinOf(cx, type) == Builtin::Scalar || builtinOf(cx, type) == Builtin::Array ||
        !isKind(cx, type, DeclKind::Struct)) {
      // The variable's body reports what is wrong with the initializer.
      ExprId value;
      s.constant = succeeds(cx, [&] { value = convert(cx, checkValue(cx, initializer), type); }) ? evaluate(cx, value)
                                                                                                 : errorTerm;
    }
  }
  s.constantStep = Progress::Done;
  return s.constant;
}

} // namespace patois::sema
