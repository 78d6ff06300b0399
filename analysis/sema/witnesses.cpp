// Finds what satisfies a requirement. That is settled once, in the generic terms of the declaration that states the
// conformance, and substituted for each instance; a member that only fits after conversions gets an adapter.
#include "analysis/base/conformance.h"
#include "analysis/sema/checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {

TermId Checker::requirementSelf(TermId reference) {
  const Term& term = at(reference);
  if (term.kind != TermKind::Named || !isRequirement(term.decl))
    return {};
  const size_t count = at(enclosingType(term.decl)).generics.size();
  return count <= term.args.size() ? term.args[count - 1] : TermId();
}

TermId Checker::implementationOf(TermId reference) {
  const Term& term = at(reference);
  if (term.kind == TermKind::Forward || term.kind == TermKind::Backward)
    return terms.compound(term.kind, {implementationOf(term.args[0])});
  if (term.kind != TermKind::Named)
    return reference;
  // A member of an `extern` type is its definition's member of the same name, by way of the requirement or not at all.
  if (!isRequirement(term.decl))
    return terms.named(definitionOf(term.decl), term.args);
  const TermId self = requirementSelf(reference);
  if (isAbstract(self) || isInterface(self) || at(term.decl).kind == DeclKind::Parameter)
    return reference;
  const TermId implementation = satisfy(reference);
  if (!implementation || at(implementation).hasError)
    return errorTerm;
  return isRequirement(at(implementation).decl) ? implementation : implementationOf(implementation);
}

/// None when `This` does not conform by a declaration; an error when it does and nothing satisfies the requirement.
TermId Checker::satisfy(TermId requirement) {
  const Term& term = at(requirement);
  const DeclId interface = enclosingType(term.decl);
  const size_t count = at(interface).generics.size();
  const TermId witness = terms.named(interface, term.args.take_front(count));
  const ArrayRef<Facet> facets = facetsOf(term.args[count - 1]);
  const auto* facet = llvm::find_if(facets, [&](const Facet& f) { return f.reference == witness; });
  if (facet == facets.end() || !facet->origin)
    return {};
  const DeclId origin = at(facet->origin).decl;
  if (at(origin).has(Trait::Extern))
    return {};
  for (const TermId pattern : witnessesOf(origin)) {
    if (at(pattern).decl != interface || substitute(pattern, facet->origin) != witness)
      continue;
    const ArrayRef<DeclId> own = ArrayRef(at(term.decl).generics).drop_front(count);
    Terms generic(at(pattern).args);
    llvm::SmallVector<DeclId, 8> parameters(at(origin).generics.begin(), at(origin).generics.end());
    Terms arguments(at(facet->origin).args);
    for (const auto& [parameter, argument] : llvm::zip(own, term.args.drop_front(count))) {
      generic.push_back(terms.parameter(parameter));
      parameters.push_back(parameter);
      arguments.push_back(argument);
    }
    return substitute(satisfyIn(origin, terms.named(term.decl, generic)), Substitution{parameters, arguments});
  }
  return {};
}

TermId Checker::satisfyIn(DeclId origin, TermId requirement) {
  const auto [entry, isNew] = witnessTable.try_emplace({origin, requirement});
  if (!isNew)
    return entry->second;
  const Enter enter(*this, origin);
  const llvm::SaveAndRestore linking(isLinking, false);
  const llvm::SaveAndRestore<std::vector<ResolutionStep>*> quiet(explanation, nullptr);
  const llvm::SaveAndRestore conversion(isInConstructorConversion, false);
  const Decl& d = at(at(requirement).decl);
  TermId result;
  if (d.kind == DeclKind::AssociatedType) {
    result = findTypeWitness(origin, requirement);
  } else if (d.kind == DeclKind::Global) {
    for (const Found& found : lookupMember(selfType(origin), d.name).items)
      if (!result && !isRequirement(found.decl) &&
          (at(found.decl).kind == DeclKind::Global || at(found.decl).kind == DeclKind::EnumCase))
        result = terms.named(found.decl, found.outer);
    for (const DeclId generic : at(origin).generics)
      if (!result && at(generic).name == d.name && at(generic).kind == DeclKind::ValueParameter)
        result = selfTerm(generic);
    if (!result && d.has(Trait::Defined))
      result = requirement;
  } else {
    result = findCallableWitness(origin, requirement);
  }
  return witnessTable[{origin, requirement}] = result ? result : errorTerm;
}

TermId Checker::findTypeWitness(DeclId origin, TermId requirement) {
  const DeclId decl = at(requirement).decl;
  const Decl& d = at(decl);
  const TermId self = selfType(origin);
  Overloads members = lookupMember(self, d.name);
  llvm::erase_if(members.items,
                 [&](const Found& found) { return isRequirement(found.decl) || !at(found.decl).isType(); });
  // What the conforming declaration says itself comes before what the type has from elsewhere.
  std::partition(members.items.begin(), members.items.end(),
                 [&](const Found& found) { return at(found.decl).parent == origin; });
  for (const Found& found : members.items) {
    const DeclId container = at(found.decl).parent;
    const bool isInherited = at(container).kind == DeclKind::Struct && container != at(self).decl;
    if (const TermId reference = d.name == "Differential" && isInherited ? TermId() : alignGenerics(found, decl))
      return at(found.decl).kind == DeclKind::TypeAlias ? typeOf(reference) : reference;
  }
  if (d.module == libraryModule && d.name == "Differential" && at(d.parent).name == "IDifferentiable")
    return synthesizeDifferential(origin);
  if (d.module == libraryModule && d.name == "__Tag")
    return typeOf(self);
  for (const DeclId generic : at(origin).generics)
    if (at(generic).name == d.name && at(generic).kind == DeclKind::TypeParameter)
      return selfTerm(generic);
  return {};
}

/// A member with the model's own generic parameters as its own arguments; none when they do not correspond.
TermId Checker::alignGenerics(const Found& found, DeclId model) {
  const ArrayRef<DeclId> own = at(found.decl).ownGenerics();
  if (own.size() != at(model).ownGenericCount)
    return {};
  Terms arguments(found.outer);
  for (const auto& [mine, theirs] : llvm::zip(own, at(model).ownGenerics())) {
    if (at(mine).kind != at(theirs).kind || at(mine).has(Trait::Pack) != at(theirs).has(Trait::Pack))
      return {};
    arguments.push_back(terms.parameter(theirs));
  }
  return terms.named(found.decl, arguments);
}

bool Checker::sameSignature(const Signature& a, const Signature& b) {
  const auto same = [](const SignatureParameter& x, const SignatureParameter& y) {
    return x.type == y.type && x.passing == y.passing;
  };
  return a.hasThis == b.hasThis && a.result == b.result && a.error == b.error &&
         std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(), same);
}

TermId Checker::findCallableWitness(DeclId origin, TermId requirement) {
  const DeclId decl = at(requirement).decl;
  const Decl& d = at(decl);
  if (d.kind == DeclKind::Function && d.ownGenericCount == 0) {
    const Signature wanted = signatureOf(requirement, true);
    for (const Found& found : lookupMember(selfType(origin), d.name).items) {
      if (isRequirement(found.decl) || !at(found.decl).isFunction() || at(found.decl).ownGenericCount != 0)
        continue;
      const TermId member = terms.named(found.decl, found.outer);
      const Signature given = signatureOf(member, true);
      const auto agrees = [](auto& a, auto& b) { return a.differentiable == b.differentiable; };
      const bool derivesAlike = wanted.differentiability == Differentiability::None ||
                                (wanted.resultDifferentiable == given.resultDifferentiable &&
                                 std::ranges::equal(wanted.parameters, given.parameters, agrees));
      if (sameSignature(wanted, given) && derivesAlike)
        return member;
    }
  }
  if (const TermId adapter = synthesizeAdapter(origin, requirement))
    return adapter;
  if (const TermId fallback = findDefault(requirement))
    return fallback;
  const bool isOfDifferentiable = d.module == libraryModule && at(d.parent).name == "IDifferentiable";
  return isOfDifferentiable ? synthesizeDifferentialMethod(origin, requirement) : TermId();
}

/// The body that the most derived interface gives for a requirement, or none.
TermId Checker::findDefault(TermId requirement) {
  const DeclId decl = at(requirement).decl;
  if (at(decl).kind == DeclKind::Accessor)
    return at(decl).has(Trait::Defined) ? requirement : TermId();
  const Signature wanted = signatureOf(requirement);
  std::optional<Found> best;
  for (const Found& found : lookupMember(requirementSelf(requirement), at(decl).name).items) {
    const TermId member =
        isRequirement(found.decl) && at(found.decl).has(Trait::Defined) ? alignGenerics(found, decl) : TermId();
    if (member && sameSignature(wanted, signatureOf(member)) && (!best || compareMembers(found, *best) < 0))
      best = found;
  }
  return best ? alignGenerics(*best, decl) : TermId();
}

/// A made-up function in `parent` with a signature, and with the model's own generic parameters and clauses.
DeclId Checker::cloneCallable(DeclId parent, TermId model, const Signature& signature) {
  const DeclId original = at(model).decl;
  const DeclId generic = at(original).kind == DeclKind::Accessor ? at(original).parent : original;
  const bool isConstructor =
      at(original).kind == DeclKind::Constructor && signature.result == selfType(parent) && at(parent).isAggregate();
  const DeclId clone = synthesize(isConstructor ? DeclKind::Constructor : DeclKind::Function, at(generic).name, parent,
                                  at(parent).place ? parent : original);
  Decl& d = at(clone);
  llvm::append_range(d.generics, at(generic).ownGenerics());
  d.ownGenericCount = at(generic).ownGenericCount;
  if (state(generic).environment == generic) {
    state(clone).environment = clone;
    const ArrayRef<TermId> outer = at(model).args;
    for (Clause clause : llvm::SmallVector<Clause, 4>(clausesOf(generic))) {
      clause.subject = substitute(clause.subject, original, outer);
      clause.bound = substitute(clause.bound, original, outer);
      if (clause.kind == Clause::Kind::Equals && !isAbstract(clause.subject))
        std::swap(clause.subject, clause.bound);
      state(clone).clauses.push_back(clause);
    }
  }
  Signature own = signature;
  if (!own.hasThis)
    d.set(Trait::Static);
  else if (own.parameters[0].passing == Passing::InOut || own.parameters[0].passing == Passing::Ref)
    d.set(Trait::Mutating);
  for (SignatureParameter& parameter : llvm::drop_begin(own.parameters, own.hasThis ? 1 : 0))
    parameter.decl = synthesizeParameter(clone, parameter.name ? parameter.name : Name("$argument"), parameter.type,
                                         parameter.passing);
  DeclState& s = state(clone);
  s.type = own.result;
  s.signature = std::make_unique<Signature>(std::move(own));
  s.signatureStep = s.flagsStep = Progress::Done;
  return clone;
}

TermId Checker::synthesizeAdapter(DeclId origin, TermId requirement) {
  const DeclId decl = at(requirement).decl;
  const bool isAccessor = at(decl).kind == DeclKind::Accessor;
  const DeclId model = isAccessor ? at(decl).parent : decl;
  const DeclKind kind = at(model).kind;
  const TermId self = selfType(origin);
  Overloads members = lookupMember(self, at(model).name);
  llvm::erase_if(members.items, [&](const Found& found) { return isRequirement(found.decl); });
  if (members.items.empty() && kind != DeclKind::Constructor &&
      (kind != DeclKind::Subscript || builtinOf(self) == Builtin::None))
    return {};

  const Signature signature = signatureOf(requirement, true);
  const DeclId adapter = cloneCallable(origin, requirement, signature);
  const bool works = synthesizeBody(adapter, [&]() -> ExprId {
    Exprs arguments;
    for (const DeclId parameter : at(adapter).parameters)
      llvm::append_range(arguments, packElements(localExpr(parameter, {})));
    members.base = signature.hasThis ? thisExpr({}) : typeExpr(self, {});
    if (kind == DeclKind::Constructor) {
      const bool isDeclared =
          shapeOf(self) || isKind(self, DeclKind::Enum) || arguments.empty() || !constructorsOf(self).items.empty();
      return isDeclared ? construct({}, self, arguments) : absorb();
    }
    for (const DeclId generic : at(model).ownGenerics())
      members.genericArguments.push_back(terms.parameter(generic));
    if (isAccessor) {
      const bool isSetter = at(decl).name == "set";
      const ExprId value = isSetter ? arguments.pop_back_val() : ExprId();
      const bool isBuiltin = kind == DeclKind::Subscript && members.items.empty();
      const ExprId storage = isBuiltin                     ? subscript({}, members.base, arguments)
                             : kind == DeclKind::Subscript ? call({}, members, arguments)
                                                           : toValue(fromLookup(members));
      return isSetter ? assign({}, storage, value) : storage;
    }
    if (!members.genericArguments.empty() && !succeeds([&] { call({}, members, arguments); }))
      members.genericArguments.clear();
    const ExprId result = call({}, members, arguments);
    if (at(result).kind != ExprKind::Call)
      return result;
    const Signature given = signatureOf(at(result).term);
    const auto directionsAgree = [](auto& a, auto& b) {
      return a.passing == b.passing ||
             (a.passing != Passing::Out && a.passing != Passing::InOut && b.passing != Passing::Out);
    };
    if (!std::equal(given.explicitParameters().begin(),
                    given.explicitParameters().begin() +
                        std::min(given.explicitParameters().size(), signature.explicitParameters().size()),
                    signature.explicitParameters().begin(), directionsAgree) ||
        (given.error && given.error != signature.error))
      return absorb();
    return given.error ? make(ExprKind::Try, typeOf(result), {}, {result}) : result;
  });
  return works ? selfTerm(adapter) : TermId();
}

std::vector<Implementation> Checker::implementationsOf(TermId interface) {
  std::vector<Implementation> found;
  const auto consider = [&](TermId type, std::optional<uint32_t> id) {
    if (conforms(type, interface) &&
        llvm::none_of(found, [&](const Implementation& known) { return known.type == type; }))
      found.push_back({type, id});
  };
  // What is named for a base or a derived interface follows, and takes no id from there.
  std::vector<TermId> related;
  for (const StringRef text : options.conformances) {
    const ConformanceRequest request(text);
    for (const TermId type : resolveName(cx->module, request.type))
      for (const TermId named : resolveName(cx->module, request.interface)) {
        if (!isKind(type, DeclKind::Struct))
          continue;
        if (named == interface || (at(named).hasParameters && at(named).decl == at(interface).decl))
          consider(type, request.id);
        else if (conforms(named, interface) || conforms(interface, named))
          related.push_back(type);
      }
  }
  for (const TermId type : related)
    consider(type, std::nullopt);

  const auto visit = [&](auto& self, DeclId decl) -> void {
    const Decl& d = at(decl);
    if (!d.generics.empty() || !d.isAggregate() || d.has(Trait::Extern))
      return;
    if (const TermId type = selfType(decl);
        !at(type).hasError && !slotOf(decl, d.kind == DeclKind::Struct ? syntax::Type : syntax::Extra))
      consider(type, std::nullopt);
    for (const DeclId member : d.members)
      self(self, member);
  };
  for (const unsigned module : modules[cx->module].reachable.set_bits())
    for (const DeclId decl : modules[ModuleId(module)].declarations)
      visit(visit, decl);
  return found;
}

} // namespace patois::sema
