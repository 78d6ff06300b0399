// Operators: the built-in meanings on numbers, enums and pointers first, then overloads.
#include "analysis/sema/queries.h"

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

bool isComparison(Operator op) { return op >= Operator::Less && op <= Operator::NotEqual; }
bool isShift(Operator op) { return op == Operator::ShiftLeft || op == Operator::ShiftRight; }
bool isBitwise(Operator op) { return op >= Operator::BitAnd && op <= Operator::BitXor; }

} // namespace

/// The type that two operands meet in, or none. An integer literal takes the other's type where it fits.
TermId Checker::commonType(ExprId a, ExprId b) {
  const auto adapts = [&](ExprId literal, ExprId other) {
    const Shape shape = shapeOf(typeOf(other));
    constexpr uint32_t promotionCost = 100;
    return at(literal).kind == ExprKind::Integer && at(other).kind != ExprKind::Integer &&
           shape.category == Category::Integer && typeOf(literal) == intType() &&
           classify(literal, shape.element).cost < promotionCost;
  };
  if (adapts(a, b) || adapts(b, a))
    return commonNumericType(typeOf(adapts(a, b) ? b : a), typeOf(adapts(a, b) ? b : a));
  return commonNumericType(typeOf(a), typeOf(b));
}

ExprId Checker::pointerBinary(NodeId node, Operator op, ExprId left, ExprId right) {
  const bool leftIsPointer = builtinOf(typeOf(left)) == Builtin::Pointer;
  const TermId pointer = typeOf(leftIsPointer ? left : right);
  if (isComparison(op) && classify(left, pointer) && classify(right, pointer))
    return add({.kind = ExprKind::Operator,
                .op = op,
                .type = boolType(),
                .operands = {convert(left, pointer), convert(right, pointer)}},
               node);
  const Shape offset = shapeOf(typeOf(right));
  if (!leftIsPointer || (op != Operator::Add && op != Operator::Subtract) || offset.rank != Rank::Scalar ||
      offset.category != Category::Integer)
    return {};
  ExprId count = numericCast(right, scalarType(Scalar::Int64));
  if (op == Operator::Subtract)
    count = builtinUnary(node, Operator::Negate, count);
  return add({.kind = ExprKind::Operator, .op = Operator::Add, .type = pointer, .operands = {left, count}}, node);
}

/// None when the operator has no built-in meaning for these operands.
ExprId Checker::builtinBinary(NodeId node, Operator op, ExprId left, ExprId right) {
  const bool isLogical = op == Operator::And || op == Operator::Or;
  const auto isPointer = [&](ExprId e) { return builtinOf(typeOf(e)) == Builtin::Pointer; };
  if (!isLogical && (isPointer(left) || isPointer(right)))
    return pointerBinary(node, op, left, right);
  const TermId leftType = typeOf(left);
  const bool isEnum = isKind(leftType, DeclKind::Enum) || (isAbstract(leftType) && conforms(leftType, "__EnumType"));
  if (isEnum && leftType == typeOf(right) && (isComparison(op) || isBitwise(op)))
    return add({.kind = ExprKind::Operator,
                .op = op,
                .type = isComparison(op) ? boolType() : leftType,
                .operands = {left, right}},
               node);
  const auto isWhole = [&](TermId type) { return isInteger(shapeOf(type).scalar.value_or(Scalar::Bool)); };
  // An enum converts to its tag type and no further, so an integer that it is compared with does too.
  for (const auto& [enumerated, other] : {std::pair(left, &right), std::pair(right, &left)})
    if (isComparison(op) && isKind(typeOf(enumerated), DeclKind::Enum) &&
        builtinOf(typeOf(*other)) == Builtin::Scalar && isWhole(typeOf(*other)) && isWhole(typeOf(typeOf(enumerated))))
      *other = numericCast(*other, typeOf(typeOf(enumerated)));
  for (ExprId* operand : {&left, &right})
    if (isKind(typeOf(*operand), DeclKind::Enum) || isPointer(*operand))
      *operand = numericCast(*operand, isPointer(*operand) ? boolType() : typeOf(typeOf(*operand)));

  TermId type = commonType(left, right);
  if (!type)
    return {};
  // A device masks the count, but the reference shifts literals as 64 bits, so theirs can all be shifted out.
  if (op == Operator::ShiftLeft && at(left).kind == ExprKind::Integer && at(right).kind == ExprKind::Integer &&
      isWhole(typeOf(left)) && at(right).value >= bitWidth(shapeOf(typeOf(left)).scalar.value_or(Scalar::Int64)) &&
      at(right).value < 64)
    return integer(typeOf(left), 0, node);
  Shape shape = shapeOf(type);
  if (isShift(op) && shapeOf(typeOf(right)).category != Category::Real)
    shape = shapeOf(type = withElement(type, shapeOf(typeOf(left)).element));
  if (shape.category == Category::Other && !(isComparison(op) && shape.element != type))
    return {};
  if (isLogical)
    type = withElement(type, boolType());
  else if ((isBitwise(op) || isShift(op)) && (shape.category == Category::Real || shape.category == Category::Number))
    return report(node, needsIntegers, syntax::spelling(op), type);
  else if (shape.scalar == Scalar::Bool && !isComparison(op) && !isBitwise(op))
    type = withElement(type, intType());
  const ExprKind kind =
      isLogical && shape.rank == Rank::Scalar && (options.shortCircuits || at(cx->owner).module == libraryModule)
          ? ExprKind::ShortCircuit
          : ExprKind::Operator;
  const TermId result = isComparison(op) ? withElement(type, boolType()) : type;
  return add({.kind = kind, .op = op, .type = result, .operands = {numericCast(left, type), numericCast(right, type)}},
             node);
}

ExprId Checker::builtinUnary(NodeId node, Operator op, ExprId operand) {
  TermId type = typeOf(operand);
  const bool isEnum = isKind(type, DeclKind::Enum) || (isAbstract(type) && conforms(type, "__EnumType"));
  if (isEnum && op == Operator::BitNot)
    return add({.kind = ExprKind::Operator, .op = op, .type = type, .operands = {operand}}, node);
  if (isKind(type, DeclKind::Enum))
    type = typeOf(type);
  else if (builtinOf(type) == Builtin::Pointer && op == Operator::Not)
    type = boolType();
  const Shape shape = shapeOf(type);
  if (!shape || shape.category == Category::Other)
    return {};
  if (op == Operator::BitNot && shape.category == Category::Real)
    return report(node, needsIntegers, "~", type);
  if (op == Operator::Not || shape.scalar == Scalar::Bool)
    type = withElement(type, op == Operator::Not ? boolType() : intType());
  const Expr& value = at(operand = numericCast(operand, type));
  if (op == Operator::Plus)
    return operand;
  // A negative literal is still a literal to overload resolution.
  if (op == Operator::Negate && value.kind == ExprKind::Integer && shape.scalar && isSigned(*shape.scalar))
    return integer(type, static_cast<int64_t>(0 - static_cast<uint64_t>(value.value)), node);
  if (op == Operator::Negate && value.kind == ExprKind::Real)
    return add(
        {.kind = ExprKind::Real, .type = type, .value = llvm::bit_cast<int64_t>(-llvm::bit_cast<double>(value.value))},
        node);
  return add({.kind = ExprKind::Operator, .op = op, .type = type, .operands = {operand}}, node);
}

/// Unless `isRequired`, only a user's overload that fits exactly counts, and none is no error.
ExprId Checker::overloadedOperator(NodeId node, StringRef name, ArrayRef<ExprId> operands, bool isRequired) {
  if (!isRequired && !userOperators.contains(Name(name)))
    return {};
  Overloads set = lookup(Name(name));
  for (const ExprId operand : operands)
    for (const Found& found : lookupMember(typeOf(operand), set.name).items)
      addFound(set, found);
  const bool isPostfix = node && at(node).op >= Operator::PostIncrement;
  llvm::erase_if(set.items, [&](const Found& found) {
    const Decl& d = at(found.decl);
    return isInstanceMember(found.decl) || (!isRequired && d.module == libraryModule) ||
           d.has(isPostfix ? Trait::Prefix : Trait::Postfix);
  });
  set.node = node;
  const auto best = bestCandidates(set, operands);
  const bool applies = !best.empty() && best[0].failure == Failure::None;
  constexpr uint32_t exactEnough = 60;
  // On numbers, the built-in meaning comes before an overload for any `T`, and before one that needs a conversion.
  const bool yields =
      applies && llvm::all_of(operands, [&](ExprId operand) { return static_cast<bool>(shapeOf(typeOf(operand))); }) &&
      (best[0].cost > best[0].solver.cost ||
       llvm::all_of(declaredSignature(best[0].found.decl).parameters, [&](auto& p) { return isAbstract(p.type); }));
  if (applies && (isRequired || (best[0].cost <= exactEnough && !yields)))
    return best.size() == 1 ? buildCall(node, set, best[0], operands) : reportCallFailure(node, set, best, operands);
  Overloads methods = lookupMember(typeOf(operands[0]), set.name);
  methods.base = operands[0];
  methods.node = node;
  const auto bestMethod = bestCandidates(methods, operands.drop_front());
  if (bestMethod.size() == 1 && bestMethod[0].failure == Failure::None && isInstanceMember(bestMethod[0].found.decl))
    return buildCall(node, methods, bestMethod[0], operands.drop_front());
  if (!isRequired)
    return {};
  Terms types;
  for (const ExprId operand : operands)
    types.push_back(typeOf(operand));
  return report(node, noOperator, name, printList(types));
}

ExprId Checker::binary(NodeId node, Operator op, ExprId left, ExprId right) {
  if (at(typeOf(left)).hasError || at(typeOf(right)).hasError)
    return absorb();
  const StringRef name = syntax::spelling(op);
  if (const ExprId result = overloadedOperator(node, name, {left, right}, false))
    return result;
  for (ExprId* operand : {&left, &right})
    if (builtinOf(typeOf(*operand)) == Builtin::Block)
      *operand = dereference(node, *operand);
  if (at(left).kind == ExprKind::InitList && shapeOf(typeOf(right)))
    left = convertList(left, typeOf(right));
  if (at(right).kind == ExprKind::InitList && shapeOf(typeOf(left)))
    right = convertList(right, typeOf(left));
  // In GLSL, `*` multiplies matrices and `==` compares whole vectors.
  const bool isGlsl = modules[cx->module].seesGlsl;
  if (isGlsl && op == Operator::Multiply && builtinOf(typeOf(left)) == Builtin::Matrix &&
      builtinOf(typeOf(right)) == Builtin::Matrix)
    return overloadedOperator(node, name, {left, right}, true);
  if (const ExprId result = builtinBinary(node, op, left, right)) {
    const bool reduces =
        isGlsl && (op == Operator::Equal || op == Operator::NotEqual) && builtinOf(typeOf(result)) == Builtin::Vector;
    return reduces ? call(node, lookup(Name(op == Operator::Equal ? "all" : "any"), true), {result}) : result;
  }
  // A struct that converts implicitly to a number takes part in that number's operators.
  for (ExprId* operand : {&left, &right}) {
    const TermId other = typeOf(operand == &left ? right : left);
    if (shapeOf(other) && !shapeOf(typeOf(*operand)) && classify(*operand, other) &&
        !succeeds([&] { overloadedOperator(node, name, {left, right}, true); })) {
      *operand = convert(*operand, other);
      return binary(node, op, left, right);
    }
  }
  return overloadedOperator(node, name, {left, right}, true);
}

ExprId Checker::checkBinary(NodeId node) {
  // A long chain leans left; walking it in a loop keeps the stack flat.
  llvm::SmallVector<NodeId, 8> chain{node};
  while (at(child(chain.back(), 0)).kind == Kind::Binary)
    chain.push_back(child(chain.back(), 0));
  ExprId left = checkExpr(child(chain.back(), 0));
  for (const NodeId link : llvm::reverse(chain)) {
    const Operator op = at(link).op;
    if (at(left).kind == ExprKind::Type && op == Operator::BitAnd) {
      Terms parts;
      for (const TermId part : {at(left).term, checkType(child(link, 1))})
        llvm::append_range(parts, at(part).kind == TermKind::Conjunction ? at(part).args : ArrayRef(part));
      left = typeExpr(terms.compound(TermKind::Conjunction, parts), link);
      continue;
    }
    if ((at(left).kind == ExprKind::Type || at(left).kind == ExprKind::Overloads) && op == Operator::Less &&
        at(link).has(syntax::Guessed))
      cx->wrongGuess = link;
    left = toValue(left);
    const ExprId right = checkValue(child(link, 1));
    left = op == Operator::Comma ? make(ExprKind::Sequence, typeOf(right), link, {left, right})
                                 : binary(link, op, left, right);
  }
  return left;
}

ExprId Checker::checkUnary(NodeId node) {
  const Operator op = at(node).op;
  // The least `int` and `int64_t` are written with digits that are too large for those types without their sign.
  if (const syntax::Node& digits = at(child(node, 0)); op == Operator::Negate && digits.kind == Kind::IntLiteral &&
                                                       !digits.has(syntax::NonDecimal) &&
                                                       digits.name.text().ltrim("lL").empty()) {
    if (digits.value == uint64_t{1} << 31 && digits.name.text().size() < 2)
      return add({.kind = ExprKind::Integer, .type = scalarType(Scalar::Int32), .value = INT32_MIN}, node);
    if (digits.value == uint64_t{1} << 63)
      return add({.kind = ExprKind::Integer, .type = scalarType(Scalar::Int64), .value = INT64_MIN}, node);
  }
  const ExprId operand = checkValue(child(node, 0));
  if (at(typeOf(operand)).hasError)
    return absorb();
  if (const ExprId result = overloadedOperator(node, syntax::spelling(op), {operand}, false))
    return result;
  if (op == Operator::AddressOf)
    return addressOf(node, operand);
  if (op == Operator::Dereference && builtinOf(typeOf(operand)) == Builtin::Pointer)
    return dereference(node, operand);
  if (op == Operator::Dereference && !succeeds([&] { overloadedOperator(node, "*", {operand}, true); }))
    return report(node, notPointer, typeOf(operand));
  ExprId result;
  if (op != Operator::Dereference)
    result = op >= Operator::PreIncrement ? increment(node, operand) : builtinUnary(node, op, operand);
  return result ? result : overloadedOperator(node, syntax::spelling(op), {operand}, true);
}

ExprId Checker::increment(NodeId node, ExprId target) {
  const TermId type = typeOf(target);
  if (!shapeOf(type) && builtinOf(type) != Builtin::Pointer)
    return {};
  const Operator op = at(node).op;
  constexpr Message<StringRef> needsVariable{30047, "'{0}' needs a variable that can be assigned"};
  if (!at(target).isMutable)
    return report(target, needsVariable, syntax::spelling(op));
  const bool adds = op == Operator::PreIncrement || op == Operator::PostIncrement;
  const ExprId value = builtinBinary(node, adds ? Operator::Add : Operator::Subtract,
                                     make(ExprKind::Current, type, node), integer(intType(), 1, node));
  if (!value)
    return {};
  return add({.kind = ExprKind::Modify,
              .type = type,
              .value = op >= Operator::PostIncrement,
              .operands = {target, numericCast(value, type)}},
             node);
}

bool Checker::requireMutable(ExprId target) {
  if (at(target).isMutable || at(typeOf(target)).hasError)
    return true;
  report(target, notAssignable);
  if (const Expr& root = rootOf(*this, target); root.kind == ExprKind::This && !root.isMutable)
    note(at(cx->owner).place, "mark the method '[mutating]' to let it change its object");
  return false;
}

void Checker::checkReadable(ExprId storage) {
  const Expr& root = rootOf(*this, storage);
  if (root.kind == ExprKind::Accessor && attributeOf(at(root.term).decl, Attr::OutputReference))
    report(root.place, readsMeshOutput);
}

ExprId Checker::assign(NodeId node, ExprId target, ExprId value) {
  const TermId type = typeOf(target);
  if (at(type).decl && at(at(type).decl).name == "Atomic" && at(at(type).decl).module == libraryModule)
    return callMember({}, target, "store", {value});
  if (!requireMutable(target))
    return absorb();
  if (at(target).kind == ExprKind::Local && cx->isUnderVaryingCondition && builtinOf(type) == Builtin::Scalar)
    cx->varyingLocals.push_back(at(target).decl);
  const ExprId converted =
      at(type).hasOpened && eraseOpened(type) == eraseOpened(typeOf(value)) ? value : convert(value, type);
  return make(ExprKind::Assign, type, node, {target, converted});
}

ExprId Checker::checkAssignment(NodeId node) {
  const Operator op = at(node).op;
  const ExprId target = checkValue(child(node, 0));
  const ExprId value = checkValue(child(node, 1));
  const TermId type = typeOf(target);
  if (op == Operator::None)
    return assign(node, target, value);
  if (at(type).hasError || at(typeOf(value)).hasError)
    return absorb();
  const std::string name = syntax::spelling(op).str() + "=";
  const bool isOverloaded = !shapeOf(type) && succeeds([&] { overloadedOperator(node, name, {target, value}, true); });
  if (const ExprId result = overloadedOperator(node, name, {target, value}, isOverloaded))
    return result;
  constexpr Message<StringRef> needsVariable{30047, "'{0}' needs a variable that can be assigned"};
  if (!at(target).isMutable)
    return report(target, needsVariable, name);
  checkReadable(target);
  if (shapeOf(type) && !shapeOf(typeOf(value)) && !succeeds([&] { binary(node, op, target, value); }))
    return convert(value, type);
  const ExprId result = binary(node, op, make(ExprKind::Current, type, node), value);
  const Conversion conversion = classify(result, type);
  return make(ExprKind::Modify, type, node,
              {target, conversion ? apply(conversion, result, type) : convert(value, type)});
}

ExprId Checker::checkConditional(NodeId node) {
  const ExprId condition = checkValue(child(node, 0));
  const ExprId yes = checkValue(child(node, 1));
  const ExprId no = checkValue(child(node, 2));
  TermId type = commonType(yes, no);
  const auto isNone = [&](ExprId e) { return builtinOf(typeOf(e)) == Builtin::NoneLiteral; };
  if (!type && at(yes).kind != ExprKind::InitList && classify(no, eraseOpened(typeOf(yes))))
    type = typeOf(yes) == typeOf(no) ? typeOf(yes) : eraseOpened(typeOf(yes));
  else if (!type && classify(yes, eraseOpened(typeOf(no))))
    type = eraseOpened(typeOf(no));
  else if (!type && isNone(yes) != isNone(no))
    type = libraryType("Optional", {typeOf(isNone(yes) ? no : yes)});
  if (!type)
    return report(node, branchesDiffer, typeOf(yes), typeOf(no));

  const Shape shape = shapeOf(typeOf(condition));
  TermId conditionType = boolType();
  if (shape.rank > Rank::Scalar && shapeOf(type)) {
    conditionType = withElement(typeOf(condition), boolType());
    type = withElement(typeOf(condition), shapeOf(type).element);
    if (at(cx->owner).isFunction() && cx->module != libraryModule &&
        declaredDifferentiability(cx->owner) != Differentiability::None)
      report(node, vectorConditionInDerivative);
  }
  const ExprId test = shape ? numericCast(condition, conditionType) : convert(condition, conditionType);
  if (shape.rank > Rank::Scalar && !shapeOf(type))
    return convert(condition, boolType());
  return make(ExprKind::Conditional, type, node, {test, convert(yes, type), convert(no, type)});
}

} // namespace patois::sema
