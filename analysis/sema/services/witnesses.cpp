// Finds what satisfies a requirement. That is settled once, in the generic terms of the declaration that states the
// conformance, and substituted for each instance; a member that only fits after conversions gets an adapter.
#include "analysis/base/conformance.h"
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/items.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

TermId findTypeWitness(Context& cx, DeclId origin, TermId requirement) {
  const DeclId decl = cx[requirement].decl;
  const Decl& d = cx[decl];
  const TermId self = selfType(cx, origin);
  Overloads members = lookupMember(cx, self, d.name);
  llvm::erase_if(members.items,
                 [&](const Found& found) { return isRequirement(cx, found.decl) || !cx[found.decl].isType(); });
  // What the conforming declaration says itself comes before what the type has from elsewhere.
  std::partition(members.items.begin(), members.items.end(),
                 [&](const Found& found) { return cx[found.decl].parent == origin; });
  for (const Found& found : members.items) {
    const DeclId container = cx[found.decl].parent;
    const bool isInherited = cx[container].kind == DeclKind::Struct && container != cx[self].decl;
    if (const TermId reference = d.name == "Differential" && isInherited ? TermId() : alignGenerics(cx, found, decl))
      return cx[found.decl].kind == DeclKind::TypeAlias ? typeOf(cx, reference) : reference;
  }
  if (d.module == libraryModule && d.name == "Differential" && cx[d.parent].name == "IDifferentiable")
    return synthesizeDifferential(cx, origin);
  if (d.module == libraryModule && d.name == "__Tag")
    return typeOf(cx, self);
  for (const DeclId generic : cx[origin].generics)
    if (cx[generic].name == d.name && cx[generic].kind == DeclKind::TypeParameter)
      return selfTerm(cx, generic);
  return {};
}

/// The body that the most derived interface gives for a requirement, or none.
TermId findDefault(Context& cx, TermId requirement) {
  const DeclId decl = cx[requirement].decl;
  if (cx[decl].kind == DeclKind::Accessor)
    return cx[decl].has(Trait::Defined) ? requirement : TermId();
  const Signature wanted = signatureOf(cx, requirement);
  std::optional<Found> best;
  for (const Found& found : lookupMember(cx, requirementSelf(cx, requirement), cx[decl].name).items) {
    const TermId member =
        isRequirement(cx, found.decl) && cx[found.decl].has(Trait::Defined) ? alignGenerics(cx, found, decl) : TermId();
    if (member && sameSignature(wanted, signatureOf(cx, member)) && (!best || compareMembers(cx, found, *best) < 0))
      best = found;
  }
  return best ? alignGenerics(cx, *best, decl) : TermId();
}

TermId synthesizeAdapter(Context& cx, DeclId origin, TermId requirement) {
  const DeclId decl = cx[requirement].decl;
  const bool isAccessor = cx[decl].kind == DeclKind::Accessor;
  const DeclId model = isAccessor ? cx[decl].parent : decl;
  const DeclKind kind = cx[model].kind;
  const TermId self = selfType(cx, origin);
  Overloads members = lookupMember(cx, self, cx[model].name);
  llvm::erase_if(members.items, [&](const Found& found) { return isRequirement(cx, found.decl); });
  if (members.items.empty() && kind != DeclKind::Constructor &&
      (kind != DeclKind::Subscript || builtinOf(cx, self) == Builtin::None))
    return {};

  const Signature signature = signatureOf(cx, requirement, true);
  const DeclId adapter = cloneCallable(cx, origin, requirement, signature);
  const bool works = synthesizeBody(cx, adapter, [&](Context& cx) -> ExprId {
    Exprs arguments;
    for (const DeclId parameter : cx[adapter].parameters)
      llvm::append_range(arguments, packElements(cx, localExpr(cx, parameter, {})));
    members.base = signature.hasThis ? thisExpr(cx, {}) : typeExpr(cx, self, {});
    if (kind == DeclKind::Constructor) {
      const bool isDeclared = shapeOf(cx, self) || isKind(cx, self, DeclKind::Enum) || arguments.empty() ||
                              !constructorsOf(cx, self).items.empty();
      return isDeclared ? construct(cx, {}, self, arguments) : absorb(cx);
    }
    for (const DeclId generic : cx[model].ownGenerics())
      members.genericArguments.push_back(cx.terms.parameter(generic));
    if (isAccessor) {
      const bool isSetter = cx[decl].name == "set";
      const ExprId value = isSetter ? arguments.pop_back_val() : ExprId();
      const bool isBuiltin = kind == DeclKind::Subscript && members.items.empty();
      const ExprId storage = isBuiltin                     ? subscript(cx, {}, members.base, arguments)
                             : kind == DeclKind::Subscript ? call(cx, {}, members, arguments)
                                                           : toValue(cx, fromLookup(cx, members));
      return isSetter ? assign(cx, {}, storage, value) : storage;
    }
    if (!members.genericArguments.empty() && !succeeds(cx, [&] { call(cx, {}, members, arguments); }))
      members.genericArguments.clear();
    const ExprId result = call(cx, {}, members, arguments);
    if (cx[result].kind != ExprKind::Call)
      return result;
    const Signature given = signatureOf(cx, cx[result].term);
    const auto directionsAgree = [](auto& a, auto& b) {
      return a.passing == b.passing ||
             (a.passing != Passing::Out && a.passing != Passing::InOut && b.passing != Passing::Out);
    };
    if (!std::equal(given.explicitParameters().begin(),
                    given.explicitParameters().begin() +
                        std::min(given.explicitParameters().size(), signature.explicitParameters().size()),
                    signature.explicitParameters().begin(), directionsAgree) ||
        (given.error && given.error != signature.error))
      return absorb(cx);
    return given.error ? make(cx, ExprKind::Try, typeOf(cx, result), {}, {result}) : result;
  });
  return works ? selfTerm(cx, adapter) : TermId();
}

TermId findCallableWitness(Context& cx, DeclId origin, TermId requirement) {
  const DeclId decl = cx[requirement].decl;
  const Decl& d = cx[decl];
  if (d.kind == DeclKind::Function && d.ownGenericCount == 0) {
    const Signature wanted = signatureOf(cx, requirement, true);
    for (const Found& found : lookupMember(cx, selfType(cx, origin), d.name).items) {
      if (isRequirement(cx, found.decl) || !cx[found.decl].isFunction() || cx[found.decl].ownGenericCount != 0)
        continue;
      const TermId member = cx.terms.named(found.decl, found.outer);
      const Signature given = signatureOf(cx, member, true);
      const auto agrees = [](auto& a, auto& b) { return a.differentiable == b.differentiable; };
      const bool derivesAlike = wanted.differentiability == Differentiability::None ||
                                (wanted.resultDifferentiable == given.resultDifferentiable &&
                                 std::ranges::equal(wanted.parameters, given.parameters, agrees));
      if (sameSignature(wanted, given) && derivesAlike)
        return member;
    }
  }
  if (const TermId adapter = synthesizeAdapter(cx, origin, requirement))
    return adapter;
  if (const TermId fallback = findDefault(cx, requirement))
    return fallback;
  const bool isOfDifferentiable = d.module == libraryModule && cx[d.parent].name == "IDifferentiable";
  return isOfDifferentiable ? synthesizeDifferentialMethod(cx, origin, requirement) : TermId();
}

} // namespace

TermId requirementSelf(const Declarations& store, TermId reference) {
  const Term& term = store[reference];
  if (term.kind != TermKind::Named || !isRequirement(store, term.decl))
    return {};
  const size_t count = store[enclosingType(store, term.decl)].generics.size();
  return count <= term.args.size() ? term.args[count - 1] : TermId();
}

TermId implementationOf(Context& cx, TermId reference) {
  const Term& term = cx[reference];
  if (term.kind == TermKind::Forward || term.kind == TermKind::Backward)
    return cx.terms.compound(term.kind, {implementationOf(cx, term.args[0])});
  if (term.kind != TermKind::Named)
    return reference;
  // A member of an `extern` type is its definition's member of the same name, by way of the requirement or not at all.
  if (!isRequirement(cx, term.decl))
    return cx.terms.named(definitionOf(cx, term.decl), term.args);
  const TermId self = requirementSelf(cx, reference);
  if (isAbstract(cx, self) || isInterface(cx, self) || cx[term.decl].kind == DeclKind::Parameter)
    return reference;
  const TermId implementation = satisfy(cx, reference);
  if (!implementation || cx[implementation].hasError)
    return errorTerm;
  return isRequirement(cx, cx[implementation].decl) ? implementation : implementationOf(cx, implementation);
}

TermId satisfy(Context& cx, TermId requirement) {
  const Term& term = cx[requirement];
  const DeclId interface = enclosingType(cx, term.decl);
  const size_t count = cx[interface].generics.size();
  const TermId witness = cx.terms.named(interface, term.args.take_front(count));
  const ArrayRef<Facet> facets = facetsOf(cx, term.args[count - 1]);
  const auto* facet = llvm::find_if(facets, [&](const Facet& f) { return f.reference == witness; });
  if (facet == facets.end() || !facet->origin)
    return {};
  const DeclId origin = cx[facet->origin].decl;
  if (cx[origin].has(Trait::Extern))
    return {};
  for (const TermId pattern : witnessesOf(cx, origin)) {
    if (cx[pattern].decl != interface || substitute(cx, pattern, facet->origin) != witness)
      continue;
    const ArrayRef<DeclId> own = ArrayRef(cx[term.decl].generics).drop_front(count);
    Terms generic(cx[pattern].args);
    llvm::SmallVector<DeclId, 8> parameters(cx[origin].generics.begin(), cx[origin].generics.end());
    Terms arguments(cx[facet->origin].args);
    for (const auto& [parameter, argument] : llvm::zip(own, term.args.drop_front(count))) {
      generic.push_back(cx.terms.parameter(parameter));
      parameters.push_back(parameter);
      arguments.push_back(argument);
    }
    return substitute(cx, satisfyIn(cx, origin, cx.terms.named(term.decl, generic)),
                      Substitution{parameters, arguments});
  }
  return {};
}

TermId satisfyIn(Context& caller, DeclId origin, TermId requirement) {
  const auto [entry, isNew] = caller.store.witnessTable.try_emplace({origin, requirement});
  if (!isNew)
    return entry->second;
  Context cx(caller, origin);
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  const llvm::SaveAndRestore<std::vector<ResolutionStep>*> quiet(cx.inquiry.explanation, nullptr);

  const Decl& d = cx[cx[requirement].decl];
  TermId result;
  if (d.kind == DeclKind::AssociatedType) {
    result = findTypeWitness(cx, origin, requirement);
  } else if (d.kind == DeclKind::Global) {
    for (const Found& found : lookupMember(cx, selfType(cx, origin), d.name).items)
      if (!result && !isRequirement(cx, found.decl) &&
          (cx[found.decl].kind == DeclKind::Global || cx[found.decl].kind == DeclKind::EnumCase))
        result = cx.terms.named(found.decl, found.outer);
    for (const DeclId generic : cx[origin].generics)
      if (!result && cx[generic].name == d.name && cx[generic].kind == DeclKind::ValueParameter)
        result = selfTerm(cx, generic);
    if (!result && d.has(Trait::Defined))
      result = requirement;
  } else {
    result = findCallableWitness(cx, origin, requirement);
  }
  return cx.store.witnessTable[{origin, requirement}] = result ? result : errorTerm;
}

TermId alignGenerics(Context& cx, const Found& found, DeclId model) {
  const ArrayRef<DeclId> own = cx[found.decl].ownGenerics();
  if (own.size() != cx[model].ownGenericCount)
    return {};
  Terms arguments(found.outer);
  for (const auto& [mine, theirs] : llvm::zip(own, cx[model].ownGenerics())) {
    if (cx[mine].kind != cx[theirs].kind || cx[mine].has(Trait::Pack) != cx[theirs].has(Trait::Pack))
      return {};
    arguments.push_back(cx.terms.parameter(theirs));
  }
  return cx.terms.named(found.decl, arguments);
}

bool sameSignature(const Signature& a, const Signature& b) {
  const auto same = [](const SignatureParameter& x, const SignatureParameter& y) {
    return x.type == y.type && x.passing == y.passing;
  };
  return a.hasThis == b.hasThis && a.result == b.result && a.error == b.error &&
         std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(), same);
}

DeclId cloneCallable(Context& cx, DeclId parent, TermId model, const Signature& signature) {
  const DeclId original = cx[model].decl;
  const DeclId generic = cx[original].kind == DeclKind::Accessor ? cx[original].parent : original;
  const bool isConstructor = cx[original].kind == DeclKind::Constructor && signature.result == selfType(cx, parent) &&
                             cx[parent].isAggregate();
  const DeclId clone = synthesize(cx, isConstructor ? DeclKind::Constructor : DeclKind::Function, cx[generic].name,
                                  parent, cx[parent].kind == DeclKind::Namespace ? original : parent);
  Decl& d = cx[clone];
  llvm::append_range(d.generics, cx[generic].ownGenerics());
  d.ownGenericCount = cx[generic].ownGenericCount;
  if (cx.state(generic).environment == generic) {
    cx.state(clone).environment = clone;
    const ArrayRef<TermId> outer = cx[model].args;
    for (Clause clause : llvm::SmallVector<Clause, 4>(clausesOf(cx, generic))) {
      clause.subject = substitute(cx, clause.subject, original, outer);
      clause.bound = substitute(cx, clause.bound, original, outer);
      if (clause.kind == Clause::Kind::Equals && !isAbstract(cx, clause.subject))
        std::swap(clause.subject, clause.bound);
      cx.state(clone).clauses.push_back(clause);
    }
  }
  Signature own = signature;
  if (!own.hasThis)
    d.set(Trait::Static);
  else if (own.parameters[0].passing == Passing::InOut || own.parameters[0].passing == Passing::Ref)
    d.set(Trait::Mutating);
  for (SignatureParameter& parameter : llvm::drop_begin(own.parameters, own.hasThis ? 1 : 0))
    parameter.decl = synthesizeParameter(cx, clone, parameter.name ? parameter.name : Name("$argument"), parameter.type,
                                         parameter.passing);
  DeclState& s = cx.state(clone);
  s.type = own.result;
  s.signature = std::make_unique<Signature>(std::move(own));
  s.signatureStep = s.flagsStep = Progress::Done;
  return clone;
}

std::vector<Implementation> implementationsOf(Context& cx, TermId interface) {
  std::vector<Implementation> found;
  const auto consider = [&](TermId type, std::optional<uint32_t> id) {
    if (conforms(cx, type, interface) &&
        llvm::none_of(found, [&](const Implementation& known) { return known.type == type; }))
      found.push_back({type, id});
  };
  // What is named for a base or a derived interface follows, and takes no id from there.
  std::vector<TermId> related;
  for (const StringRef text : cx.options.conformances) {
    const ConformanceRequest request(text);
    for (const TermId type : resolveName(cx, cx.module, request.type))
      for (const TermId named : resolveName(cx, cx.module, request.interface)) {
        if (!isKind(cx, type, DeclKind::Struct))
          continue;
        if (named == interface || (cx[named].hasParameters && cx[named].decl == cx[interface].decl))
          consider(type, request.id);
        else if (conforms(cx, named, interface) || conforms(cx, interface, named))
          related.push_back(type);
      }
  }
  for (const TermId type : related)
    consider(type, std::nullopt);

  const auto visit = [&](auto& self, DeclId decl) -> void {
    const Decl& d = cx[decl];
    if (!d.generics.empty() || !d.isAggregate() || d.has(Trait::Extern))
      return;
    if (const TermId type = selfType(cx, decl);
        !cx[type].hasError && !slotOf(cx, decl, d.kind == DeclKind::Struct ? syntax::Type : syntax::Extra))
      consider(type, std::nullopt);
    for (const DeclId member : d.members)
      self(self, member);
  };
  for (const unsigned module : cx.reach().reached.set_bits()) {
    declareModule(cx, ModuleId(module));
    for (const DeclId decl : cx.modules[ModuleId(module)].declarations)
      visit(visit, decl);
  }
  return found;
}

} // namespace patois::sema
