// Expressions that stand for types, and generic arguments between angle brackets.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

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

/// The single generic parameter that a candidate has at this position, or none.
DeclId parameterAt(const Context& cx, const Found& candidate, size_t index) {
  const ArrayRef<DeclId> own = cx[candidate.decl].ownGenerics();
  const auto isPack = [&](DeclId parameter) { return cx[parameter].has(Trait::Pack); };
  return index < own.size() && llvm::none_of(own, isPack) ? own[index] : DeclId();
}

/// Where the candidates agree on what the argument must be, it is held to that.
TermId checkArgumentAt(Context& cx, const Overloads& generic, size_t index, NodeId node) {
  const auto takesType = [&](const Found& candidate) {
    const DeclId parameter = parameterAt(cx, candidate, index);
    return parameter && cx[parameter].kind == DeclKind::TypeParameter;
  };
  if (llvm::all_of(generic.items, takesType))
    return checkType(cx, node);

  const DeclId only = generic.items.size() == 1 ? parameterAt(cx, generic.items[0], index) : DeclId();
  const bool isNumber = only && cx[only].module != libraryModule && cx[node].kind == Kind::IntLiteral;
  if (isNumber && isKind(cx, typeOf(cx, only), DeclKind::Enum))
    convert(cx, checkValue(cx, node), typeOf(cx, only));
  return checkGenericArgument(cx, node);
}

} // namespace

ExprId typeExpr(Context& cx, TermId type, NodeId node) {
  return cx[type].hasError ? absorb(cx) : add(cx, {.kind = ExprKind::Type, .type = type, .term = type}, node);
}

TermId toType(Context& cx, ExprId id) {
  const Expr& expr = cx[id];
  if (expr.kind == ExprKind::Type)
    return expr.term;
  if (expr.kind == ExprKind::Overloads && cx[cx.overloadsOf(expr).items[0].decl].isType())
    return toType(cx, instantiate(cx, cx.overloadsOf(expr), cx.overloadsOf(expr).items[0]));
  if (!cx[expr.type].hasError)
    report(cx, id, notType);
  return errorTerm;
}

TermId checkGenericArgument(Context& cx, NodeId node) {
  ExprId argument = checkExpr(cx, node);
  if (cx[argument].kind == ExprKind::Type || cx[argument].kind == ExprKind::Overloads ||
      cx[argument].kind == ExprKind::Namespace)
    return toType(cx, argument);
  constexpr Message<> notConstant{39999,
                                  "a generic argument must be a type or an integer that is known at compile time"};
  if (shapeOf(cx, typeOf(cx, argument)).category == Shape::Category::Real)
    argument = convert(cx, argument, intType(cx));
  Terms values;
  for (const ExprId element : packElements(cx, argument)) {
    values.push_back(evaluate(cx, element));
    if (!values.back())
      return report(cx, node, notConstant), errorTerm;
  }
  return isPack(cx, typeOf(cx, argument)) ? packOf(cx, values) : values[0];
}

ExprId checkGeneric(Context& cx, NodeId node) {
  const ExprId base = checkExpr(cx, cx.child(node, 0));
  if (cx[base].kind != ExprKind::Overloads) {
    if (cx[base].kind < ExprKind::Type && cx[base].kind != ExprKind::Error && cx[node].has(syntax::Guessed))
      cx.wrongGuess = node;
    return cx[base].kind == ExprKind::Error ? base : report(cx, node, notGeneric);
  }
  Overloads set = cx.overloadsOf(cx[base]);
  for (const auto& [index, argument] : llvm::enumerate(cx.children(node).drop_front()))
    set.genericArguments.push_back(checkArgumentAt(cx, set, index, argument));
  set.hasGenericArguments = true;
  if (cx[set.items[0].decl].isFunction())
    return llvm::any_of(set.genericArguments, [&](TermId a) { return cx[a].hasError; })
               ? absorb(cx)
               : overloadsExpr(cx, std::move(set));
  for (const Found& found : set.items) {
    Solver solver = startSolving(cx, found.decl, found.outer, set.genericArguments);
    if (set.items.size() > 1 && finishSolving(cx, solver))
      return instantiate(cx, set, found);
  }
  return instantiate(cx, set, set.items[0]);
}

ExprId instantiate(Context& cx, const Overloads& generic, const Found& found) {
  const Decl& d = cx[found.decl];
  if (!generic.hasGenericArguments && d.kind != DeclKind::Interface) {
    // Inside a generic type, its bare name means the instance being declared.
    for (DeclId scope = cx.owner; scope; scope = cx[scope].parent)
      if (scope == found.decl)
        return useDeclaration(cx, generic, found, cx[selfTerm(cx, scope)].args);
  }
  Solver solver = startSolving(cx, found.decl, found.outer, generic.genericArguments);
  if (!finishSolving(cx, solver))
    return generic.hasGenericArguments ? reportSolverFailure(cx, generic.node, solver, true)
                                       : report(cx, generic.node, needsArguments, generic.name);
  // Bounds are checked later: now, the conformance may be in the middle of being declared.
  const TermId instance = cx.terms.named(found.decl, solver.arguments);
  const ArrayRef<NodeId> generics = cx.treeOf(d.place).list(d.place.node, syntax::Generics);
  const bool hasClauses = slotOf(cx, found.decl, syntax::Where) || llvm::any_of(generics, [&](NodeId g) {
                            return cx.treeOf(d.place)[g].kind == Kind::TypeParameter && cx.treeOf(d.place).child(g, 0);
                          });
  if (hasClauses && !cx.nonEmptyPack && cx.module != libraryModule && generic.node && !cx[instance].hasError)
    cx.trail->deferred.push_back({cx.owner, cx.place(generic.node), instance});
  if (const auto length = d.builtin == Builtin::Vector ? integerOf(cx, solver.arguments[1]) : std::nullopt;
      length && *length < 0)
    return report(cx, generic.node, badVectorLength, instance);
  return useDeclaration(cx, generic, found, cx[instance].args);
}

void runDeferredChecks(Context& cx, Trail& trail, Findings& findings, CheckedBody* body) {
  while (!trail.deferred.empty()) {
    for (const DeferredCheck& check : std::exchange(trail.deferred, {})) {
      Context inner(cx, check.owner, body);
      inner.findings = &findings;
      inner.treeNumber = check.place.tree;
      const Term& instance = inner[check.instance];
      const auto isBlock = [&](TermId type) {
        return builtinOf(inner, type) == Builtin::Block && inner[inner[type].decl].name == "ParameterBlock";
      };
      if (builtinOf(inner, check.instance) == Builtin::Array && holdsType(inner, instance.args[0], isBlock))
        report(inner, check.place, arrayOfBlocks, instance.args[0]);
      Solver solver{.decl = instance.decl, .arguments = Terms(instance.args), .fixed = instance.args.size()};
      if (!checkClauses(inner, solver))
        reportSolverFailure(inner, check.place.node, solver, true);
    }
  }
}

ExprId checkArrayType(Context& cx, NodeId node, TermId element) {
  if (cx.children(node).size() > 2)
    return report(cx, node, multipleIndices);
  const TermId length = cx.child(node, 1) ? checkConstant(cx, cx.child(node, 1)) : cx.terms.integer(unsizedLength);
  if (const auto count = integerOf(cx, length); count && (*count < 0 || *count > unsizedLength))
    return report(cx, cx.child(node, 1), badLength, *count);
  if (element == voidType(cx))
    return report(cx, node, arrayOfVoid);
  if (isKind(cx, element, DeclKind::Struct) && builtinOf(cx, element) != Builtin::Scalar && cx.module != libraryModule)
    cx.trail->deferred.push_back({cx.owner, cx.place(node), arrayType(cx, element, length)});
  return typeExpr(cx, arrayType(cx, element, length), node);
}

ExprId checkFunctionType(Context& cx, NodeId node) {
  Terms parts{cx.child(node, 0) ? checkType(cx, cx.child(node, 0)) : voidType(cx)};
  int64_t passing = 0;
  for (const NodeId parameter : cx.children(node).drop_front()) {
    const DeclId decl = declareNode(cx, parameter, DeclKind::Parameter, cx.owner);
    passing |= parts.size() <= 20 ? static_cast<int64_t>(cx[decl].passing) << (3 * (parts.size() - 1)) : 0;
    parts.push_back(checkType(cx, cx.child(parameter, syntax::Type)));
  }
  return typeExpr(cx, cx.terms.compound(TermKind::FunctionType, parts, passing), node);
}

TermId checkType(Context& cx, NodeId node) { return toType(cx, checkExpr(cx, node)); }

} // namespace patois::sema
