// Overload resolution: tries each candidate without side effects, ranks them, and says why none or several fit.
#include "analysis/sema/services/overloads.h"

#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<Name, StringRef> noOverload{39999, "no overload of '{0}' takes ({1})"};
constexpr Message<Name, StringRef> ambiguousCall{39999, "this call of '{0}' with ({1}) fits several overloads equally"};
constexpr Message<Name, StringRef> cannotCall{39999, "cannot call '{0}': {1}"};
constexpr Message<Name> notFunction{33070, "'{0}' is not a function"};
constexpr Message<Name, StringRef> cannotInfer{30438, "cannot call the generic '{0}': {1}"};

constexpr uint32_t unboundedGenericCost = 20;
constexpr uint32_t writeBackCost = 800;

bool isWritten(Passing passing) {
  return passing == Passing::Out || passing == Passing::InOut || passing == Passing::Ref;
}

// An interface value passed as a bounded `T` is opened, when nothing else has to have the same type.
void openGenericArguments(Context& cx, Solver& solver, ArrayRef<ExprId> arguments) {
  if (cx[solver.decl].module == libraryModule)
    return;
  const Signature& signature = declaredSignature(cx, solver.decl);
  for (size_t index = solver.fixed; index < solver.arguments.size(); ++index) {
    if (!solver.arguments[index] || !isInterface(cx, solver.arguments[index]))
      continue;
    const TermId parameter = selfTerm(cx, cx[solver.decl].generics[index]);
    const auto nests = [&](TermId type) { return !isAbstract(cx, type) && cx.terms.contains(type, parameter); };
    const auto parameters = signature.explicitParameters();
    const auto isBare = [&](const SignatureParameter& p) { return p.type == parameter; };
    const size_t position = llvm::find_if(parameters, isBare) - parameters.begin();
    const bool isBounded =
        llvm::any_of(clausesOf(cx, solver.decl), [&](const Clause& c) { return c.subject == parameter; });
    if (isBounded && position < arguments.size() && llvm::count_if(parameters, isBare) == 1 &&
        !nests(signature.result) && llvm::none_of(parameters, [&](auto& p) { return nests(p.type); }))
      solver.arguments[index] = typeOf(cx, openValue(cx, arguments[position]));
  }
}

bool inferArguments(Context& cx, Candidate& candidate, const Overloads& callee, ArrayRef<ExprId> arguments) {
  const DeclId decl = candidate.found.decl;
  // The library writes a family once, over shapes, so `sin<float>(v)` and `dot<float, 3>(a, b)` name only the element.
  const bool namesElement =
      cx[decl].module == libraryModule && !callee.genericArguments.empty() && !arguments.empty() &&
      shapeOf(cx, typeOf(cx, arguments[0])).element == callee.genericArguments[0] && !clausesOf(cx, decl).empty() &&
      cx[clausesOf(cx, decl)[0].bound].decl && cx[cx[clausesOf(cx, decl)[0].bound].decl].name.text().ends_with("Shape");
  Solver& solver = candidate.solver =
      startSolving(cx, decl, candidate.found.outer, namesElement ? ArrayRef<TermId>() : callee.genericArguments);
  if (solver.fixed == solver.arguments.size() && callee.genericArguments.empty() && cx.state(decl).environment != decl)
    return true;

  Signature derivative;
  if (!callee.derivatives.empty()) {
    TermId generic = selfTerm(cx, decl);
    for (const TermKind mode : callee.derivatives)
      generic = cx.terms.compound(mode, {generic});
    Context inner(cx, decl);
    derivative = signatureOf(inner, generic);
  }
  const ArrayRef<SignatureParameter> parameters =
      callee.derivatives.empty() ? declaredSignature(cx, decl).explicitParameters()
                                 : ArrayRef(derivative.parameters).drop_front(candidate.bindsThis ? 1 : 0);
  const auto packs = static_cast<size_t>(llvm::count_if(parameters, [&](auto& p) { return isPack(cx, p.type); }));
  const size_t perPack =
      packs == 0 ? 0 : (arguments.size() - std::min(arguments.size(), parameters.size() - packs)) / packs;
  const auto typeFor = [&](TermId pattern, ExprId argument) {
    const bool wrapsFunction =
        cx[argument].kind == ExprKind::FunctionValue && cx[pattern].kind != TermKind::FunctionType;
    return wrapsFunction ? functionObjectOf(cx, cx[argument].term) : typeOf(cx, argument);
  };
  // Literals come last, so that they adapt to the other arguments.
  llvm::SmallVector<std::pair<TermId, ExprId>, 4> literals;
  ArrayRef<ExprId> rest = arguments;
  for (const SignatureParameter& parameter : parameters) {
    if (isPack(cx, parameter.type)) {
      Terms types;
      for (const ExprId argument : rest.take_front(perPack))
        types.push_back(typeFor(parameter.type, argument));
      unify(cx, solver, parameter.type, packOf(cx, types), false);
      rest = rest.drop_front(types.size());
    } else if (!rest.empty()) {
      if (cx[rest[0]].kind == ExprKind::Integer || builtinOf(cx, typeOf(cx, rest[0])) == Builtin::NoneLiteral)
        literals.emplace_back(parameter.type, rest[0]);
      else if (cx[rest[0]].kind != ExprKind::InitList)
        unify(cx, solver, parameter.type, typeFor(parameter.type, rest[0]), true);
      rest = rest.drop_front();
    }
  }
  for (const auto& [pattern, literal] : literals) {
    const TermId known = substitute(cx, pattern, decl, solver.arguments);
    const Conversion conversion = classify(cx, literal, known);
    if (builtinOf(cx, typeOf(cx, literal)) == Builtin::NoneLiteral && !conversion &&
        cx[pattern].kind == TermKind::Parameter)
      unify(cx, solver, pattern, libraryType(cx, "Optional", {known}), true);
    else if (cx[known].hasError || !conversion || conversion.cost >= cost::lossy ||
             shapeOf(cx, known).category == Shape::Category::Bool)
      unify(cx, solver, pattern, typeOf(cx, literal), true);
  }
  if (solver.failure == Failure::None && callee.derivatives.empty())
    openGenericArguments(cx, solver, arguments);
  if (!finishSolving(cx, solver) || !checkClauses(cx, solver))
    return false;
  for (const DeclId generic : cx[decl].ownGenerics()) {
    const auto isAbout = [&](const Clause& clause) { return clause.subject == selfTerm(cx, generic); };
    if (cx[generic].kind == DeclKind::TypeParameter && !callee.hasGenericArguments &&
        llvm::none_of(clausesOf(cx, decl), isAbout))
      solver.cost += unboundedGenericCost;
  }
  return true;
}

void matchArguments(Context& cx, Candidate& candidate, ArrayRef<ExprId> arguments) {
  const auto match = [&](TermId type, Passing passing) {
    if (arguments.empty()) {
      candidate.failure = Failure::Arity;
      return;
    }
    const ExprId argument = arguments.front();
    arguments = arguments.drop_front();
    const bool opens = cx[type].hasOpened && eraseOpened(cx, type) == typeOf(cx, argument);
    const Conversion conversion = opens ? Conversion{Conversion::Kind::Identity, 0} : classify(cx, argument, type);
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
    if (cx[parameter.type].kind == TermKind::Pack) {
      for (const TermId element : cx[parameter.type].args)
        match(element, parameter.passing);
    } else if (!arguments.empty() || !parameter.hasDefault) {
      match(parameter.type, parameter.passing);
    }
  }
  if (!arguments.empty())
    candidate.failure = Failure::Arity;
}

Candidate tryCandidate(Context& cx, const Overloads& callee, const Found& found, ArrayRef<ExprId> arguments) {
  Candidate candidate{.found = found};
  const Decl& d = cx[found.decl];
  if (!d.isFunction() && d.kind != DeclKind::Subscript && d.kind != DeclKind::Attribute)
    return candidate;
  const Signature& declared = declaredSignature(cx, found.decl);
  const auto parameters = declared.explicitParameters();
  if (callee.derivatives.empty() && llvm::none_of(parameters, [&](auto& p) { return isPack(cx, p.type); }) &&
      (arguments.size() > parameters.size() ||
       (arguments.size() < parameters.size() && !parameters[arguments.size()].hasDefault))) {
    candidate.failure = Failure::Arity;
    return candidate;
  }
  const bool hasObject = (callee.base && cx[callee.base].kind != ExprKind::Type) || found.throughThis;
  for (const bool bindsThis : {true, false}) {
    candidate.bindsThis = bindsThis && declared.hasThis && hasObject && !callee.derivatives.empty();
    if (bindsThis && !candidate.bindsThis)
      continue;
    if (!inferArguments(cx, candidate, callee, arguments)) {
      candidate.failure = candidate.solver.failure;
      continue;
    }
    candidate.primal = candidate.callee = cx.terms.named(found.decl, candidate.solver.arguments);
    for (const TermKind mode : callee.derivatives)
      candidate.callee = cx.terms.compound(mode, {candidate.callee});
    candidate.signature = signatureOf(cx, candidate.callee);
    candidate.cost = candidate.solver.cost;
    matchArguments(cx, candidate, arguments);
    if (candidate.failure != Failure::Arity)
      break;
  }
  return candidate;
}

/// Whether `b` takes whatever `a` does.
bool isMoreSpecific(Context& caller, const Candidate& a, const Candidate& b) {
  Context cx(caller, a.found.decl);
  cx.isInConstructorConversion = caller.isInConstructorConversion;
  Exprs arguments;
  for (const SignatureParameter& parameter : declaredSignature(cx, a.found.decl).explicitParameters())
    arguments.push_back(make(cx, ExprKind::Zero, parameter.type, {}));
  const bool inExtension = cx[cx[b.found.decl].parent].kind == DeclKind::Extension;
  if (inExtension && cx[a.found.decl].parent != cx[b.found.decl].parent && cx[cx[a.found.decl].parent].isAggregate() &&
      !applyExtension(cx, cx[b.found.decl].parent, selfType(cx, cx[a.found.decl].parent)))
    return false;
  Found other = b.found;
  if (cx[a.found.decl].parent == cx[b.found.decl].parent)
    other.outer = cx[selfTerm(cx, cx[a.found.decl].parent)].args;
  else if (inExtension)
    return true;
  return tryCandidate(cx, {}, other, arguments).failure == Failure::None;
}

int compareCandidates(Context& cx, const Candidate& a, const Candidate& b) {
  const auto order = [](auto left, auto right) { return left < right ? -1 : right < left ? 1 : 0; };
  if (a.failure != Failure::None || b.failure != Failure::None)
    return order(b.failure, a.failure);
  if (a.cost != b.cost)
    return order(a.cost, b.cost);
  if (const int madeUp = order(cx[a.found.decl].has(Trait::Memberwise), cx[b.found.decl].has(Trait::Memberwise)))
    return madeUp;
  if (const int hiding = compareMembers(cx, a.found, b.found))
    return hiding;
  const Decl& left = cx[a.found.decl];
  const Decl& right = cx[b.found.decl];
  const auto rankOf = [&](DeclId decl) {
    const Place attribute = attributeOf(cx, decl, Attr::OverloadRank);
    Context inner(cx, decl);
    return attribute && inner.child(attribute.node, 1)
               ? integerOf(inner, checkConstant(inner, inner.child(attribute.node, 1))).value_or(0)
               : 0;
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
  if (result == 0 && !left.generics.empty() && !right.generics.empty() && !isRequirement(cx, a.found.decl))
    result = order(isMoreSpecific(cx, b, a), isMoreSpecific(cx, a, b));
  if (result == 0 && isRequirement(cx, a.found.decl))
    result = order(declaredDifferentiability(cx, b.found.decl), declaredDifferentiability(cx, a.found.decl));
  if (result == 0 && !left.has(Trait::Extern) && !right.has(Trait::Extern))
    result = order(a.found.distance, b.found.distance);
  if (result == 0)
    result = order(hasBody(right), hasBody(left));
  // Repeated prototypes and overloads of the library are the same function wherever they tie.
  const bool areAlike =
      left.module == libraryModule || (!left.has(Trait::Defined) && sameSignature(a.signature, b.signature));
  if (result != 0 || !areAlike)
    return result;
  // After edits, ids no longer follow the source.
  const auto positionOf = [](const Decl& d) { return std::pair(d.place.unit.index, d.place.node.index); };
  const int first = left.module == libraryModule ? 0 : order(positionOf(left), positionOf(right));
  return first != 0 ? first : order(a.found.decl, b.found.decl);
}

/// A generic parameter without bounds that only the missing arguments of a call could have given, or none.
DeclId genericLeftOut(Context& cx, const Overloads& callee, DeclId decl, size_t argumentCount) {
  const auto parameters = declaredSignature(cx, decl).explicitParameters();
  if (callee.hasGenericArguments || argumentCount >= parameters.size() || !clausesOf(cx, decl).empty())
    return {};

  for (const DeclId generic : cx[decl].ownGenerics()) {
    const auto gives = [&](const SignatureParameter& given) {
      return cx.terms.contains(given.type, selfTerm(cx, generic));
    };
    if (!defaultArgument(cx, generic) && llvm::none_of(parameters.take_front(argumentCount), gives))
      return generic;
  }
  return {};
}

std::string describeFailure(Context& cx, const Candidate& candidate, size_t argumentCount) {
  const Solver& solver = candidate.solver;
  switch (candidate.failure) {
  case Failure::NotCallable: return "it is not a function";
  case Failure::Arity:
    return "it does not take " + std::to_string(argumentCount) + (argumentCount == 1 ? " argument" : " arguments");
  case Failure::GenericArity: return "the generic arguments do not fit its parameters";
  case Failure::Inference: return "'" + reporting::text(cx, solver.culprit) + "' cannot be inferred";
  case Failure::Conflict: return "the arguments disagree about '" + reporting::text(cx, solver.culprit) + "'";
  case Failure::Constraint:
    return "'" + print(cx, solver.unmet.subject) + "' does not meet the constraint '" + print(cx, solver.unmet.bound) +
           "'";
  case Failure::Type:
    return (cx[candidate.mismatch].kind == ExprKind::InitList ? "the list"
                                                              : "'" + print(cx, typeOf(cx, candidate.mismatch)) + "'") +
           " does not convert to '" + print(cx, candidate.expected) + "'";
  case Failure::None: break;
  }
  return "it fits";
}

} // namespace

int compareMembers(Context& cx, const Found& a, const Found& b) {
  const DeclId left = cx[a.decl].parent;
  const DeclId right = cx[b.decl].parent;
  if (left == right || !cx[left].isAggregate() || !cx[right].isAggregate())
    return 0;
  const bool leftIsInterface = cx[left].kind == DeclKind::Interface;
  const bool rightIsInterface = cx[right].kind == DeclKind::Interface;
  if (leftIsInterface != rightIsInterface)
    return leftIsInterface ? 1 : -1;
  const auto derives = [&](DeclId from, DeclId base) {
    const DeclId head = leftIsInterface ? base : cx[selfType(cx, base)].decl;
    Context inner(cx, from);
    return inner[selfType(inner, from)].decl != head &&
           llvm::any_of(facetsOf(inner, selfType(inner, from)),
                        [&](const Facet& f) { return inner[f.reference].decl == head; });
  };
  if (const int order = static_cast<int>(derives(right, left)) - static_cast<int>(derives(left, right)))
    return order;
  const auto rank = [&](DeclId container) {
    return cx[container].kind != DeclKind::Extension               ? 0
           : cx[typeOf(cx, container)].kind == TermKind::Parameter ? 2
                                                                   : 1;
  };
  return rank(left) - rank(right);
}

llvm::SmallVector<Candidate, 1> bestCandidates(Context& cx, const Overloads& callee, ArrayRef<ExprId> arguments) {
  llvm::SmallVector<Candidate, 1> best;
  for (const Found& found : callee.items) {
    Candidate candidate = tryCandidate(cx, callee, found, arguments);
    bool isBeaten = false;
    llvm::erase_if(best, [&](const Candidate& other) {
      const int order = compareCandidates(cx, candidate, other);
      isBeaten |= order > 0;
      return order < 0;
    });
    if (!isBeaten || best.empty())
      best.push_back(std::move(candidate));
  }
  return best;
}

ExprId reportCallFailure(Context& cx, NodeId node, const Overloads& callee, ArrayRef<Candidate> best,
                         ArrayRef<ExprId> arguments) {
  std::string types;
  for (const ExprId argument : arguments) {
    const bool isList = cx[argument].kind == ExprKind::InitList;
    if (cx[typeOf(cx, argument)].hasError)
      return absorb(cx);
    types += (types.empty() ? "" : ", ") + (isList ? "{...}" : print(cx, typeOf(cx, argument)));
  }
  const Candidate& first = best[0];
  const Decl& d = cx[first.found.decl];
  const Name name = d.kind == DeclKind::Constructor && cx[d.parent].name ? cx[d.parent].name : callee.name;
  const auto describe = [&](const Candidate& candidate) {
    return "'" + printDeclaration(cx, candidate.callee ? candidate.callee : selfTerm(cx, candidate.found.decl)) + "'";
  };
  if (first.failure == Failure::NotCallable)
    return report(cx, node, notFunction, name);
  if (best.size() == 1) {
    if (const DeclId unreached =
            first.failure == Failure::Arity ? genericLeftOut(cx, callee, first.found.decl, arguments.size()) : DeclId())
      return reportSolverFailure(
          cx, node, {.decl = first.found.decl, .failure = Failure::Inference, .culprit = unreached}, false);

    const bool isSolverFailure = first.failure > Failure::Arity && first.failure < Failure::Type;
    const bool lacksBounded =
        first.failure == Failure::Inference && llvm::any_of(clausesOf(cx, first.found.decl), [&](const Clause& c) {
          return c.subject == selfTerm(cx, first.solver.culprit);
        });
    if (isSolverFailure && !lacksBounded && d.module != libraryModule &&
        (callee.items.size() == 1 || callee.hasGenericArguments))
      return reportSolverFailure(cx, node, first.solver, false);
    const bool isInferred = d.ownGenericCount > callee.genericArguments.size() && d.module != libraryModule;
    const bool hasTooMany = first.failure == Failure::Arity && arguments.size() > d.parameters.size();
    const auto& failure = hasTooMany && isInferred ? cannotInfer : cannotCall;
    const ExprId error = first.failure == Failure::Type
                             ? convert(cx, first.mismatch, first.expected)
                             : report(cx, node, failure, name, describeFailure(cx, first, arguments.size()));
    note(cx, d.place, "in the call of " + describe(first));
    return error;
  }
  const bool isAmbiguous = first.failure == Failure::None;
  for (const Candidate& candidate : best)
    if (llvm::any_of(candidate.signature.parameters, [&](auto& p) { return cx[p.type].hasError; }))
      return absorb(cx);
  const ExprId error = report(cx, node, isAmbiguous ? ambiguousCall : noOverload, name, types);
  constexpr size_t maxNotes = 8;
  for (const Candidate& candidate : best.take_front(maxNotes))
    note(cx, cx[candidate.found.decl].place,
         describe(candidate) + ": " + describeFailure(cx, candidate, arguments.size()));
  return error;
}

} // namespace patois::sema
