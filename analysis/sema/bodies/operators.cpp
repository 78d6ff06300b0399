// Operators: the built-in meanings on numbers, enums and pointers first, then overloads.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/bit.h>

namespace patois::sema {
namespace {

using Category = Shape::Category;
using Rank = Shape::Rank;

constexpr Message<StringRef, StringRef> noOperator{39999, "there is no operator '{0}' for ({1})"};
constexpr Message<StringRef, TermId> needsIntegers{39999, "the operator '{0}' takes integers, not '{1}'"};
constexpr Message<> readsMeshOutput{54005, "a mesh shader's outputs can be written but not read"};
constexpr Message<> notAssignable{30011, "this cannot be assigned to"};
constexpr Message<TermId, TermId> branchesDiffer{39999, "the two sides of '?:' have unrelated types, '{0}' and '{1}'"};
constexpr Message<> vectorConditionInDerivative{
    30055, "'?:' with a vector condition is not allowed in a differentiable function; use 'select'"};
constexpr Message<TermId> notPointer{30101, "'{0}' is not a pointer"};
constexpr Message<StringRef, TermId> arithmeticOnTruth{30019, "'{0}' needs a number, not '{1}'"};

bool isComparison(Operator op) { return op >= Operator::Less && op <= Operator::NotEqual; }
bool isShift(Operator op) { return op == Operator::ShiftLeft || op == Operator::ShiftRight; }
bool isBitwise(Operator op) { return op >= Operator::BitAnd && op <= Operator::BitXor; }

/// The type that two operands meet in, or none. An integer literal takes the other's type where it fits.
TermId commonType(Context& cx, ExprId a, ExprId b) {
  const auto adapts = [&](ExprId literal, ExprId other) {
    const Shape shape = shapeOf(cx, typeOf(cx, other));
    constexpr uint32_t promotionCost = 100;
    return cx[literal].kind == ExprKind::Integer && cx[other].kind != ExprKind::Integer &&
           shape.category == Category::Integer && typeOf(cx, literal) == intType(cx) &&
           classify(cx, literal, shape.element).cost < promotionCost;
  };
  if (adapts(a, b) || adapts(b, a))
    return commonNumericType(cx, typeOf(cx, adapts(a, b) ? b : a), typeOf(cx, adapts(a, b) ? b : a));
  return commonNumericType(cx, typeOf(cx, a), typeOf(cx, b));
}

/// None when the operator has no built-in meaning for these operands.
ExprId builtinBinary(Context& cx, NodeId node, Operator op, ExprId left, ExprId right) {
  const bool isLogical = op == Operator::And || op == Operator::Or;
  const auto isPointer = [&](ExprId e) { return builtinOf(cx, typeOf(cx, e)) == Builtin::Pointer; };
  if (!isLogical && (isPointer(left) || isPointer(right)))
    return pointerBinary(cx, node, op, left, right);
  const TermId leftType = typeOf(cx, left);
  const bool isEnum =
      isKind(cx, leftType, DeclKind::Enum) || (isAbstract(cx, leftType) && conforms(cx, leftType, "__EnumType"));
  if (isEnum && leftType == typeOf(cx, right) && (isComparison(op) || isBitwise(op)))
    return add(cx,
               {.kind = ExprKind::Operator,
                .op = op,
                .type = isComparison(op) ? boolType(cx) : leftType,
                .operands = {left, right}},
               node);
  const auto isWhole = [&](TermId type) { return isInteger(shapeOf(cx, type).scalar.value_or(Scalar::Bool)); };
  // An enum converts to its tag type and no further, so an integer that it is compared with does too.
  for (const auto& [enumerated, other] : {std::pair(left, &right), std::pair(right, &left)})
    if (isComparison(op) && isKind(cx, typeOf(cx, enumerated), DeclKind::Enum) &&
        builtinOf(cx, typeOf(cx, *other)) == Builtin::Scalar && isWhole(typeOf(cx, *other)) &&
        isWhole(typeOf(cx, typeOf(cx, enumerated))))
      *other = numericCast(cx, *other, typeOf(cx, typeOf(cx, enumerated)));
  for (ExprId* operand : {&left, &right})
    if (isKind(cx, typeOf(cx, *operand), DeclKind::Enum) || isPointer(*operand))
      *operand = numericCast(cx, *operand, isPointer(*operand) ? boolType(cx) : typeOf(cx, typeOf(cx, *operand)));

  TermId type = commonType(cx, left, right);
  if (!type)
    return {};
  // A device masks the count, but the reference shifts literals as 64 bits, so theirs can all be shifted out.
  if (op == Operator::ShiftLeft && cx[left].kind == ExprKind::Integer && cx[right].kind == ExprKind::Integer &&
      isWhole(typeOf(cx, left)) &&
      cx[right].value >= bitWidth(shapeOf(cx, typeOf(cx, left)).scalar.value_or(Scalar::Int64)) && cx[right].value < 64)
    return integer(cx, typeOf(cx, left), 0, node);
  Shape shape = shapeOf(cx, type);
  if (isShift(op) && shapeOf(cx, typeOf(cx, right)).category != Category::Real)
    shape = shapeOf(cx, type = withElement(cx, type, shapeOf(cx, typeOf(cx, left)).element));
  if (shape.category == Category::Other && !(isComparison(op) && shape.element != type))
    return {};
  if (isLogical)
    type = withElement(cx, type, boolType(cx));
  else if ((isBitwise(op) || isShift(op)) && (shape.category == Category::Real || shape.category == Category::Number))
    return report(cx, node, needsIntegers, syntax::spelling(op), type);
  else if (shape.scalar == Scalar::Bool && !isComparison(op) && !isBitwise(op))
    type = withElement(cx, type, intType(cx));
  const ExprKind kind =
      isLogical && shape.rank == Rank::Scalar && (cx.options.shortCircuits || cx[cx.owner].module == libraryModule)
          ? ExprKind::ShortCircuit
          : ExprKind::Operator;
  const TermId result = isComparison(op) ? withElement(cx, type, boolType(cx)) : type;
  for (const ExprId operand : {left, right})
    if ((shape.category == Category::Real || isLogical) && typeOf(cx, operand) != type)
      warnOfLoss(cx, operand, type);
  return add(
      cx,
      {.kind = kind, .op = op, .type = result, .operands = {numericCast(cx, left, type), numericCast(cx, right, type)}},
      node);
}

ExprId builtinUnary(Context& cx, NodeId node, Operator op, ExprId operand) {
  TermId type = typeOf(cx, operand);
  const bool isEnum = isKind(cx, type, DeclKind::Enum) || (isAbstract(cx, type) && conforms(cx, type, "__EnumType"));
  if (isEnum && op == Operator::BitNot)
    return add(cx, {.kind = ExprKind::Operator, .op = op, .type = type, .operands = {operand}}, node);
  if (isKind(cx, type, DeclKind::Enum))
    type = typeOf(cx, type);
  else if (builtinOf(cx, type) == Builtin::Pointer && op == Operator::Not)
    type = boolType(cx);
  const Shape shape = shapeOf(cx, type);
  if (!shape || shape.category == Category::Other)
    return {};
  if (op == Operator::BitNot && shape.category == Category::Real)
    return report(cx, node, needsIntegers, "~", type);
  if (op == Operator::Not || shape.scalar == Scalar::Bool)
    type = withElement(cx, type, op == Operator::Not ? boolType(cx) : intType(cx));
  warnOfLoss(cx, operand, type);
  const Expr& value = cx[operand = numericCast(cx, operand, type)];
  if (op == Operator::Plus)
    return operand;
  // A negative literal is still a literal to overload resolution.
  if (op == Operator::Negate && value.kind == ExprKind::Integer && shape.scalar && isSigned(*shape.scalar))
    return integer(cx, type, static_cast<int64_t>(0 - static_cast<uint64_t>(value.value)), node);
  if (op == Operator::Negate && value.kind == ExprKind::Real)
    return add(
        cx,
        {.kind = ExprKind::Real, .type = type, .value = llvm::bit_cast<int64_t>(-llvm::bit_cast<double>(value.value))},
        node);
  return add(cx, {.kind = ExprKind::Operator, .op = op, .type = type, .operands = {operand}}, node);
}

/// Unless `isRequired`, only a user's overload that fits exactly counts, and none is no error.
ExprId overloadedOperator(Context& cx, NodeId node, StringRef name, ArrayRef<ExprId> operands, bool isRequired) {
  if (!isRequired && (cx.store.userOperators.empty() || !cx.store.userOperators.contains(Name(name))))
    return {};
  Overloads set = lookup(cx, Name(name));
  for (const ExprId operand : operands)
    for (const Found& found : lookupMember(cx, typeOf(cx, operand), set.name).items)
      addFound(cx, set, found);
  const bool isPostfix = node && cx[node].op >= Operator::PostIncrement;
  llvm::erase_if(set.items, [&](const Found& found) {
    const Decl& d = cx[found.decl];
    return isInstanceMember(cx, found.decl) || (!isRequired && d.module == libraryModule) ||
           d.has(isPostfix ? Trait::Prefix : Trait::Postfix);
  });
  set.node = node;
  const auto best = bestCandidates(cx, set, operands);
  const bool applies = !best.empty() && best[0].failure == Failure::None;
  constexpr uint32_t exactEnough = 60;
  // On numbers, the built-in meaning comes before an overload for any `T`, and before one that needs a conversion.
  const bool yields =
      applies &&
      llvm::all_of(operands, [&](ExprId operand) { return static_cast<bool>(shapeOf(cx, typeOf(cx, operand))); }) &&
      (best[0].cost > best[0].solver.cost || llvm::all_of(declaredSignature(cx, best[0].found.decl).parameters,
                                                          [&](auto& p) { return isAbstract(cx, p.type); }));
  if (applies && (isRequired || (best[0].cost <= exactEnough && !yields)))
    return best.size() == 1 ? buildCall(cx, node, set, best[0], operands)
                            : reportCallFailure(cx, node, set, best, operands);
  Overloads methods = lookupMember(cx, typeOf(cx, operands[0]), set.name);
  methods.base = operands[0];
  methods.node = node;
  const auto bestMethod = bestCandidates(cx, methods, operands.drop_front());
  if (bestMethod.size() == 1 && bestMethod[0].failure == Failure::None &&
      (isRequired || cx[bestMethod[0].found.decl].module != libraryModule) &&
      isInstanceMember(cx, bestMethod[0].found.decl))
    return buildCall(cx, node, methods, bestMethod[0], operands.drop_front());
  if (!isRequired)
    return {};
  Terms types;
  for (const ExprId operand : operands)
    types.push_back(typeOf(cx, operand));
  return report(cx, node, noOperator, name, printList(cx, types));
}

ExprId increment(Context& cx, NodeId node, ExprId target) {
  const TermId type = typeOf(cx, target);
  if (!shapeOf(cx, type) && builtinOf(cx, type) != Builtin::Pointer)
    return {};
  if (shapeOf(cx, type).scalar == Scalar::Bool)
    return {};
  const Operator op = cx[node].op;
  constexpr Message<StringRef> needsVariable{30047, "'{0}' needs a variable that can be assigned"};
  if (!cx[target].isMutable)
    return report(cx, target, needsVariable, syntax::spelling(op));
  const bool adds = op == Operator::PreIncrement || op == Operator::PostIncrement;
  const ExprId value = builtinBinary(cx, node, adds ? Operator::Add : Operator::Subtract,
                                     make(cx, ExprKind::Current, type, node), integer(cx, intType(cx), 1, node));
  if (!value)
    return {};
  return add(cx,
             {.kind = ExprKind::Modify,
              .type = type,
              .value = op >= Operator::PostIncrement,
              .operands = {target, numericCast(cx, value, type)}},
             node);
}

/// Its contents may change, but only the host says which resource it is.
bool isBoundResource(Context& cx, ExprId target) {
  const Expr& expr = cx[target];
  return expr.kind == ExprKind::Global && !cx[cx[expr.term].decl].has(Trait::Static) && isResource(cx, expr.type);
}

bool requireMutable(Context& cx, ExprId target) {
  if ((cx[target].isMutable && !isReadOnly(cx, target) && !isBoundResource(cx, target)) ||
      cx[typeOf(cx, target)].hasError)
    return true;
  report(cx, target, notAssignable);
  if (const Expr& root = rootOf(cx, target); root.kind == ExprKind::This && !root.isMutable)
    note(cx, cx[cx.owner].place, "mark the method '[mutating]' to let it change its object");
  else if (root.kind == ExprKind::Accessor && !root.operands.empty() &&
           libraryNameOf(cx, typeOf(cx, root.operands.front())).starts_with("RW"))
    note(cx, {}, "an element is written only through an integer index");
  return false;
}

} // namespace

ExprId pointerBinary(Context& cx, NodeId node, Operator op, ExprId left, ExprId right) {
  const bool leftIsPointer = builtinOf(cx, typeOf(cx, left)) == Builtin::Pointer;
  const TermId pointer = typeOf(cx, leftIsPointer ? left : right);
  if (isComparison(op) && classify(cx, left, pointer) && classify(cx, right, pointer))
    return add(cx,
               {.kind = ExprKind::Operator,
                .op = op,
                .type = boolType(cx),
                .operands = {convert(cx, left, pointer), convert(cx, right, pointer)}},
               node);
  const Shape offset = shapeOf(cx, typeOf(cx, right));
  if (!leftIsPointer || (op != Operator::Add && op != Operator::Subtract) || offset.rank != Rank::Scalar ||
      (offset.category != Category::Integer && offset.category != Category::Bool))
    return {};
  ExprId count = numericCast(cx, right, scalarType(cx, Scalar::Int64));
  if (op == Operator::Subtract)
    count = builtinUnary(cx, node, Operator::Negate, count);
  return add(cx, {.kind = ExprKind::Operator, .op = Operator::Add, .type = pointer, .operands = {left, count}}, node);
}

ExprId binary(Context& cx, NodeId node, Operator op, ExprId left, ExprId right) {
  if (cx[typeOf(cx, left)].hasError || cx[typeOf(cx, right)].hasError)
    return absorb(cx);
  const StringRef name = syntax::spelling(op);
  if (const ExprId result = overloadedOperator(cx, node, name, {left, right}, false))
    return result;
  for (ExprId* operand : {&left, &right})
    if (builtinOf(cx, typeOf(cx, *operand)) == Builtin::Block)
      *operand = dereference(cx, node, *operand);
  if (cx[left].kind == ExprKind::InitList && shapeOf(cx, typeOf(cx, right)))
    left = convertList(cx, left, typeOf(cx, right));
  if (cx[right].kind == ExprKind::InitList && shapeOf(cx, typeOf(cx, left)))
    right = convertList(cx, right, typeOf(cx, left));
  // In GLSL, `*` multiplies matrices and `==` compares whole vectors.
  const bool isGlsl = cx.modules[cx.module].seesGlsl;
  if (isGlsl && op == Operator::Multiply && builtinOf(cx, typeOf(cx, left)) == Builtin::Matrix &&
      builtinOf(cx, typeOf(cx, right)) == Builtin::Matrix)
    return overloadedOperator(cx, node, name, {left, right}, true);
  if (const ExprId result = builtinBinary(cx, node, op, left, right)) {
    const bool reduces = isGlsl && (op == Operator::Equal || op == Operator::NotEqual) &&
                         builtinOf(cx, typeOf(cx, result)) == Builtin::Vector;
    return reduces ? call(cx, node, lookup(cx, Name(op == Operator::Equal ? "all" : "any"), true), {result}) : result;
  }
  // A struct that converts implicitly to a number takes part in that number's operators.
  for (ExprId* operand : {&left, &right}) {
    const TermId other = typeOf(cx, operand == &left ? right : left);
    if (shapeOf(cx, other) && !shapeOf(cx, typeOf(cx, *operand)) && classify(cx, *operand, other) &&
        !succeeds(cx, [&] { overloadedOperator(cx, node, name, {left, right}, true); })) {
      *operand = convert(cx, *operand, other);
      return binary(cx, node, op, left, right);
    }
  }
  return overloadedOperator(cx, node, name, {left, right}, true);
}

ExprId checkBinary(Context& cx, NodeId node) {
  // A long chain leans left; walking it in a loop keeps the stack flat.
  llvm::SmallVector<NodeId, 8> chain{node};
  while (cx[cx.child(chain.back(), 0)].kind == Kind::Binary)
    chain.push_back(cx.child(chain.back(), 0));
  ExprId left = checkExpr(cx, cx.child(chain.back(), 0));
  for (const NodeId link : llvm::reverse(chain)) {
    const Operator op = cx[link].op;
    if (cx[left].kind == ExprKind::Type && op == Operator::BitAnd) {
      Terms parts;
      for (const TermId part : {cx[left].term, checkType(cx, cx.child(link, 1))})
        llvm::append_range(parts, cx[part].kind == TermKind::Conjunction ? cx[part].args : ArrayRef(part));
      left = typeExpr(cx, cx.terms.compound(TermKind::Conjunction, parts), link);
      continue;
    }
    if ((cx[left].kind == ExprKind::Type || cx[left].kind == ExprKind::Overloads) && op == Operator::Less &&
        cx[link].has(syntax::Guessed))
      cx.wrongGuess = link;
    left = toValue(cx, left);
    const ExprId right = checkValue(cx, cx.child(link, 1));
    left = op == Operator::Comma ? make(cx, ExprKind::Sequence, typeOf(cx, right), link, {left, right})
                                 : binary(cx, link, op, left, right);
  }
  return left;
}

ExprId checkUnary(Context& cx, NodeId node) {
  const Operator op = cx[node].op;
  // The least `int` and `int64_t` are written with digits that are too large for those types without their sign.
  if (const syntax::Node& digits = cx[cx.child(node, 0)]; op == Operator::Negate && digits.kind == Kind::IntLiteral &&
                                                          !digits.has(syntax::NonDecimal) &&
                                                          digits.name.text().ltrim("lL").empty()) {
    if (digits.value == uint64_t{1} << 31 && digits.name.text().size() < 2)
      return add(cx, {.kind = ExprKind::Integer, .type = scalarType(cx, Scalar::Int32), .value = INT32_MIN}, node);
    if (digits.value == uint64_t{1} << 63)
      return add(cx, {.kind = ExprKind::Integer, .type = scalarType(cx, Scalar::Int64), .value = INT64_MIN}, node);
  }
  const ExprId operand = checkValue(cx, cx.child(node, 0));
  if (cx[typeOf(cx, operand)].hasError)
    return absorb(cx);
  if (const ExprId result = overloadedOperator(cx, node, syntax::spelling(op), {operand}, false))
    return result;
  if (op == Operator::AddressOf)
    return addressOf(cx, node, operand);
  if (op == Operator::Dereference && builtinOf(cx, typeOf(cx, operand)) == Builtin::Pointer)
    return dereference(cx, node, operand);
  if (op == Operator::Dereference && !succeeds(cx, [&] { overloadedOperator(cx, node, "*", {operand}, true); }))
    return report(cx, node, notPointer, typeOf(cx, operand));
  ExprId result;
  if (op != Operator::Dereference)
    result = op >= Operator::PreIncrement ? increment(cx, node, operand) : builtinUnary(cx, node, op, operand);
  return result ? result : overloadedOperator(cx, node, syntax::spelling(op), {operand}, true);
}

void checkReadable(Context& cx, ExprId storage) {
  const Expr& root = rootOf(cx, storage);
  if (root.kind == ExprKind::Accessor && attributeOf(cx, cx[root.term].decl, Attr::OutputReference))
    report(cx, root.place, readsMeshOutput);
}

ExprId assign(Context& cx, NodeId node, ExprId target, ExprId value) {
  const TermId type = typeOf(cx, target);
  if (cx[type].decl && cx[cx[type].decl].name == "Atomic" && cx[cx[type].decl].module == libraryModule)
    return callMember(cx, {}, target, "store", {value});
  if (!requireMutable(cx, target))
    return absorb(cx);
  if (cx[target].kind == ExprKind::Local && cx.isUnderVaryingCondition && builtinOf(cx, type) == Builtin::Scalar)
    cx.varyingLocals.push_back(cx[target].decl);
  const ExprId converted = cx[type].hasOpened && eraseOpened(cx, type) == eraseOpened(cx, typeOf(cx, value))
                               ? value
                               : convert(cx, value, type);
  return make(cx, ExprKind::Assign, type, node, {target, converted});
}

ExprId checkAssignment(Context& cx, NodeId node) {
  const Operator op = cx[node].op;
  const ExprId target = checkValue(cx, cx.child(node, 0));
  const ExprId value = checkValue(cx, cx.child(node, 1));
  const TermId type = typeOf(cx, target);
  if (op == Operator::None) {
    checkSource(cx, value);
    return assign(cx, node, target, value);
  }
  if (cx[type].hasError || cx[typeOf(cx, value)].hasError)
    return absorb(cx);
  const std::string name = syntax::spelling(op).str() + "=";
  const bool isOverloaded =
      !shapeOf(cx, type) && succeeds(cx, [&] { overloadedOperator(cx, node, name, {target, value}, true); });
  if (const ExprId result = overloadedOperator(cx, node, name, {target, value}, isOverloaded))
    return result;
  constexpr Message<StringRef> needsVariable{30047, "'{0}' needs a variable that can be assigned"};
  if (!cx[target].isMutable)
    return report(cx, target, needsVariable, name);
  if (shapeOf(cx, type).scalar == Scalar::Bool && !isBitwise(op) && cx.module != libraryModule)
    return report(cx, target, arithmeticOnTruth, name, type);
  checkReadable(cx, target);
  if (shapeOf(cx, type) && !shapeOf(cx, typeOf(cx, value)) &&
      !succeeds(cx, [&] { binary(cx, node, op, target, value); }))
    return convert(cx, value, type);
  const ExprId result = binary(cx, node, op, make(cx, ExprKind::Current, type, node), value);
  const Conversion conversion = classify(cx, result, type);
  return make(cx, ExprKind::Modify, type, node,
              {target, conversion ? apply(cx, conversion, result, type) : convert(cx, value, type)});
}

ExprId checkConditional(Context& cx, NodeId node) {
  const ExprId condition = checkValue(cx, cx.child(node, 0));
  const ExprId yes = checkValue(cx, cx.child(node, 1));
  const ExprId no = checkValue(cx, cx.child(node, 2));
  TermId type = commonType(cx, yes, no);
  const auto isNone = [&](ExprId e) { return builtinOf(cx, typeOf(cx, e)) == Builtin::NoneLiteral; };
  if (!type && cx[yes].kind != ExprKind::InitList && classify(cx, no, eraseOpened(cx, typeOf(cx, yes))))
    type = typeOf(cx, yes) == typeOf(cx, no) ? typeOf(cx, yes) : eraseOpened(cx, typeOf(cx, yes));
  else if (!type && classify(cx, yes, eraseOpened(cx, typeOf(cx, no))))
    type = eraseOpened(cx, typeOf(cx, no));
  else if (!type && isNone(yes) != isNone(no))
    type = libraryType(cx, "Optional", {typeOf(cx, isNone(yes) ? no : yes)});
  if (!type)
    return report(cx, node, branchesDiffer, typeOf(cx, yes), typeOf(cx, no));

  const Shape shape = shapeOf(cx, typeOf(cx, condition));
  TermId conditionType = boolType(cx);
  if (shape.rank > Rank::Scalar && shapeOf(cx, type)) {
    conditionType = withElement(cx, typeOf(cx, condition), boolType(cx));
    type = withElement(cx, typeOf(cx, condition), shapeOf(cx, type).element);
    if (cx[cx.owner].isFunction() && cx.module != libraryModule &&
        declaredDifferentiability(cx, cx.owner) != Differentiability::None)
      report(cx, node, vectorConditionInDerivative);
  }
  warnOfLoss(cx, condition, conditionType);
  const ExprId test = shape ? numericCast(cx, condition, conditionType) : convert(cx, condition, conditionType);
  if (shape.rank > Rank::Scalar && !shapeOf(cx, type))
    return convert(cx, condition, boolType(cx));
  return make(cx, ExprKind::Conditional, type, node, {test, convert(cx, yes, type), convert(cx, no, type)});
}

} // namespace patois::sema
