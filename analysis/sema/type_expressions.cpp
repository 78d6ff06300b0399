// Expressions that stand for types, and generic arguments between angle brackets.
#include "analysis/sema/checker.h"

namespace patois::sema {
namespace {

constexpr Message<> notType{30060, "a type is needed here"};
constexpr Message<Name> needsArguments{30408, "'{0}' is generic: give its arguments between angle brackets"};
constexpr Message<> notGeneric{39999, "this is not generic, so it takes no arguments between angle brackets"};
constexpr Message<int64_t> badLength{30025, "an array cannot have {0} elements"};
constexpr Message<> multipleIndices{30900, "write an array of arrays as 'T[A][B]'"};
constexpr Message<TermId> arrayOfBlocks{30028,
                                        "there can be no array of '{0}', because a 'ParameterBlock' has no address"};
constexpr Message<> arrayOfVoid{30009, "there can be no array of 'void'"};
constexpr Message<TermId> badVectorLength{38206, "'{0}' must have 1 to 4 elements"};

} // namespace

ExprId Checker::typeExpr(TermId type, NodeId node) {
  return at(type).hasError ? absorb() : add({.kind = ExprKind::Type, .type = type, .term = type}, node);
}

TermId Checker::toType(ExprId id) {
  const Expr& expr = at(id);
  if (expr.kind == ExprKind::Type)
    return expr.term;
  if (expr.kind == ExprKind::Overloads && at(overloadSets[expr.value].items[0].decl).isType())
    return toType(instantiate(overloadSets[expr.value], overloadSets[expr.value].items[0]));
  if (!at(expr.type).hasError)
    report(id, notType);
  return errorTerm;
}

TermId Checker::checkGenericArgument(NodeId node) {
  ExprId argument = checkExpr(node);
  if (at(argument).kind == ExprKind::Type || at(argument).kind == ExprKind::Overloads ||
      at(argument).kind == ExprKind::Namespace)
    return toType(argument);
  constexpr Message<> notConstant{39999,
                                  "a generic argument must be a type or an integer that is known at compile time"};
  if (shapeOf(typeOf(argument)).category == Shape::Category::Real)
    argument = convert(argument, intType());
  Terms values;
  for (const ExprId element : packElements(argument)) {
    values.push_back(evaluate(element));
    if (!values.back())
      return report(node, notConstant), errorTerm;
  }
  return isPack(typeOf(argument)) ? packOf(values) : values[0];
}

ExprId Checker::checkGeneric(NodeId node) {
  const ExprId base = checkExpr(child(node, 0));
  if (at(base).kind != ExprKind::Overloads) {
    if (at(base).kind < ExprKind::Type && at(base).kind != ExprKind::Error && at(node).has(syntax::Guessed))
      cx->wrongGuess = node;
    return at(base).kind == ExprKind::Error ? base : report(node, notGeneric);
  }
  Overloads set = overloadSets[at(base).value];
  for (const NodeId argument : children(node).drop_front())
    set.genericArguments.push_back(checkGenericArgument(argument));
  set.hasGenericArguments = true;
  if (at(set.items[0].decl).isFunction())
    return llvm::any_of(set.genericArguments, [&](TermId a) { return at(a).hasError; }) ? absorb()
                                                                                        : overloadsExpr(std::move(set));
  for (const Found& found : set.items) {
    Solver solver = startSolving(found.decl, found.outer, set.genericArguments);
    if (set.items.size() > 1 && finishSolving(solver))
      return instantiate(set, found);
  }
  return instantiate(set, set.items[0]);
}

ExprId Checker::instantiate(const Overloads& generic, const Found& found) {
  const Decl& d = at(found.decl);
  if (!generic.hasGenericArguments && d.kind != DeclKind::Interface) {
    // Inside a generic type, its bare name means the instance being declared.
    for (DeclId scope = cx->owner; scope; scope = at(scope).parent)
      if (scope == found.decl)
        return useDeclaration(generic, found, at(selfTerm(scope)).args);
  }
  Solver solver = startSolving(found.decl, found.outer, generic.genericArguments);
  if (!finishSolving(solver))
    return generic.hasGenericArguments ? reportSolverFailure(generic.node, solver, true)
                                       : report(generic.node, needsArguments, generic.name);
  // Bounds are checked later: now, the conformance may be in the middle of being declared.
  const TermId instance = terms.named(found.decl, solver.arguments);
  const ArrayRef<NodeId> generics = treeOf(d.place).list(d.place.node, syntax::Generics);
  const bool hasClauses = slotOf(found.decl, syntax::Where) || llvm::any_of(generics, [&](NodeId g) {
                            return treeOf(d.place)[g].kind == Kind::TypeParameter && treeOf(d.place).child(g, 0);
                          });
  if (hasClauses && !cx->nonEmptyPack && cx->module != libraryModule && generic.node && !at(instance).hasError)
    deferredChecks.push_back({cx->owner, place(generic.node), instance});
  if (const auto length = d.builtin == Builtin::Vector ? integerOf(solver.arguments[1]) : std::nullopt;
      length && *length < 0)
    return report(generic.node, badVectorLength, instance);
  return useDeclaration(generic, found, at(instance).args);
}

void Checker::runDeferredChecks() {
  while (!deferredChecks.empty()) {
    for (const DeferredCheck& check : std::exchange(deferredChecks, {})) {
      const DeclId treeOwner = units[check.place.unit].treeOwners.lookup(check.place.tree);
      const Enter enter(*this, check.owner, treeOwner ? state(treeOwner).body.get() : nullptr);
      cx->treeNumber = check.place.tree;
      const Term& instance = at(check.instance);
      const auto isBlock = [&](TermId type) {
        return builtinOf(type) == Builtin::Block && at(at(type).decl).name == "ParameterBlock";
      };
      if (builtinOf(check.instance) == Builtin::Array && holdsType(instance.args[0], isBlock))
        report(check.place, arrayOfBlocks, instance.args[0]);
      Solver solver{.decl = instance.decl, .arguments = Terms(instance.args), .fixed = instance.args.size()};
      if (!checkClauses(solver))
        reportSolverFailure(check.place.node, solver, true);
    }
  }
}

ExprId Checker::checkArrayType(NodeId node, TermId element) {
  if (children(node).size() > 2)
    return report(node, multipleIndices);
  const TermId length = child(node, 1) ? checkConstant(child(node, 1)) : terms.integer(unsizedLength);
  if (const auto count = integerOf(length); count && (*count < 0 || *count > unsizedLength))
    return report(child(node, 1), badLength, *count);
  if (element == voidType())
    return report(node, arrayOfVoid);
  if (isKind(element, DeclKind::Struct) && builtinOf(element) != Builtin::Scalar && cx->module != libraryModule)
    deferredChecks.push_back({cx->owner, place(node), arrayType(element, length)});
  return typeExpr(arrayType(element, length), node);
}

ExprId Checker::checkFunctionType(NodeId node) {
  Terms parts{child(node, 0) ? checkType(child(node, 0)) : voidType()};
  int64_t passing = 0;
  for (const NodeId parameter : children(node).drop_front()) {
    const DeclId decl = declareNode(parameter, DeclKind::Parameter, cx->owner);
    passing |= parts.size() <= 20 ? static_cast<int64_t>(at(decl).passing) << (3 * (parts.size() - 1)) : 0;
    parts.push_back(checkType(child(parameter, syntax::Type)));
  }
  return typeExpr(terms.compound(TermKind::FunctionType, parts, passing), node);
}

} // namespace patois::sema
