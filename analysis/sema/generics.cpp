// Infers generic arguments and checks them against their declaration's clauses.
#include "analysis/sema/checker.h"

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

} // namespace

Solver Checker::startSolving(DeclId decl, ArrayRef<TermId> outer, ArrayRef<TermId> given) {
  const Decl& d = at(decl);
  const size_t count = d.generics.size() - (d.kind == DeclKind::Interface ? 1 : 0);
  Solver solver{.decl = decl, .arguments = Terms(outer.take_front(count))};
  // Given arguments are the declaration's own, even when those around it are still to be inferred.
  if (!given.empty())
    solver.arguments.resize(d.generics.size() - d.ownGenericCount);
  while (!given.empty() && solver.arguments.size() < count) {
    const ArrayRef<DeclId> rest = ArrayRef(d.generics).slice(solver.arguments.size(), count - solver.arguments.size());
    size_t taken = 1;
    if (at(rest[0]).has(Trait::Pack) && !(isPack(given[0]) && given.size() == rest.size())) {
      const auto packs = static_cast<size_t>(llvm::count_if(rest, [&](DeclId p) { return at(p).has(Trait::Pack); }));
      const size_t shared = given.size() - std::min(given.size(), rest.size() - packs);
      taken = shared / packs;
      if (shared % packs != 0) {
        solver.failure = Failure::GenericArity;
        solver.culprit = rest[0];
      }
    }
    solver.arguments.push_back(at(rest[0]).has(Trait::Pack) ? packOf(given.take_front(taken)) : given[0]);
    const bool wantsValue = at(rest[0]).kind == DeclKind::ValueParameter;
    if (taken > 0 && !at(given[0]).hasError && !isPack(given[0]) &&
        wantsValue != static_cast<bool>(typeOfConstant(given[0]))) {
      solver.failure = Failure::GenericArity;
      solver.culprit = wantsValue ? DeclId() : rest[0];
    }
    given = given.drop_front(taken);
  }
  if (!given.empty())
    solver.failure = Failure::GenericArity;
  solver.fixed = solver.arguments.size();
  solver.arguments.resize(count);
  return solver;
}

void Checker::bind(Solver& solver, size_t index, TermId actual, bool isArgument) {
  TermId& known = solver.arguments[index];
  if (!known || known == actual) {
    known = actual;
    return;
  }
  if (index < solver.fixed || at(known).hasError || at(actual).hasError)
    return;
  const DeclId parameter = at(solver.decl).generics[index];
  if (at(parameter).kind == DeclKind::TypeParameter && !isPack(known)) {
    if (const TermId common = commonNumericType(known, actual)) {
      known = common;
      return;
    }
    if (classifyTypes(actual, known))
      return;
    if (isArgument && classifyTypes(known, actual)) {
      known = actual;
      return;
    }
    if (eraseOpened(known) == eraseOpened(actual)) {
      known = eraseOpened(known);
      return;
    }
  }
  solver.failure = Failure::Conflict;
  solver.culprit = parameter;
}

/// `isArgument`: a value of the actual type is converted to the pattern, so the two need not be the same.
void Checker::unify(Solver& solver, TermId pattern, TermId actual, bool isArgument) {
  const Term& p = at(pattern);
  const Term& a = at(actual);
  if (!p.hasParameters)
    return;
  if (p.kind == TermKind::Parameter) {
    const ArrayRef<DeclId> generics = ArrayRef(at(solver.decl).generics).take_front(solver.arguments.size());
    if (const auto* position = llvm::find(generics, p.decl); position != generics.end())
      bind(solver, position - generics.begin(), isPack(pattern) ? packOf({actual}) : actual, isArgument);
  } else if (a.kind == TermKind::Error) {
    for (const TermId argument : p.args)
      unify(solver, argument, actual, false);
  } else if (p.kind == TermKind::FunctionType && a.decl) {
    for (const Facet& facet : facetsOf(actual)) {
      if (const Term& callable = at(facet.reference); callable.decl == libraryDecl("IFunc")) {
        unify(solver, p.args[0], callable.args[0], true);
        unifyPacks(solver, terms.compound(TermKind::Pack, p.args.drop_front()), callable.args[1]);
      }
    }
  } else if (p.kind == TermKind::Pack || p.kind == TermKind::Expand) {
    unifyPacks(solver, pattern, actual);
  } else if (p.kind == TermKind::Operation && a.kind == TermKind::Integer && p.args.size() == 2) {
    const auto op = static_cast<TermOp>(p.value);
    const auto factor = integerOf(p.args[0]);
    if (op == TermOp::Add && integerOf(p.args[1]))
      unify(solver, p.args[0], operation(TermOp::Subtract, {actual, p.args[1]}), false);
    else if (op == TermOp::Multiply && factor && *factor > 0 && a.value % *factor == 0)
      unify(solver, p.args[1], terms.integer(a.value / *factor), false);
  } else if (p.kind == a.kind && p.decl == a.decl && p.args.size() == a.args.size() && p.kind != TermKind::Operation) {
    if (!isAbstract(pattern) || p.kind == TermKind::Each)
      for (const auto& [left, right] : llvm::zip(p.args, a.args))
        unify(solver, left, right, false);
  } else if (isArgument && p.kind == TermKind::Named && !isAbstract(pattern)) {
    const Builtin builtin = builtinOf(pattern);
    const bool takesScalar =
        (builtin == Builtin::Vector || builtin == Builtin::Matrix) && shapeOf(actual).rank == Shape::Rank::Scalar;
    if (takesScalar && builtin == Builtin::Vector)
      solver.singles.push_back(p.args[1]);
    if (takesScalar || (builtin == Builtin::Optional && builtinOf(actual) != Builtin::NoneLiteral))
      return unify(solver, p.args[0], actual, true);
    for (const Facet& facet : facetsOf(actual))
      if (at(facet.reference).decl == p.decl)
        return unify(solver, pattern, terms.named(p.decl, at(facet.reference).args.take_front(p.args.size())), false);
    if (builtinOf(actual) == Builtin::Block || (a.decl && at(a.decl).name == "DescriptorHandle"))
      unify(solver, pattern, a.args[0], true);
  }
}

void Checker::unifyPacks(Solver& solver, TermId pattern, TermId actual) {
  const Term& p = at(pattern);
  ArrayRef<TermId> elements = at(actual).kind == TermKind::Pack ? at(actual).args : ArrayRef(actual);
  if (p.kind == TermKind::Pack) {
    for (const auto& [index, part] : llvm::enumerate(p.args)) {
      // Packs share evenly what the single elements leave.
      const ArrayRef<TermId> rest = p.args.drop_front(index);
      const auto packs = static_cast<size_t>(llvm::count_if(rest, [&](TermId other) { return isPack(other); }));
      const size_t taken =
          isPack(part) ? (elements.size() - std::min(elements.size(), rest.size() - packs)) / packs : 1;
      if (taken > elements.size())
        return;
      unify(solver, part, isPack(part) ? packOf(elements.take_front(taken)) : elements[0], false);
      elements = elements.drop_front(taken);
    }
    return;
  }
  // Each element is solved alone, with every pack parameter standing for one element of itself.
  const ArrayRef<DeclId> generics = at(solver.decl).generics;
  for (size_t index = 0; index < solver.arguments.size(); ++index) {
    const TermId pack = selfTerm(generics[index]);
    const TermId each = terms.compound(TermKind::Each, {pack});
    if (!isPack(pack) || !terms.contains(p.args[0], each))
      continue;
    Terms found;
    for (const TermId element : elements) {
      Solver single{.decl = solver.decl, .arguments = Terms(solver.arguments.size())};
      unify(single, substitute(p.args[0], Substitution{.from = each, .to = pack}),
            isPack(element) ? elementOf(element) : element, false);
      const TermId value = single.arguments[index];
      if (!value || at(value).kind != TermKind::Pack || at(value).args.size() != 1)
        break;
      found.push_back(isPack(element) ? expansionOf(at(value).args[0], element) : at(value).args[0]);
      for (size_t other = 0; other < solver.arguments.size(); ++other)
        if (single.arguments[other] && !at(generics[other]).has(Trait::Pack))
          bind(solver, other, single.arguments[other], false);
    }
    if (found.size() == elements.size())
      bind(solver, index, packOf(found), false);
  }
}

void Checker::inferFromClauses(Solver& solver) {
  const auto unknowns = [&] { return llvm::count(solver.arguments, TermId()); };
  for (ptrdiff_t before = -1; unknowns() != 0 && unknowns() != before;) {
    before = unknowns();
    for (const Clause& clause : llvm::SmallVector<Clause, 4>(clausesOf(solver.decl))) {
      // Only what is still unknown is learnt here: a bound never overrules an argument.
      Solver learner{.decl = solver.decl, .arguments = solver.arguments, .fixed = solver.arguments.size()};
      const TermId subject = substitute(clause.subject, solver.decl, solver.arguments);
      const TermId bound = substitute(clause.bound, solver.decl, solver.arguments);
      if (!at(subject).hasError && clause.kind <= Clause::Kind::Equals && !isPack(subject))
        unify(learner, clause.bound, subject, clause.kind == Clause::Kind::Conforms);
      else if (!at(bound).hasError && clause.kind == Clause::Kind::Equals)
        unify(learner, clause.subject, bound, false);
      solver.arguments = learner.arguments;
    }
  }
}

TermId Checker::defaultArgument(DeclId parameter) {
  DeclState& s = state(parameter);
  if (s.constantStep == Progress::NotStarted && !at(parameter).has(Trait::Synthesized)) {
    s.constantStep = Progress::Running;
    const Enter enter(*this, parameter);
    if (const NodeId node = child(at(parameter).place.node, 1))
      s.constant = checkGenericArgument(node);
    s.constantStep = Progress::Done;
  }
  return s.constant;
}

bool Checker::finishSolving(Solver& solver) {
  if (solver.failure != Failure::None)
    return false;
  inferFromClauses(solver);
  for (size_t index = 0; index < solver.arguments.size(); ++index) {
    if (solver.arguments[index])
      continue;
    const DeclId parameter = at(solver.decl).generics[index];
    const TermId fallback = at(parameter).has(Trait::Pack)                            ? packOf({})
                            : llvm::is_contained(solver.singles, selfTerm(parameter)) ? terms.integer(1)
                                                                                      : defaultArgument(parameter);
    if (!fallback) {
      solver.failure = Failure::Inference;
      solver.culprit = parameter;
      return false;
    }
    solver.arguments[index] = substitute(fallback, solver.decl, solver.arguments);
  }
  return true;
}

bool Checker::holds(const Clause& clause) {
  const Term& subject = at(clause.subject);
  if (subject.hasError || at(clause.bound).hasError)
    return true;
  const auto isPromised = [&](TermId about) {
    bool found = false;
    forEachClause(about, [&](const Clause& given) {
      found |= given.kind == clause.kind && given.subject == about &&
               (clause.kind == Clause::Kind::NonEmpty || given.bound == clause.bound);
    });
    return found;
  };
  switch (clause.kind) {
  case Clause::Kind::Conforms:
    return conforms(clause.subject, clause.bound) &&
           (clause.isOptional || subject.kind != TermKind::Parameter || !isKind(clause.bound, DeclKind::Interface) ||
            at(cx->owner).isAggregate() || !cx->body->decl || !isUntested(witnessOf(clause.bound, clause.subject)));
  case Clause::Kind::Equals:
    if (subject.kind == TermKind::Each && at(subject.args[0]).kind == TermKind::Pack)
      return llvm::all_of(at(subject.args[0]).args, [&](TermId element) {
        return holds({clause.kind, false, isPack(element) ? elementOf(element) : element, clause.bound});
      });
    return clause.subject == clause.bound || applyEqualities(clause.subject) == clause.bound ||
           isPromised(clause.subject);
  case Clause::Kind::ConvertsImplicitly:
    return classifyTypes(clause.subject, clause.bound) || isPromised(clause.subject);
  case Clause::Kind::Converts:
    return succeeds([&] { construct({}, clause.bound, {make(ExprKind::Zero, clause.subject, {})}); });
  case Clause::Kind::NonEmpty:
    if (subject.kind == TermKind::Pack)
      return llvm::any_of(subject.args, [&](TermId element) { return !isPack(element) || isPromised(element); });
    return isPromised(subject.kind == TermKind::Expand ? subject.args[1] : clause.subject);
  case Clause::Kind::HasDifferential: return subject.hasParameters || differentialOf(clause.subject);
  case Clause::Kind::Count:
    return packQuery(TermOp::CountOf, clause.subject) == clause.bound || isPromised(clause.subject);
  }
  return false;
}

// `sin(1)` works: an inferred number that misses its bound becomes the cheapest one that meets it.
bool Checker::promoteToBound(Solver& solver, const Clause& clause) {
  const ArrayRef<DeclId> generics = at(solver.decl).generics;
  const size_t index = llvm::find(generics, at(clause.subject).decl) - generics.begin();
  if (clause.kind != Clause::Kind::Conforms || at(clause.subject).kind != TermKind::Parameter || index < solver.fixed ||
      index >= solver.arguments.size() || !at(solver.decl).isFunction())
    return false;
  const TermId inferred = solver.arguments[index];
  if (!shapeOf(inferred).scalar)
    return false;
  for (const Scalar scalar : {Scalar::Int32, Scalar::Float}) {
    const TermId promoted = withElement(inferred, scalarType(scalar));
    if (shapeOf(inferred).scalar < Scalar::Half &&
        conforms(promoted, substitute(clause.bound, solver.decl, solver.arguments))) {
      solver.arguments[index] = promoted;
      return true;
    }
  }
  return false;
}

/// A call may rely only on the conformances of modules that the caller imports.
bool Checker::isConformanceVisible(const Solver& solver, const Clause& clause) {
  if (clause.kind != Clause::Kind::Conforms || !at(solver.decl).isFunction() || !cx->body->decl ||
      !isKind(clause.subject, DeclKind::Struct))
    return true;
  const Facet* facet = at(clause.bound).decl ? findConformance(clause.subject, clause.bound) : nullptr;
  const ModuleId origin = facet && facet->origin ? at(at(facet->origin).decl).module : cx->module;
  return modules[cx->module].visible.test(origin.index) || origin == at(at(clause.subject).decl).module ||
         origin == at(at(clause.bound).decl).module;
}

bool Checker::checkClauses(Solver& solver) {
  const bool isInterfaceType = at(solver.decl).kind == DeclKind::Interface;
  for (size_t i = 0; i < clausesOf(solver.decl).size(); ++i) {
    const Clause declared = state(solver.decl).clauses[i];
    const auto mentionsThis = [&](TermId term) { return terms.contains(term, selfType(solver.decl)); };
    if (isInterfaceType && (mentionsThis(declared.subject) || mentionsThis(declared.bound)))
      continue;
    Clause clause = declared;
    clause.subject = substitute(declared.subject, solver.decl, solver.arguments);
    clause.bound = substitute(declared.bound, solver.decl, solver.arguments);
    if ((holds(clause) && isConformanceVisible(solver, clause)) || promoteToBound(solver, declared))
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

/// The extension with the arguments under which it extends the type, or none.
TermId Checker::applyExtension(DeclId extension, TermId type) {
  const TermId target = typeOf(extension);
  Solver solver = startSolving(extension, {}, {});
  if (builtinOf(target) == Builtin::Matrix && !at(at(target).args[3]).hasParameters)
    type = withElement(type, at(type).args[0]);
  unify(solver, target, type, false);
  solver.fixed = 0;
  if (!finishSolving(solver) || substitute(target, extension, solver.arguments) != type)
    return {};
  solver.fixed = solver.arguments.size();
  const bool isBroken =
      llvm::any_of(clausesOf(extension), [&](const Clause& clause) { return at(clause.bound).hasError; });
  return !isBroken && checkClauses(solver) ? terms.named(extension, solver.arguments) : TermId();
}

ExprId Checker::reportSolverFailure(NodeId node, const Solver& solver, bool isExplicit) {
  const Clause& clause = solver.unmet;
  const Decl& d = at(solver.decl);
  if (solver.failure == Failure::GenericArity && solver.culprit)
    return at(solver.culprit).has(Trait::Pack) ? report(node, unevenPacks, solver.decl) : report(node, valueForType);
  if (solver.failure == Failure::GenericArity || (solver.failure == Failure::Inference && isExplicit))
    return report(node, wrongArgumentCount, solver.decl, d.ownGenericCount - (d.kind == DeclKind::Interface ? 1 : 0));
  if (solver.failure != Failure::Constraint)
    return report(node, solver.failure == Failure::Inference ? notInferred : conflicting, solver.decl, solver.culprit);
  ExprId error;
  if (!isExplicit && clause.kind != Clause::Kind::Conforms && solver.fixed < solver.arguments.size() &&
      clause.kind != Clause::Kind::Count && clause.kind != Clause::Kind::Equals)
    return error = report(node, unmet, solver.decl), note(d.place, "its constraints are here"), error;
  switch (clause.kind) {
  case Clause::Kind::Conforms: error = report(node, notConforming, clause.subject, clause.bound); break;
  case Clause::Kind::Equals: error = report(node, notEqual, clause.subject, clause.bound); break;
  case Clause::Kind::Converts: error = report(node, notConvertible, clause.subject, clause.bound); break;
  case Clause::Kind::ConvertsImplicitly: {
    const bool isExplicitOnly = holds({Clause::Kind::Converts, false, clause.subject, clause.bound});
    error = report(node, isExplicitOnly ? notImplicit : notConvertible, clause.subject, clause.bound);
    break;
  }
  case Clause::Kind::HasDifferential: error = report(node, unmet, solver.decl); break;
  case Clause::Kind::NonEmpty: error = report(node, emptyPack); break;
  case Clause::Kind::Count: error = report(node, wrongCount, clause.subject, clause.bound); break;
  }
  note(d.place, "required by '" + text(solver.decl) + "'");
  return error;
}

} // namespace patois::sema
