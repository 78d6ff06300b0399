// Checks an expression by its kind, and the kinds that need no file of their own.
#include "analysis/sema/checker.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<TermId> typeAsValue{30019, "'{0}' is a type, but a value is needed here"};
constexpr Message<DeclId> namespaceAsValue{30019, "'{0}' is a namespace, but a value is needed here"};
constexpr Message<Name> ambiguousName{39999, "'{0}' is overloaded or generic, and nothing here says which is meant"};
constexpr Message<> noThis{38101, "'this' is only available in a member of a type"};
constexpr Message<> staticThis{30120, "a static member has no 'this'"};
constexpr Message<> tryWithoutCall{30090, "'try' must stand directly before a call"};
constexpr Message<> noDiffWithoutCall{38031,
                                      "'no_diff' applies to a call or a subscript; use 'detach' for other values"};
constexpr Message<TermId> newWithoutClass{30065, "'new' makes objects of a class, and '{0}' is not one"};
constexpr Message<TermId, TermId> unrelatedTest{30304, "a '{0}' is never a '{1}'"};
constexpr Message<TermId> testsInterface{30301, "'is' tests for a concrete type, and '{0}' is an interface"};
constexpr Message<TermId> castsToInterface{30302, "'as' converts to a concrete type, and '{0}' is an interface"};
constexpr Message<> eachOutsideExpand{30104, "'each' must be inside an 'expand'"};
constexpr Message<TermId> eachOfNonPack{30103, "'each' takes a pack or a tuple, not '{0}'"};
constexpr Message<> expandWithoutEach{30105, "'expand' needs an 'each' inside it"};

} // namespace

ExprId Checker::add(Expr expr, NodeId node) {
  if (!expr.place)
    expr.place = place(node);
  cx->body->hasErrors |= at(expr.type).hasError;
  return cx->body->exprs.add(std::move(expr));
}

ExprId Checker::make(ExprKind kind, TermId type, NodeId node, ArrayRef<ExprId> operands) {
  return add({.kind = kind, .type = type, .operands = {operands.begin(), operands.end()}}, node);
}

ExprId Checker::integer(TermId type, int64_t value, NodeId node) {
  return add({.kind = ExprKind::Integer, .type = type, .value = value}, node);
}

ExprId Checker::constantExpr(TermId term, TermId type, NodeId node) {
  if (at(term).hasError)
    return absorb();
  return integerOf(term) ? integer(type, at(term).value, node)
                         : add({.kind = ExprKind::Constant, .type = type, .term = term}, node);
}

ExprId Checker::localExpr(DeclId decl, NodeId node) {
  const Decl& d = at(decl);
  const bool isMutable = !d.has(Trait::Const) && d.passing != Passing::ConstRef;
  return add({.kind = ExprKind::Local, .isMutable = isMutable, .type = typeOf(decl), .decl = decl}, node);
}

ExprId Checker::thisExpr(NodeId node) {
  if (cx->enclosing)
    return capture({}, node);
  const DeclId type = enclosingType(cx->owner);
  DeclId user = cx->owner;
  while (user && (at(user).kind == DeclKind::Local || at(user).kind == DeclKind::Parameter))
    user = at(user).parent;
  if (!type || type == user)
    return report(node, noThis);
  if (!isInstanceMember(user) && at(user).kind != DeclKind::Constructor)
    return report(node, staticThis);
  const Decl& d = at(user);
  const bool mutates = d.kind == DeclKind::Constructor || d.has(Trait::Mutating) ||
                       (d.kind == DeclKind::Accessor && d.name != "get" && !d.has(Trait::Nonmutating));
  return add({.kind = ExprKind::This, .isMutable = mutates || at(type).has(Trait::Class), .type = selfType(type)},
             node);
}

ExprId Checker::checkExpr(NodeId node) {
  if (!node)
    return absorb();
  constexpr unsigned mostNesting = 4000;
  if (nesting >= mostNesting) {
    // In a context of its own, since that of a trial drops what is reported.
    constexpr Message<DeclId> tooDeep{90008, "'{0}' ends a chain of over 4,000 declarations that each need the next"};
    const DeclId owner = cx->owner;
    {
      const Enter enter(*this, owner);
      report(owner, tooDeep, owner);
    }
    return absorb();
  }
  const llvm::SaveAndRestore nested(nesting, nesting + 1);
  switch (at(node).kind) {
  case Kind::Name: return checkName(node);
  case Kind::IntLiteral:
  case Kind::FloatLiteral:
  case Kind::BoolLiteral:
  case Kind::StringLiteral: return checkLiteral(node);
  case Kind::Member: return checkMember(node);
  case Kind::Call: return checkCall(node);
  case Kind::Index: return checkIndex(node);
  case Kind::Generic: return checkGeneric(node);
  case Kind::Unary: return checkUnary(node);
  case Kind::Binary: return checkBinary(node);
  case Kind::Assign: return checkAssignment(node);
  case Kind::Conditional: return checkConditional(node);
  case Kind::Paren: return checkParen(node);
  case Kind::InitList: return make(ExprKind::InitList, voidType(), node, checkArguments(children(node)));
  case Kind::Is:
  case Kind::As: return checkTypeTest(node);
  case Kind::Lambda: return checkLambda(node);
  case Kind::ForwardDiff:
  case Kind::BackwardDiff: return checkDerivative(node);
  case Kind::Expand: return checkExpand(node);
  case Kind::Each: return checkEach(node);
  case Kind::PointerType: return typeExpr(pointerType(checkType(child(node, 0))), node);
  case Kind::ModifiedType: {
    const TermId type = checkType(child(node, 0));
    return typeExpr(withLayout(type, at(node).name == "row_major" ? 1 : at(node).name == "column_major" ? 2 : 0), node);
  }
  case Kind::FunctionType: return checkFunctionType(node);
  default: return checkOtherExpr(node);
  }
}

ExprId Checker::checkOtherExpr(NodeId node) {
  const NodeId first = child(node, 0);
  switch (at(node).kind) {
  case Kind::Cast: {
    const ExprId target = checkExpr(first);
    if (at(target).kind != ExprKind::Type && at(target).kind != ExprKind::Error && at(node).has(syntax::Guessed))
      cx->wrongGuess = node;
    const ExprId operand = checkValue(child(node, 1));
    const bool isFunction =
        at(target).kind == ExprKind::Overloads && at(overloadSets[at(target).value].items[0].decl).isFunction();
    return isFunction ? callValue(node, target, {operand}) : explicitCast(operand, toType(target));
  }
  case Kind::Try: {
    if (at(first).kind != Kind::Call)
      return report(node, tryWithoutCall);
    const llvm::SaveAndRestore tried(cx->triedCall, first);
    const ExprId call = checkValue(first);
    return make(ExprKind::Try, typeOf(call), node, {call});
  }
  case Kind::NoDiff: {

    const ExprId operand = checkExpr(first);
    NodeId inner = first;
    while (at(inner).kind == Kind::Paren && child(inner, 0))
      inner = child(inner, 0);
    if (at(operand).kind == ExprKind::Type)
      return operand;
    if (at(inner).kind == Kind::Name || at(inner).kind == Kind::FloatLiteral || at(inner).kind == Kind::IntLiteral)
      report(node, noDiffWithoutCall);
    const ExprId value = toValue(operand);
    return make(ExprKind::NoDiff, typeOf(value), node, {value});
  }
  case Kind::New: {
    const ExprId object = at(first).kind == Kind::Call ? checkValue(first) : construct(node, checkType(first), {});
    const TermId type = typeOf(object);
    return isKind(type, DeclKind::Struct) && at(at(type).decl).has(Trait::Class) ? object
                                                                                 : report(node, newWithoutClass, type);
  }
  case Kind::SpirvAsm: {
    Expr block{.kind = ExprKind::SpirvAsm, .type = voidType()};
    std::string text;
    const NodeId* operand = children(node).begin();
    for (const StringRef word : llvm::split(at(node).name.text(), ' ')) {
      text.append(word).push_back(' ');
      if (!llvm::is_contained({"$", "$$", "&", "!"}, word) || operand == children(node).end())
        continue;
      const ExprId value = word == "$" || word == "!" ? checkValue(*operand) : checkExpr(*operand);
      if (at(value).kind == ExprKind::Type && at(value).term == voidType())
        text.insert(text.size() - 1, "void");
      else if (at(value).kind == ExprKind::Type)
        block.operands.push_back(make(ExprKind::Zero, at(value).term, *operand));
      else
        block.operands.push_back(value);
      ++operand;
    }
    block.name = Name(text);
    return add(std::move(block), node);
  }
  default: return absorb();
  }
}

ExprId Checker::toValue(ExprId id) {
  const Expr& expr = at(id);
  if (expr.kind == ExprKind::Type)
    return report(id, typeAsValue, expr.term);
  if (expr.kind == ExprKind::Namespace)
    return report(id, namespaceAsValue, expr.decl);
  if (expr.kind != ExprKind::Overloads)
    return id;
  const Overloads& set = overloadSets[expr.value];
  auto items = set.items;
  llvm::erase_if(items, [&](const Found& item) {
    Solver solver = startSolving(item.decl, item.outer, set.genericArguments);
    return !finishSolving(solver);
  });
  const Found& found = items.empty() ? set.items[0] : items[0];
  Solver solver = startSolving(found.decl, found.outer, set.genericArguments);
  const bool isOne = llvm::all_of(items, [&](const Found& other) {
    return other.decl == found.decl || other.distance > found.distance ||
           definitionOf(other.decl) == definitionOf(found.decl);
  });
  if (!isOne || !at(found.decl).isFunction() || !finishSolving(solver))
    return report(id, ambiguousName, set.name);
  TermId function = terms.named(found.decl, solver.arguments);
  record(set.node, function);
  for (const TermKind mode : set.derivatives)
    function = terms.compound(mode, {function});
  const Signature signature = signatureOf(function);
  if (signature.hasThis)
    return thisArgument(set.node, {.node = set.node}, {found.decl}, errorTerm);
  Terms parts{signature.result};
  int64_t passing = 0;
  for (const SignatureParameter& parameter : signature.parameters) {
    passing |= parts.size() <= 20 ? static_cast<int64_t>(parameter.passing) << (3 * (parts.size() - 1)) : 0;
    parts.push_back(parameter.type);
  }
  return add({.kind = ExprKind::FunctionValue,
              .type = terms.compound(TermKind::FunctionType, parts, passing),
              .term = function,
              .place = expr.place},
             {});
}

ExprId Checker::checkLiteral(NodeId node) {
  const syntax::Node& literal = at(node);
  const StringRef suffix = literal.name.text();
  const auto value = static_cast<int64_t>(literal.value);
  if (literal.kind == Kind::BoolLiteral)
    return integer(boolType(), value, node);
  if (literal.kind == Kind::StringLiteral)
    return add({.kind = ExprKind::String, .type = libraryType("String"), .name = literal.name}, node);
  if (literal.kind == Kind::FloatLiteral) {
    const Scalar scalar = suffix.contains('h') ? Scalar::Half : suffix.contains('l') ? Scalar::Double : Scalar::Float;
    return add({.kind = ExprKind::Real, .type = scalarType(scalar), .value = value}, node);
  }
  const bool saysUnsigned = suffix.contains('u');
  if (suffix.contains('z'))
    return integer(libraryType(saysUnsigned ? "uintptr_t" : "intptr_t"), value, node);
  const bool mayBeUnsigned = saysUnsigned || literal.has(syntax::NonDecimal);
  Scalar scalar = saysUnsigned || value < 0 ? Scalar::UInt64 : Scalar::Int64;
  if (!suffix.contains("ll") && !saysUnsigned && literal.value <= INT32_MAX)
    scalar = Scalar::Int32;
  else if (!suffix.contains("ll") && mayBeUnsigned && literal.value <= UINT32_MAX)
    scalar = Scalar::UInt32;
  return integer(scalarType(scalar), value, node);
}

ExprId Checker::checkParen(NodeId node) {
  NodeId inner = child(node, 0);
  const auto isComma = [&](NodeId id) { return at(id).kind == Kind::Binary && at(id).op == Operator::Comma; };
  if (inner && (!isComma(inner) || version() < LanguageVersion::V2026)) {
    const ExprId result = checkExpr(inner);
    if (at(result).kind == ExprKind::Type && at(node).has(syntax::Guessed))
      cx->wrongGuess = node;
    return result;
  }
  llvm::SmallVector<NodeId, 4> elements;
  for (; inner && isComma(inner); inner = child(inner, 0))
    elements.insert(elements.begin(), child(inner, 1));
  if (inner)
    elements.insert(elements.begin(), inner);
  return call(node, lookup(Name("makeTuple"), true), checkArguments(elements));
}

ExprId Checker::checkTypeTest(NodeId node) {
  const ExprId operand = checkExpr(child(node, 0));
  const TermId tested = checkType(child(node, 1));
  const bool isTest = at(node).kind == Kind::Is;
  const bool isOfType = at(operand).kind == ExprKind::Type;
  const ExprId value = isOfType && isTest ? operand : toValue(operand);
  const TermId type = isOfType && isTest ? at(operand).term : typeOf(value);
  const bool isDynamic = isInterface(eraseOpened(type));
  const TermId result = isTest ? boolType() : libraryType("Optional", {tested});
  if (at(type).hasError || at(tested).hasError)
    return absorb();
  if (isInterface(tested) && !conforms(type, tested) && !at(type).hasParameters)
    return report(child(node, 1), isTest ? testsInterface : castsToInterface, tested);
  if (isTest && isKind(tested, DeclKind::Interface))
    cx->tested.push_back(witnessOf(tested, type));
  if (isTest && (isOfType || !isDynamic) && !at(type).hasOpened) {
    const bool isKnown = !at(type).hasParameters && !at(tested).hasParameters && !at(at(type).decl).has(Trait::Extern);
    if (isKnown && !isOfType && type != tested && !conforms(type, tested))
      return report(node, unrelatedTest, type, tested);
    return constantExpr(isKnown || !at(at(type).decl ? at(type).decl : globalScope).has(Trait::Extern)
                            ? operation(TermOp::Is, {type, tested})
                            : terms.compound(TermKind::Operation, {type, tested}, static_cast<int64_t>(TermOp::Is)),
                        result, node);
  }
  if (!isTest && classify(value, tested) && (type == tested || !at(type).hasParameters) && !shapeOf(type))
    return convert(convert(value, tested), result);
  if (!isDynamic && !isAbstract(type) && !at(type).hasParameters && !at(tested).hasParameters && type != tested)
    return report(node, unrelatedTest, type, tested);
  return add({.kind = isTest ? ExprKind::Is : ExprKind::As, .type = result, .term = tested, .operands = {value}}, node);
}

ExprId Checker::checkExpand(NodeId node) {
  // Each level checks its pattern twice or more.
  constexpr unsigned deepestExpand = 8;
  constexpr Message<std::string> expandTooDeep{
      90006, "'expand' nests more than {0} deep here; move the inner ones into a function"};
  const std::function<unsigned(NodeId)> depthOf = [&](NodeId id) {
    unsigned depth = 0;
    for (const NodeId inner : children(id))
      depth = std::max(depth, inner ? depthOf(inner) : 0);
    return depth + (at(id).kind == Kind::Expand ? 1 : 0);
  };
  if (depthOf(node) > deepestExpand)
    return report(node, expandTooDeep, std::to_string(deepestExpand));

  TermId pack;
  const llvm::SaveAndRestore expansion(cx->expansion, &pack);
  const llvm::SaveAndRestore index(cx->expansionIndex, -1);
  const auto isKnown = [&] {
    return pack && at(pack).kind == TermKind::Pack && llvm::none_of(at(pack).args, [&](TermId e) { return isPack(e); });
  };
  succeeds([&] { checkExpr(child(node, 0)); });
  if (isKnown()) {
    Exprs elements;
    Terms types;
    for (cx->expansionIndex = 0; cx->expansionIndex < static_cast<int>(at(pack).args.size()); ++cx->expansionIndex) {
      elements.push_back(checkExpr(child(node, 0)));
      types.push_back(at(elements.back()).kind == ExprKind::Type ? at(elements.back()).term
                                                                 : typeOf(toValue(elements.back())));
    }
    return !elements.empty() && at(elements[0]).kind == ExprKind::Type
               ? typeExpr(packOf(types), node)
               : make(ExprKind::Pack, packOf(types), node, elements);
  }
  const ExprId pattern = checkExpr(child(node, 0));
  if (!pack)
    return at(pattern).kind == ExprKind::Error ? pattern : report(node, expandWithoutEach);
  if (at(pattern).kind == ExprKind::Type)
    return typeExpr(expansionOf(at(pattern).term, pack), node);
  const ExprId value = toValue(pattern);
  const TermId type = expansionOf(typeOf(value), pack);
  if (const TermId constant = at(value).kind == ExprKind::Integer ? TermId() : evaluate(value))
    return constantExpr(expansionOf(constant, pack), type, node);
  return add({.kind = ExprKind::Expand, .type = type, .term = pack, .operands = {value}}, node);
}

ExprId Checker::checkEach(NodeId node) {
  const ExprId operand = checkExpr(child(node, 0));
  const bool isType = at(operand).kind == ExprKind::Type;
  const ExprId value = isType ? operand : toValue(operand);
  const TermId whole = isType ? at(operand).term : typeOf(value);
  const TermId pack = builtinOf(whole) == Builtin::Tuple ? at(whole).args[0] : whole;
  if (!isPack(pack))
    return report(node, eachOfNonPack, whole);
  if (!cx->expansion)
    return report(node, eachOutsideExpand);
  if (!*cx->expansion)
    *cx->expansion = at(pack).kind == TermKind::Expand ? at(pack).args[1] : pack;
  const auto index = static_cast<size_t>(cx->expansionIndex);
  const bool isIndexed = at(pack).kind == TermKind::Pack && index < at(pack).args.size();
  const TermId element = isIndexed ? at(pack).args[index] : applyEqualities(elementOf(pack));
  if (isType)
    return typeExpr(isIndexed ? element : elementOf(pack), node);
  if (at(value).kind == ExprKind::Constant && !isIndexed)
    return constantExpr(elementOf(at(value).term), element, node);
  return add({.kind = isIndexed ? ExprKind::Field : ExprKind::Each,
              .isMutable = at(value).isMutable,
              .type = element,
              .value = cx->expansionIndex,
              .operands = {value}},
             node);
}

} // namespace patois::sema
