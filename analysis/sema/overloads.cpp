// Overload resolution: tries each candidate without side effects, ranks them, and says why none or several fit.
#include "analysis/sema/checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<Name, StringRef> noOverload{39999, "no overload of '{0}' takes ({1})"};
constexpr Message<Name, StringRef> ambiguousCall{39999, "this call of '{0}' with ({1}) fits several overloads equally"};
constexpr Message<Name, StringRef> cannotCall{39999, "cannot call '{0}': {1}"};
constexpr Message<Name> notFunction{33070, "'{0}' is not a function"};

constexpr uint32_t unboundedGenericCost = 20;
constexpr uint32_t writeBackCost = 800;

bool isWritten(Passing passing) {
  return passing == Passing::Out || passing == Passing::InOut || passing == Passing::Ref;
}

} // namespace

bool Checker::inferArguments(Candidate& candidate, const Overloads& callee, ArrayRef<ExprId> arguments) {
  const DeclId decl = candidate.found.decl;
  // The library writes a family once, over shapes, so `sin<float>(v)` and `dot<float, 3>(a, b)` name only the element.
  const bool namesElement = at(decl).module == libraryModule && !callee.genericArguments.empty() &&
                            !arguments.empty() && shapeOf(typeOf(arguments[0])).element == callee.genericArguments[0] &&
                            !clausesOf(decl).empty() && at(clausesOf(decl)[0].bound).decl &&
                            at(at(clausesOf(decl)[0].bound).decl).name.text().ends_with("Shape");
  Solver& solver = candidate.solver =
      startSolving(decl, candidate.found.outer, namesElement ? ArrayRef<TermId>() : callee.genericArguments);
  if (solver.fixed == solver.arguments.size() && callee.genericArguments.empty() && state(decl).environment != decl)
    return true;

  Signature derivative;
  if (!callee.derivatives.empty()) {
    TermId generic = selfTerm(decl);
    for (const TermKind mode : callee.derivatives)
      generic = terms.compound(mode, {generic});
    const Enter enter(*this, decl);
    derivative = signatureOf(generic);
  }
  const ArrayRef<SignatureParameter> parameters =
      callee.derivatives.empty() ? declaredSignature(decl).explicitParameters()
                                 : ArrayRef(derivative.parameters).drop_front(candidate.bindsThis ? 1 : 0);
  const auto packs = static_cast<size_t>(llvm::count_if(parameters, [&](auto& p) { return isPack(p.type); }));
  const size_t perPack =
      packs == 0 ? 0 : (arguments.size() - std::min(arguments.size(), parameters.size() - packs)) / packs;
  const auto typeFor = [&](TermId pattern, ExprId argument) {
    const bool wrapsFunction =
        at(argument).kind == ExprKind::FunctionValue && at(pattern).kind != TermKind::FunctionType;
    return wrapsFunction ? functionObjectOf(at(argument).term) : typeOf(argument);
  };
  // Literals come last, so that they adapt to the other arguments.
  llvm::SmallVector<std::pair<TermId, ExprId>, 4> literals;
  ArrayRef<ExprId> rest = arguments;
  for (const SignatureParameter& parameter : parameters) {
    if (isPack(parameter.type)) {
      Terms types;
      for (const ExprId argument : rest.take_front(perPack))
        types.push_back(typeFor(parameter.type, argument));
      unify(solver, parameter.type, packOf(types), false);
      rest = rest.drop_front(types.size());
    } else if (!rest.empty()) {
      if (at(rest[0]).kind == ExprKind::Integer || builtinOf(typeOf(rest[0])) == Builtin::NoneLiteral)
        literals.emplace_back(parameter.type, rest[0]);
      else if (at(rest[0]).kind != ExprKind::InitList)
        unify(solver, parameter.type, typeFor(parameter.type, rest[0]), true);
      rest = rest.drop_front();
    }
  }
  for (const auto& [pattern, literal] : literals) {
    const TermId known = substitute(pattern, decl, solver.arguments);
    const Conversion conversion = classify(literal, known);
    if (builtinOf(typeOf(literal)) == Builtin::NoneLiteral && !conversion && at(pattern).kind == TermKind::Parameter)
      unify(solver, pattern, libraryType("Optional", {known}), true);
    else if (at(known).hasError || !conversion || conversion.cost >= cost::lossy ||
             shapeOf(known).category == Shape::Category::Bool)
      unify(solver, pattern, typeOf(literal), true);
  }
  if (solver.failure == Failure::None && callee.derivatives.empty())
    openGenericArguments(solver, arguments);
  if (!finishSolving(solver) || !checkClauses(solver))
    return false;
  for (const DeclId generic : at(decl).ownGenerics()) {
    const auto isAbout = [&](const Clause& clause) { return clause.subject == selfTerm(generic); };
    if (at(generic).kind == DeclKind::TypeParameter && !callee.hasGenericArguments &&
        llvm::none_of(clausesOf(decl), isAbout))
      solver.cost += unboundedGenericCost;
  }
  return true;
}

// An interface value passed as a bounded `T` is opened, when nothing else has to have the same type.
void Checker::openGenericArguments(Solver& solver, ArrayRef<ExprId> arguments) {
  if (at(solver.decl).module == libraryModule)
    return;
  const Signature& signature = declaredSignature(solver.decl);
  for (size_t index = solver.fixed; index < solver.arguments.size(); ++index) {
    if (!solver.arguments[index] || !isInterface(solver.arguments[index]))
      continue;
    const TermId parameter = selfTerm(at(solver.decl).generics[index]);
    const auto nests = [&](TermId type) { return !isAbstract(type) && terms.contains(type, parameter); };
    const auto parameters = signature.explicitParameters();
    const auto isBare = [&](const SignatureParameter& p) { return p.type == parameter; };
    const size_t position = llvm::find_if(parameters, isBare) - parameters.begin();
    const bool isBounded =
        llvm::any_of(clausesOf(solver.decl), [&](const Clause& c) { return c.subject == parameter; });
    if (isBounded && position < arguments.size() && llvm::count_if(parameters, isBare) == 1 &&
        !nests(signature.result) && llvm::none_of(parameters, [&](auto& p) { return nests(p.type); }))
      solver.arguments[index] = typeOf(openValue(arguments[position]));
  }
}

void Checker::matchArguments(Candidate& candidate, ArrayRef<ExprId> arguments) {
  const auto match = [&](TermId type, Passing passing) {
    if (arguments.empty()) {
      candidate.failure = Failure::Arity;
      return;
    }
    const ExprId argument = arguments.front();
    arguments = arguments.drop_front();
    const bool opens = at(type).hasOpened && eraseOpened(type) == typeOf(argument);
    const Conversion conversion = opens ? Conversion{Conversion::Kind::Identity, 0} : classify(argument, type);
    if (conversion) {
      candidate.cost +=
          conversion.cost + (isWritten(passing) && conversion.kind == Conversion::Kind::Numeric ? writeBackCost : 0);
    } else if (candidate.failure == Failure::None) {
      candidate.failure = Failure::Type;
      candidate.mismatch = argument;
      candidate.expected = type;
    }
  };
  candidate.failure = Failure::None;
  for (const SignatureParameter& parameter :
       candidate.signature.explicitParameters().drop_front(candidate.bindsThis ? 1 : 0)) {
    if (at(parameter.type).kind == TermKind::Pack) {
      for (const TermId element : at(parameter.type).args)
        match(element, parameter.passing);
    } else if (!arguments.empty() || !parameter.hasDefault) {
      match(parameter.type, parameter.passing);
    }
  }
  if (!arguments.empty())
    candidate.failure = Failure::Arity;
}

Candidate Checker::tryCandidate(const Overloads& callee, const Found& found, ArrayRef<ExprId> arguments) {
  Candidate candidate{.found = found};
  const Decl& d = at(found.decl);
  if (!d.isFunction() && d.kind != DeclKind::Subscript && d.kind != DeclKind::Attribute)
    return candidate;
  const Signature& declared = declaredSignature(found.decl);
  const auto parameters = declared.explicitParameters();
  if (callee.derivatives.empty() && llvm::none_of(parameters, [&](auto& p) { return isPack(p.type); }) &&
      (arguments.size() > parameters.size() ||
       (arguments.size() < parameters.size() && !parameters[arguments.size()].hasDefault))) {
    candidate.failure = Failure::Arity;
    return candidate;
  }
  const bool hasObject = (callee.base && at(callee.base).kind != ExprKind::Type) || found.throughThis;
  for (const bool bindsThis : {true, false}) {
    candidate.bindsThis = bindsThis && declared.hasThis && hasObject && !callee.derivatives.empty();
    if (bindsThis && !candidate.bindsThis)
      continue;
    if (!inferArguments(candidate, callee, arguments)) {
      candidate.failure = candidate.solver.failure;
      continue;
    }
    candidate.primal = candidate.callee = terms.named(found.decl, candidate.solver.arguments);
    for (const TermKind mode : callee.derivatives)
      candidate.callee = terms.compound(mode, {candidate.callee});
    candidate.signature = signatureOf(candidate.callee);
    candidate.cost = candidate.solver.cost;
    matchArguments(candidate, arguments);
    if (candidate.failure != Failure::Arity)
      break;
  }
  return candidate;
}

/// Negative when `a` hides `b`: a type's own member hides an interface's, and a derived one's hides a base's.
int Checker::compareMembers(const Found& a, const Found& b) {
  const DeclId left = at(a.decl).parent;
  const DeclId right = at(b.decl).parent;
  if (left == right || !at(left).isAggregate() || !at(right).isAggregate())
    return 0;
  const bool leftIsInterface = at(left).kind == DeclKind::Interface;
  const bool rightIsInterface = at(right).kind == DeclKind::Interface;
  if (leftIsInterface != rightIsInterface)
    return leftIsInterface ? 1 : -1;
  const auto derives = [&](DeclId from, DeclId base) {
    const DeclId head = leftIsInterface ? base : at(selfType(base)).decl;
    const Enter enter(*this, from);
    return at(selfType(from)).decl != head &&
           llvm::any_of(facetsOf(selfType(from)), [&](const Facet& f) { return at(f.reference).decl == head; });
  };
  if (const int order = static_cast<int>(derives(right, left)) - static_cast<int>(derives(left, right)))
    return order;
  const auto rank = [&](DeclId container) {
    return at(container).kind != DeclKind::Extension ? 0 : at(typeOf(container)).kind == TermKind::Parameter ? 2 : 1;
  };
  return rank(left) - rank(right);
}

/// Whether `b` takes whatever `a` does.
bool Checker::isMoreSpecific(const Candidate& a, const Candidate& b) {
  const Enter enter(*this, a.found.decl);
  Exprs arguments;
  for (const SignatureParameter& parameter : declaredSignature(a.found.decl).explicitParameters())
    arguments.push_back(make(ExprKind::Zero, parameter.type, {}));
  const bool inExtension = at(at(b.found.decl).parent).kind == DeclKind::Extension;
  if (inExtension && at(a.found.decl).parent != at(b.found.decl).parent && at(at(a.found.decl).parent).isAggregate() &&
      !applyExtension(at(b.found.decl).parent, selfType(at(a.found.decl).parent)))
    return false;
  Found other = b.found;
  if (at(a.found.decl).parent == at(b.found.decl).parent)
    other.outer = at(selfTerm(at(a.found.decl).parent)).args;
  else if (inExtension)
    return true;
  return tryCandidate({}, other, arguments).failure == Failure::None;
}

int Checker::compareCandidates(const Candidate& a, const Candidate& b) {
  const auto order = [](auto left, auto right) { return left < right ? -1 : right < left ? 1 : 0; };
  if (a.failure != Failure::None || b.failure != Failure::None)
    return order(b.failure, a.failure);
  if (a.cost != b.cost)
    return order(a.cost, b.cost);
  if (const int madeUp = order(at(a.found.decl).has(Trait::Memberwise), at(b.found.decl).has(Trait::Memberwise)))
    return madeUp;
  if (const int hiding = compareMembers(a.found, b.found))
    return hiding;
  const Decl& left = at(a.found.decl);
  const Decl& right = at(b.found.decl);
  const auto rankOf = [&](DeclId decl) {
    const Place attribute = attributeOf(decl, Attr::OverloadRank);
    const Enter enter(*this, decl);
    return attribute && child(attribute.node, 1) ? integerOf(checkConstant(child(attribute.node, 1))).value_or(0) : 0;
  };
  const auto hasBody = [](const Decl& d) { return std::pair(d.has(Trait::Export), d.has(Trait::Defined)); };
  int result = order(left.ownGenericCount != 0, right.ownGenericCount != 0);
  if (result == 0 && left.parameters.empty())
    result = order(left.ownGenericCount, right.ownGenericCount);
  if (result == 0)
    result = order(left.parameters.size(), right.parameters.size());
  if (result == 0 && (left.module == libraryModule) != (right.module == libraryModule))
    result = left.module == libraryModule ? 1 : -1;
  if (result == 0)
    result = order(rankOf(b.found.decl), rankOf(a.found.decl));
  if (result == 0 && !left.generics.empty() && !right.generics.empty() && !isRequirement(a.found.decl))
    result = order(isMoreSpecific(b, a), isMoreSpecific(a, b));
  if (result == 0 && isRequirement(a.found.decl))
    result = order(declaredDifferentiability(b.found.decl), declaredDifferentiability(a.found.decl));
  if (result == 0 && !left.has(Trait::Extern) && !right.has(Trait::Extern))
    result = order(a.found.distance, b.found.distance);
  if (result == 0)
    result = order(hasBody(right), hasBody(left));
  // Repeated prototypes and overloads of the library are the same function wherever they tie.
  const bool areAlike =
      left.module == libraryModule || (!left.has(Trait::Defined) && sameSignature(a.signature, b.signature));
  return result == 0 && areAlike ? order(a.found.decl, b.found.decl) : result;
}

/// The candidates that nothing beats. They all failed, in the same way, or all apply.
llvm::SmallVector<Candidate, 1> Checker::bestCandidates(const Overloads& callee, ArrayRef<ExprId> arguments) {
  llvm::SmallVector<Candidate, 1> best;
  for (const Found& found : callee.items) {
    Candidate candidate = tryCandidate(callee, found, arguments);
    bool isBeaten = false;
    llvm::erase_if(best, [&](const Candidate& other) {
      const int order = compareCandidates(candidate, other);
      isBeaten |= order > 0;
      return order < 0;
    });
    if (!isBeaten || best.empty())
      best.push_back(std::move(candidate));
  }
  return best;
}

std::string Checker::describeFailure(const Candidate& candidate, size_t argumentCount) {
  const Solver& solver = candidate.solver;
  switch (candidate.failure) {
  case Failure::NotCallable: return "it is not a function";
  case Failure::Arity:
    return "it does not take " + std::to_string(argumentCount) + (argumentCount == 1 ? " argument" : " arguments");
  case Failure::GenericArity: return "the generic arguments do not fit its parameters";
  case Failure::Inference: return "'" + text(solver.culprit) + "' cannot be inferred";
  case Failure::Conflict: return "the arguments disagree about '" + text(solver.culprit) + "'";
  case Failure::Constraint:
    return "'" + print(solver.unmet.subject) + "' does not meet the constraint '" + print(solver.unmet.bound) + "'";
  case Failure::Type:
    return (at(candidate.mismatch).kind == ExprKind::InitList ? "the list"
                                                              : "'" + print(typeOf(candidate.mismatch)) + "'") +
           " does not convert to '" + print(candidate.expected) + "'";
  case Failure::None: break;
  }
  return "it fits";
}

ExprId Checker::reportCallFailure(NodeId node, const Overloads& callee, ArrayRef<Candidate> best,
                                  ArrayRef<ExprId> arguments) {
  std::string types;
  for (const ExprId argument : arguments) {
    const bool isList = at(argument).kind == ExprKind::InitList;
    if (at(typeOf(argument)).hasError)
      return absorb();
    types += (types.empty() ? "" : ", ") + (isList ? "{...}" : print(typeOf(argument)));
  }
  const Candidate& first = best[0];
  const Decl& d = at(first.found.decl);
  const Name name = d.kind == DeclKind::Constructor && at(d.parent).name ? at(d.parent).name : callee.name;
  const auto describe = [&](const Candidate& candidate) {
    return "'" + printDeclaration(candidate.callee ? candidate.callee : selfTerm(candidate.found.decl)) + "'";
  };
  if (first.failure == Failure::NotCallable)
    return report(node, notFunction, name);
  if (best.size() == 1) {
    const bool isSolverFailure = first.failure > Failure::Arity && first.failure < Failure::Type;
    const bool lacksBounded =
        first.failure == Failure::Inference && llvm::any_of(clausesOf(first.found.decl), [&](const Clause& c) {
          return c.subject == selfTerm(first.solver.culprit);
        });
    if (isSolverFailure && !lacksBounded && d.module != libraryModule &&
        (callee.items.size() == 1 || callee.hasGenericArguments))
      return reportSolverFailure(node, first.solver, false);
    const ExprId error = first.failure == Failure::Type
                             ? convert(first.mismatch, first.expected)
                             : report(node, cannotCall, name, describeFailure(first, arguments.size()));
    note(d.place, "in the call of " + describe(first));
    return error;
  }
  const bool isAmbiguous = first.failure == Failure::None;
  for (const Candidate& candidate : best)
    if (llvm::any_of(candidate.signature.parameters, [&](auto& p) { return at(p.type).hasError; }))
      return absorb();
  const ExprId error = report(node, isAmbiguous ? ambiguousCall : noOverload, name, types);
  constexpr size_t maxNotes = 8;
  for (const Candidate& candidate : best.take_front(maxNotes))
    note(at(candidate.found.decl).place, describe(candidate) + ": " + describeFailure(candidate, arguments.size()));
  return error;
}

} // namespace patois::sema
