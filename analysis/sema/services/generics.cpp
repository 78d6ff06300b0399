// Infers generic arguments and checks them against their declaration's clauses.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<DeclId, int64_t> wrongArgumentCount{30441, "'{0}' takes {1} generic arguments"};
constexpr Message<DeclId, DeclId> notInferred{30439, "cannot infer '{1}' of '{0}'; give it between angle brackets"};
constexpr Message<DeclId, DeclId> conflicting{30442, "the arguments of '{0}' disagree about its '{1}'"};
constexpr Message<TermId, TermId> notConforming{38029, "'{0}' does not conform to '{1}'"};
constexpr Message<TermId, TermId> notEqual{30440, "a constraint needs '{0}' to be '{1}'"};
constexpr Message<TermId, TermId> notConvertible{38043, "a constraint needs '{0}' to convert to '{1}'"};
constexpr Message<TermId, TermId> notImplicit{38042, "a constraint needs '{0}' to convert implicitly to '{1}'"};
constexpr Message<DeclId> unmet{30440, "these arguments do not meet the constraints of '{0}'"};
constexpr Message<DeclId> unevenPacks{30075, "these arguments cannot be shared evenly between the packs of '{0}'"};
constexpr Message<> valueForType{30060, "a type is needed here, not a value"};
constexpr Message<> emptyPack{30414, "a constraint needs this pack to have at least one element"};
constexpr Message<TermId, TermId> wrongCount{30433, "a constraint needs the pack '{0}' to have {1} elements"};
constexpr Message<TermId, TermId> unprovenCount{
    30435, "nothing promises that the pack '{0}' has {1} elements; add 'where countof(...) == {1}'"};
constexpr Message<DeclId> tooManyArguments{39999, "'{0}' does not take this many generic arguments"};
constexpr Message<DeclId> typeForValue{30019, "'{0}' takes a value, not a type"};
constexpr Message<TermId> noDifferentialInfo{30316, "a constraint needs '{0}' to be differentiable"};

void bind(Context& cx, Solver& solver, size_t index, TermId actual, bool isArgument) {
  TermId& known = solver.arguments[index];
  if (!known || known == actual) {
    known = actual;
    return;
  }
  if (index < solver.fixed || cx[known].hasError || cx[actual].hasError)
    return;
  const DeclId parameter = cx[solver.decl].generics[index];
  if (cx[parameter].kind == DeclKind::TypeParameter && !isPack(cx, known)) {
    if (const TermId common = commonNumericType(cx, known, actual)) {
      known = common;
      return;
    }
    if (classifyTypes(cx, actual, known))
      return;
    if (isArgument && classifyTypes(cx, known, actual)) {
      known = actual;
      return;
    }
    if (eraseOpened(cx, known) == eraseOpened(cx, actual)) {
      known = eraseOpened(cx, known);
      return;
    }
  }
  solver.failure = Failure::Conflict;
  solver.culprit = parameter;
}

void unifyPacks(Context& cx, Solver& solver, TermId pattern, TermId actual) {
  const Term& p = cx[pattern];
  ArrayRef<TermId> elements = cx[actual].kind == TermKind::Pack ? cx[actual].args : ArrayRef(actual);
  if (p.kind == TermKind::Pack) {
    for (const auto& [index, part] : llvm::enumerate(p.args)) {
      // Packs share evenly what the single elements leave.
      const ArrayRef<TermId> rest = p.args.drop_front(index);
      const auto packs = static_cast<size_t>(llvm::count_if(rest, [&](TermId other) { return isPack(cx, other); }));
      const size_t taken =
          isPack(cx, part) ? (elements.size() - std::min(elements.size(), rest.size() - packs)) / packs : 1;
      if (taken > elements.size())
        return;
      unify(cx, solver, part, isPack(cx, part) ? packOf(cx, elements.take_front(taken)) : elements[0], false);
      elements = elements.drop_front(taken);
    }
    return;
  }
  // Each element is solved alone, with every pack parameter standing for one element of itself.
  const ArrayRef<DeclId> generics = cx[solver.decl].generics;
  for (size_t index = 0; index < solver.arguments.size(); ++index) {
    const TermId pack = selfTerm(cx, generics[index]);
    const TermId each = cx.terms.compound(TermKind::Each, {pack});
    if (!isPack(cx, pack) || !cx.terms.contains(p.args[0], each))
      continue;
    Terms found;
    for (const TermId element : elements) {
      Solver single{.decl = solver.decl, .arguments = Terms(solver.arguments.size())};
      unify(cx, single, substitute(cx, p.args[0], Substitution{.from = each, .to = pack}),
            isPack(cx, element) ? elementOf(cx, element) : element, false);
      const TermId value = single.arguments[index];
      if (!value || cx[value].kind != TermKind::Pack || cx[value].args.size() != 1)
        break;
      found.push_back(isPack(cx, element) ? expansionOf(cx, cx[value].args[0], element) : cx[value].args[0]);
      for (size_t other = 0; other < solver.arguments.size(); ++other)
        if (single.arguments[other] && !cx[generics[other]].has(Trait::Pack))
          bind(cx, solver, other, single.arguments[other], false);
    }
    if (found.size() == elements.size())
      bind(cx, solver, index, packOf(cx, found), false);
  }
}

void inferFromClauses(Context& cx, Solver& solver) {
  const auto unknowns = [&] { return llvm::count(solver.arguments, TermId()); };
  for (ptrdiff_t before = -1; unknowns() != 0 && unknowns() != before;) {
    before = unknowns();
    for (const Clause& clause : llvm::SmallVector<Clause, 4>(clausesOf(cx, solver.decl))) {
      // Only what is still unknown is learnt here: a bound never overrules an argument.
      Solver learner{.decl = solver.decl, .arguments = solver.arguments, .fixed = solver.arguments.size()};
      const TermId subject = substitute(cx, clause.subject, solver.decl, solver.arguments);
      const TermId bound = substitute(cx, clause.bound, solver.decl, solver.arguments);
      if (!cx[subject].hasError && clause.kind <= Clause::Kind::Equals && !isPack(cx, subject))
        unify(cx, learner, clause.bound, subject, clause.kind == Clause::Kind::Conforms);
      else if (!cx[bound].hasError && clause.kind == Clause::Kind::Equals)
        unify(cx, learner, clause.subject, bound, false);
      solver.arguments = learner.arguments;
    }
  }
}

// `sin(1)` works: an inferred number that misses its bound becomes the cheapest one that meets it.
bool promoteToBound(Context& cx, Solver& solver, const Clause& clause) {
  const ArrayRef<DeclId> generics = cx[solver.decl].generics;
  const size_t index = llvm::find(generics, cx[clause.subject].decl) - generics.begin();
  if (clause.kind != Clause::Kind::Conforms || cx[clause.subject].kind != TermKind::Parameter || index < solver.fixed ||
      index >= solver.arguments.size() || !cx[solver.decl].isFunction())
    return false;
  const TermId inferred = solver.arguments[index];
  if (!shapeOf(cx, inferred).scalar)
    return false;
  for (const Scalar scalar : {Scalar::Int32, Scalar::Float}) {
    const TermId promoted = withElement(cx, inferred, scalarType(cx, scalar));
    if (shapeOf(cx, inferred).scalar < Scalar::Half &&
        conforms(cx, promoted, substitute(cx, clause.bound, solver.decl, solver.arguments))) {
      solver.arguments[index] = promoted;
      return true;
    }
  }
  return false;
}

ExprId reportMisfitArguments(Context& cx, NodeId node, const Solver& solver) {
  if (!solver.culprit)
    return report(cx, node, tooManyArguments, solver.decl);
  if (cx[solver.culprit].has(Trait::Pack))
    return report(cx, node, unevenPacks, solver.decl);
  if (cx[solver.culprit].kind == DeclKind::ValueParameter)
    return report(cx, node, typeForValue, solver.culprit);
  return report(cx, node, valueForType);
}

/// A call may rely only on the conformances of modules that the caller imports.
bool isConformanceVisible(Context& cx, const Solver& solver, const Clause& clause) {
  if (clause.kind != Clause::Kind::Conforms || !cx[solver.decl].isFunction() || !cx.body->decl ||
      !isKind(cx, clause.subject, DeclKind::Struct))
    return true;
  const Facet* facet = cx[clause.bound].decl ? findConformance(cx, clause.subject, clause.bound) : nullptr;
  const ModuleId origin = facet && facet->origin ? cx[cx[facet->origin].decl].module : cx.module;
  return cx.reach().sees(origin) || origin == cx[cx[clause.subject].decl].module ||
         origin == cx[cx[clause.bound].decl].module;
}

} // namespace

Solver startSolving(Context& cx, DeclId decl, ArrayRef<TermId> outer, ArrayRef<TermId> given) {
  const Decl& d = cx[decl];
  const size_t count = d.generics.size() - (d.kind == DeclKind::Interface ? 1 : 0);
  Solver solver{.decl = decl, .arguments = Terms(outer.take_front(count))};
  // Given arguments are the declaration's own, even when those around it are still to be inferred.
  if (!given.empty())
    solver.arguments.resize(d.generics.size() - d.ownGenericCount);
  while (!given.empty() && solver.arguments.size() < count) {
    const ArrayRef<DeclId> rest = ArrayRef(d.generics).slice(solver.arguments.size(), count - solver.arguments.size());
    size_t taken = 1;
    if (cx[rest[0]].has(Trait::Pack) && !(isPack(cx, given[0]) && given.size() == rest.size())) {
      const auto packs = static_cast<size_t>(llvm::count_if(rest, [&](DeclId p) { return cx[p].has(Trait::Pack); }));
      const size_t shared = given.size() - std::min(given.size(), rest.size() - packs);
      taken = shared / packs;
      if (shared % packs != 0) {
        solver.failure = Failure::GenericArity;
        solver.culprit = rest[0];
      }
    }
    solver.arguments.push_back(cx[rest[0]].has(Trait::Pack) ? packOf(cx, given.take_front(taken)) : given[0]);
    const bool wantsValue = cx[rest[0]].kind == DeclKind::ValueParameter;
    if (taken > 0 && !cx[given[0]].hasError && !isPack(cx, given[0]) &&
        wantsValue != static_cast<bool>(typeOfConstant(cx, given[0]))) {
      solver.failure = Failure::GenericArity;
      solver.culprit = rest[0];
    }
    given = given.drop_front(taken);
  }
  if (!given.empty())
    solver.failure = Failure::GenericArity;
  solver.fixed = solver.arguments.size();
  solver.arguments.resize(count);
  return solver;
}

void unify(Context& cx, Solver& solver, TermId pattern, TermId actual, bool isArgument) {
  const Term& p = cx[pattern];
  const Term& a = cx[actual];
  if (!p.hasParameters)
    return;
  if (p.kind == TermKind::Parameter) {
    const ArrayRef<DeclId> generics = ArrayRef(cx[solver.decl].generics).take_front(solver.arguments.size());
    if (const auto* position = llvm::find(generics, p.decl); position != generics.end())
      bind(cx, solver, position - generics.begin(), isPack(cx, pattern) ? packOf(cx, {actual}) : actual, isArgument);
  } else if (a.kind == TermKind::Error) {
    for (const TermId argument : p.args)
      unify(cx, solver, argument, actual, false);
  } else if (p.kind == TermKind::FunctionType && a.decl) {
    for (const Facet& facet : facetsOf(cx, actual)) {
      if (const Term& callable = cx[facet.reference]; callable.decl == libraryDecl(cx, "IFunc")) {
        unify(cx, solver, p.args[0], callable.args[0], true);
        unifyPacks(cx, solver, cx.terms.compound(TermKind::Pack, p.args.drop_front()), callable.args[1]);
      }
    }
  } else if (p.kind == TermKind::Pack || p.kind == TermKind::Expand) {
    unifyPacks(cx, solver, pattern, actual);
  } else if (p.kind == TermKind::Operation && a.kind == TermKind::Integer && p.args.size() == 2) {
    const auto op = static_cast<TermOp>(p.value);
    const auto factor = integerOf(cx, p.args[0]);
    if (op == TermOp::Add && integerOf(cx, p.args[1]))
      unify(cx, solver, p.args[0], operation(cx, TermOp::Subtract, {actual, p.args[1]}), false);
    else if (op == TermOp::Multiply && factor && *factor > 0 && a.value % *factor == 0)
      unify(cx, solver, p.args[1], cx.terms.integer(a.value / *factor), false);
  } else if (p.kind == a.kind && p.decl == a.decl && p.args.size() == a.args.size() && p.kind != TermKind::Operation) {
    if (!isAbstract(cx, pattern) || p.kind == TermKind::Each)
      for (const auto& [left, right] : llvm::zip(p.args, a.args))
        unify(cx, solver, left, right, false);
  } else if (isArgument && p.kind == TermKind::Named && !isAbstract(cx, pattern)) {
    const Builtin builtin = builtinOf(cx, pattern);
    const bool takesScalar =
        (builtin == Builtin::Vector || builtin == Builtin::Matrix) && shapeOf(cx, actual).rank == Shape::Rank::Scalar;
    if (takesScalar && builtin == Builtin::Vector)
      solver.singles.push_back(p.args[1]);
    if (takesScalar || (builtin == Builtin::Optional && builtinOf(cx, actual) != Builtin::NoneLiteral))
      return unify(cx, solver, p.args[0], actual, true);
    for (const Facet& facet : facetsOf(cx, actual))
      if (cx[facet.reference].decl == p.decl)
        return unify(cx, solver, pattern, cx.terms.named(p.decl, cx[facet.reference].args.take_front(p.args.size())),
                     false);
    if (builtinOf(cx, actual) == Builtin::Block || (a.decl && cx[a.decl].name == "DescriptorHandle"))
      unify(cx, solver, pattern, a.args[0], true);
  }
}

TermId defaultArgument(Context& cx, DeclId parameter) {
  DeclState& s = cx.state(parameter);
  if (s.constantStep == Progress::NotStarted && !cx[parameter].has(Trait::Synthesized)) {
    s.constantStep = Progress::Running;
    Context inner(cx, parameter);
    if (const NodeId node = inner.child(inner[parameter].place.node, 1))
      s.constant = checkGenericArgument(inner, node);
    s.constantStep = Progress::Done;
  }
  return s.constant;
}

bool finishSolving(Context& cx, Solver& solver) {
  if (solver.failure != Failure::None)
    return false;
  inferFromClauses(cx, solver);
  for (size_t index = 0; index < solver.arguments.size(); ++index) {
    if (solver.arguments[index])
      continue;
    const DeclId parameter = cx[solver.decl].generics[index];
    const TermId fallback = cx[parameter].has(Trait::Pack) ? packOf(cx, {})
                            : llvm::is_contained(solver.singles, selfTerm(cx, parameter))
                                ? cx.terms.integer(1)
                                : defaultArgument(cx, parameter);
    if (!fallback) {
      solver.failure = Failure::Inference;
      solver.culprit = parameter;
      return false;
    }
    solver.arguments[index] = substitute(cx, fallback, solver.decl, solver.arguments);
  }
  return true;
}

bool holds(Context& cx, const Clause& clause) {
  const Term& subject = cx[clause.subject];
  if (subject.hasError || cx[clause.bound].hasError)
    return true;
  const auto isPromised = [&](TermId about) {
    bool found = false;
    forEachClause(cx, about, [&](const Clause& given) {
      found |= given.kind == clause.kind && given.subject == about &&
               (clause.kind == Clause::Kind::NonEmpty || given.bound == clause.bound);
    });
    return found;
  };
  switch (clause.kind) {
  case Clause::Kind::Conforms:
    return conforms(cx, clause.subject, clause.bound) &&
           (clause.isOptional || subject.kind != TermKind::Parameter ||
            !isKind(cx, clause.bound, DeclKind::Interface) || cx[cx.owner].isAggregate() || !cx.body->decl ||
            !isUntested(cx, witnessOf(cx, clause.bound, clause.subject)));
  case Clause::Kind::Equals:
    if (subject.kind == TermKind::Each && cx[subject.args[0]].kind == TermKind::Pack)
      return llvm::all_of(cx[subject.args[0]].args, [&](TermId element) {
        return holds(cx, {clause.kind, false, isPack(cx, element) ? elementOf(cx, element) : element, clause.bound});
      });
    return clause.subject == clause.bound || applyEqualities(cx, clause.subject) == clause.bound ||
           isPromised(clause.subject);
  case Clause::Kind::ConvertsImplicitly:
    return classifyTypes(cx, clause.subject, clause.bound) || isPromised(clause.subject);
  case Clause::Kind::Converts:
    return succeeds(cx, [&] { construct(cx, {}, clause.bound, {make(cx, ExprKind::Zero, clause.subject, {})}); });
  case Clause::Kind::NonEmpty:
    if (subject.kind == TermKind::Pack)
      return llvm::any_of(subject.args, [&](TermId element) { return !isPack(cx, element) || isPromised(element); });
    return isPromised(subject.kind == TermKind::Expand ? subject.args[1] : clause.subject);
  case Clause::Kind::HasDifferential: return subject.hasParameters || differentialOf(cx, clause.subject);
  case Clause::Kind::Count:
    return packQuery(cx, TermOp::CountOf, clause.subject) == clause.bound || isPromised(clause.subject);
  }
  return false;
}

bool checkClauses(Context& cx, Solver& solver) {
  const bool isInterfaceType = cx[solver.decl].kind == DeclKind::Interface;
  for (size_t i = 0; i < clausesOf(cx, solver.decl).size(); ++i) {
    const Clause declared = cx.state(solver.decl).clauses[i];
    const auto mentionsThis = [&](TermId term) { return cx.terms.contains(term, selfType(cx, solver.decl)); };
    if (isInterfaceType && (mentionsThis(declared.subject) || mentionsThis(declared.bound)))
      continue;
    Clause clause = declared;
    clause.subject = substitute(cx, declared.subject, solver.decl, solver.arguments);
    clause.bound = substitute(cx, declared.bound, solver.decl, solver.arguments);
    if ((holds(cx, clause) && isConformanceVisible(cx, solver, clause)) || promoteToBound(cx, solver, declared))
      continue;
    if (clause.isOptional) {
      solver.cost += 150;
      continue;
    }
    solver.failure = Failure::Constraint;
    solver.unmet = clause;
    return false;
  }
  return true;
}

TermId applyExtension(Context& cx, DeclId extension, TermId type) {
  const TermId target = typeOf(cx, extension);
  Solver solver = startSolving(cx, extension, {}, {});
  if (builtinOf(cx, target) == Builtin::Matrix && !cx[cx[target].args[3]].hasParameters)
    type = withElement(cx, type, cx[type].args[0]);
  unify(cx, solver, target, type, false);
  solver.fixed = 0;
  if (!finishSolving(cx, solver) || substitute(cx, target, extension, solver.arguments) != type)
    return {};
  solver.fixed = solver.arguments.size();
  const bool isBroken =
      llvm::any_of(clausesOf(cx, extension), [&](const Clause& clause) { return cx[clause.bound].hasError; });
  return !isBroken && checkClauses(cx, solver) ? cx.terms.named(extension, solver.arguments) : TermId();
}

ExprId reportSolverFailure(Context& cx, NodeId node, const Solver& solver, bool isExplicit) {
  const Clause& clause = solver.unmet;
  const Decl& d = cx[solver.decl];
  if (solver.failure == Failure::GenericArity)
    return reportMisfitArguments(cx, node, solver);
  if (solver.failure == Failure::Inference && isExplicit)
    return report(cx, node, wrongArgumentCount, solver.decl,
                  d.ownGenericCount - (d.kind == DeclKind::Interface ? 1 : 0));
  if (solver.failure != Failure::Constraint)
    return report(cx, node, solver.failure == Failure::Inference ? notInferred : conflicting, solver.decl,
                  solver.culprit);
  ExprId error;
  if (!isExplicit && clause.kind != Clause::Kind::Conforms && solver.fixed < solver.arguments.size() &&
      clause.kind != Clause::Kind::Count && clause.kind != Clause::Kind::Equals)
    return error = report(cx, node, unmet, solver.decl), note(cx, d.place, "its constraints are here"), error;
  switch (clause.kind) {
  case Clause::Kind::Conforms: error = report(cx, node, notConforming, clause.subject, clause.bound); break;
  case Clause::Kind::Equals: error = report(cx, node, notEqual, clause.subject, clause.bound); break;
  case Clause::Kind::Converts: error = report(cx, node, notConvertible, clause.subject, clause.bound); break;
  case Clause::Kind::ConvertsImplicitly: {
    const bool isExplicitOnly = holds(cx, {Clause::Kind::Converts, false, clause.subject, clause.bound});
    error = report(cx, node, isExplicitOnly ? notImplicit : notConvertible, clause.subject, clause.bound);
    break;
  }
  case Clause::Kind::HasDifferential: error = report(cx, node, noDifferentialInfo, clause.subject); break;
  case Clause::Kind::NonEmpty: error = report(cx, node, emptyPack); break;
  case Clause::Kind::Count: {
    const bool isKnown = integerOf(cx, packQuery(cx, TermOp::CountOf, clause.subject)) && integerOf(cx, clause.bound);
    error = report(cx, node, isKnown || !isExplicit ? wrongCount : unprovenCount, clause.subject, clause.bound);
    break;
  }
  }
  note(cx, d.place, "required by '" + reporting::text(cx, solver.decl) + "'");
  return error;
}

} // namespace patois::sema
