// The facets of a type: every declaration that gives it members or conformances, as seen from where we stand.
#include "analysis/sema/checker.h"
#include "analysis/stdlib/library.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<DeclId> inheritsItself{39999, "'{0}' inherits from itself"};
constexpr Message<TermId> extendsInterface{30852,
                                           "the interface '{0}' cannot be extended; write 'extension<T : {0}> T'"};
constexpr Message<TermId> extendsOther{30850, "'{0}' cannot be extended"};
constexpr Message<DeclId> tooManyInterfaces{90009, "'{0}' inherits more than 200 interfaces"};

constexpr size_t mostInterfaces = 200;

void addFacet(llvm::SmallVectorImpl<Facet>& facets, Facet facet) {
  auto* known = llvm::find_if(facets, [&](const Facet& other) { return other.reference == facet.reference; });
  if (known == facets.end())
    facets.push_back(facet);
  else
    known->isOptional &= facet.isOptional;
}

} // namespace

void Checker::registerExtensions() {
  while (!unregisteredExtensions.empty()) {
    const DeclId extension = unregisteredExtensions.front();
    unregisteredExtensions.erase(unregisteredExtensions.begin());
    ++extensionsInProgress;
    const TermId target = typeOf(extension);
    --extensionsInProgress;
    const Enter enter(*this, extension);
    if (isInterface(target))
      report(slotOf(extension, syntax::Type), extendsInterface, target);
    else if (at(target).kind == TermKind::Parameter)
      extensions[DeclId()].push_back(extension);
    else if (isKind(target, DeclKind::Struct) || isKind(target, DeclKind::Enum))
      extensions[at(target).decl].push_back(extension);
    else
      report(slotOf(extension, syntax::Type), extendsOther, target);
  }
}

TermId Checker::witnessOf(TermId interface, TermId type) {
  Terms arguments(at(interface).args);
  arguments.push_back(type);
  return terms.named(at(interface).decl, arguments);
}

ArrayRef<TermId> Checker::witnessesOf(DeclId decl) {
  DeclState& s = state(decl);
  if (s.witnessesStep == Progress::Done)
    return s.witnesses;
  const ArrayRef<TermId> bases = basesOf(decl);
  const Enter enter(*this, decl);
  if (s.witnessesStep == Progress::Running) {
    unfinishedFrom = 0;
    return {};
  }
  s.witnessesStep = Progress::Running;
  const llvm::SaveAndRestore nested(nesting, nesting + 1);
  const TermId self = selfType(decl);
  Terms witnesses;
  const auto addWitness = [&](TermId witness) {
    // The last place wins, so that every interface stands after all that derive from it.
    llvm::erase(witnesses, witness);
    witnesses.push_back(witness);
  };
  for (const TermId& whole : bases) {
    for (const TermId base : at(whole).kind == TermKind::Conjunction ? at(whole).args : ArrayRef(whole)) {
      if (!isKind(base, DeclKind::Interface) && (!isKind(base, DeclKind::Struct) || builtinOf(base) != Builtin::None))
        continue;
      if (state(at(base).decl).witnessesStep == Progress::Running && state(at(base).decl).basesStep == Progress::Done) {
        report(decl, inheritsItself, decl);
        s.bases.assign(s.bases.size(), errorTerm);
        break;
      }
      const TermId reference = isInterface(base) ? witnessOf(base, self) : base;
      if (isInterface(base))
        addWitness(reference);
      for (const TermId inherited : witnessesOf(at(base).decl)) {
        const Term& witness = at(substitute(inherited, reference));
        if (witness.kind == TermKind::Named)
          addWitness(witnessOf(terms.named(witness.decl, witness.args.drop_back()), self));
      }
    }
  }
  if (witnesses.size() > mostInterfaces) {
    report(decl, tooManyInterfaces, decl);
    s.bases.assign(s.bases.size(), errorTerm);
    witnesses.clear();
  }
  const bool isComplete =
      s.basesStep == Progress::Done && llvm::none_of(bases, [&](TermId base) {
        return isKind(base, DeclKind::Interface) && state(at(base).decl).witnessesStep != Progress::Done;
      });
  s.witnessesStep = isComplete ? Progress::Done : Progress::NotStarted;
  if (!isComplete) {
    unfinishedFrom = 0;
    return ArrayRef(witnesses).copy(arena);
  }
  s.witnesses.assign(witnesses.begin(), witnesses.end());
  return s.witnesses;
}

ArrayRef<Facet> Checker::facetsOf(TermId type) {
  const Term& term = at(type);
  if (term.hasError)
    return {};
  const std::tuple key(type, term.hasParameters ? state(cx->owner).environment : DeclId(), cx->module);
  if (const auto known = facetCache.find(key); known != facetCache.end())
    return known->second;
  for (const auto& [height, entry] : llvm::enumerate(facetStack)) {
    if (entry.type == type) {
      unfinishedFrom = std::min(unfinishedFrom, height + 1);
      return ArrayRef<Facet>(*entry.facets).copy(arena);
    }
  }
  if (facetStack.size() > maxTermDepth)
    return {};

  llvm::SmallVector<Facet, 32> facets;
  const size_t height = facetStack.size();
  const size_t unfinishedBefore = std::exchange(unfinishedFrom, extensionsInProgress > 0 ? 0 : SIZE_MAX);
  facetStack.push_back({type, &facets});
  if (isInterface(type) || term.kind == TermKind::Opened) {
    addInterfaceFacets(term.kind == TermKind::Opened ? term.args[0] : type, type, false, facets);
  } else if (isAbstract(type)) {
    addPromisedFacets(type, type, facets);
  } else if (isKind(type, DeclKind::Struct) || isKind(type, DeclKind::Enum)) {
    addDeclaredFacets(type, type, facets);
    if (term.hasParameters)
      addPromisedFacets(type, type, facets);
  }
  // An extension of a bare parameter may apply only because of a conformance that another one adds.
  for (size_t count = SIZE_MAX; count != facets.size();) {
    count = facets.size();
    addExtensionFacets({}, type, facets);
  }
  facetStack.pop_back();

  const ArrayRef<Facet> result = ArrayRef<Facet>(facets).copy(arena);
  if (unfinishedFrom > height)
    facetCache[key] = result;
  unfinishedFrom = std::min(unfinishedBefore, unfinishedFrom > height ? SIZE_MAX : unfinishedFrom);
  return result;
}

void Checker::addDeclaredFacets(TermId container, TermId type, llvm::SmallVectorImpl<Facet>& facets) {
  const DeclId decl = at(container).decl;
  addFacet(facets, {container});
  for (const TermId pattern : witnessesOf(decl)) {
    const Term& witness = at(substitute(pattern, container));
    if (witness.kind == TermKind::Named && witness.args.back() == type)
      addFacet(facets, {terms.named(witness.decl, witness.args), container});
  }
  if (at(decl).kind == DeclKind::Extension)
    return;
  addExtensionFacets(container, container, facets);
  const ArrayRef<TermId> bases = basesOf(decl);
  if (at(decl).kind == DeclKind::Struct && !bases.empty() && isKind(bases[0], DeclKind::Struct) &&
      facets.size() < maxTermDepth)
    if (const TermId base = substitute(bases[0], container); isKind(base, DeclKind::Struct))
      addDeclaredFacets(base, type, facets);
}

void Checker::addExtensionFacets(TermId head, TermId type, llvm::SmallVectorImpl<Facet>& facets) {
  const DeclId key = head ? at(head).decl : DeclId();
  if (!key || at(key).module == libraryModule) {
    loadLibrary(Name(stdlib::extensionKey.str() + (key ? at(key).name.str() : "")));
    if (extensionsInProgress == 0)
      registerExtensions();
  }
  for (const DeclId extension : extensions.lookup(key)) {
    const auto isThis = [&](const Facet& facet) { return at(facet.reference).decl == extension; };
    if (!modules[cx->module].reachable.test(at(extension).module.index) || llvm::any_of(facets, isThis))
      continue;
    if (const TermId applied = applyExtension(extension, type))
      addDeclaredFacets(applied, type, facets);
  }
}

void Checker::addInterfaceFacets(TermId interface, TermId type, bool isOptional, llvm::SmallVectorImpl<Facet>& facets) {
  if (at(interface).kind == TermKind::Conjunction) {
    for (const TermId part : at(interface).args)
      addInterfaceFacets(part, type, isOptional, facets);
  } else if (isInterface(interface)) {
    const TermId witness = witnessOf(interface, type);
    addFacet(facets, {witness, {}, isOptional});
    for (const TermId inherited : witnessesOf(at(interface).decl))
      if (const TermId base = substitute(inherited, witness); isKind(base, DeclKind::Interface))
        addFacet(facets, {base, {}, isOptional});
  } else if (interface != type) {
    // A bound that is a struct or another parameter gives whatever that has.
    for (const Facet& facet : facetsOf(interface)) {
      const Term& reference = at(facet.reference);
      const bool isWitness = isKind(facet.reference, DeclKind::Interface);
      addFacet(facets, {isWitness ? witnessOf(terms.named(reference.decl, reference.args.drop_back()), type)
                                  : facet.reference});
    }
  }
}

/// Adds to the facets of `type` what is promised about `subject`, which is that type or equal to it.
void Checker::addPromisedFacets(TermId type, TermId subject, llvm::SmallVectorImpl<Facet>& facets) {
  const Term& term = at(subject);
  if (term.kind == TermKind::Operation && static_cast<TermOp>(term.value) == TermOp::Select) {
    for (const Facet& facet : facetsOf(term.args[1])) {
      const Term& witness = at(facet.reference);
      const TermId interface =
          isKind(facet.reference, DeclKind::Interface) ? terms.named(witness.decl, witness.args.drop_back()) : TermId();
      if (interface && conforms(term.args[2], interface))
        addFacet(facets, {witnessOf(interface, type)});
    }
  } else if (term.kind == TermKind::Each || term.kind == TermKind::Operation) {
    TermId pack = term.args[0];
    while (at(pack).kind == TermKind::Operation)
      pack = at(pack).args[0];
    if (at(pack).kind == TermKind::Expand)
      addInterfaceFacets(at(pack).args[0], type, false, facets);
    subject = pack;
  } else if (isKind(subject, DeclKind::AssociatedType)) {
    for (const Facet& facet : facetsOf(requirementSelf(subject)))
      for (const DeclId same : state(at(facet.reference).decl).names.lookup(at(term.decl).name))
        if (at(same).kind == DeclKind::AssociatedType && same != term.decl && at(same).ownGenericCount == 0)
          for (const TermId bound : basesOf(same))
            addInterfaceFacets(substitute(bound, facet.reference), type, false, facets);
    for (const TermId bound : basesOf(term.decl))
      addInterfaceFacets(substitute(bound, subject), type, false, facets);
  } else if (term.kind == TermKind::Parameter && at(term.decl).has(Trait::This)) {
    const TermId witness = selfTerm(at(term.decl).parent);
    addInterfaceFacets(terms.named(at(witness).decl, at(witness).args.drop_back()), type, false, facets);
    return;
  } else if (term.kind == TermKind::Parameter && at(at(term.decl).parent).kind == DeclKind::Namespace) {
    for (const TermId bound : basesOf(term.decl))
      addInterfaceFacets(bound, type, false, facets);
  }
  Terms equals;
  forEachClause(subject, [&](const Clause& clause) {
    if (clause.kind == Clause::Kind::Conforms && clause.subject == subject)
      addInterfaceFacets(clause.bound, type, clause.isOptional, facets);
    else if (clause.kind == Clause::Kind::Equals && clause.bound == subject && isAbstract(subject))
      equals.push_back(clause.subject);
  });
  if (subject == type)
    for (const TermId other : equals)
      addPromisedFacets(type, other, facets);
}

// The clauses that may speak of a term: those around where we stand, those around its parameter, and, for an
// associated type, those of the interfaces that its owners conform to.
void Checker::forEachClause(TermId subject, llvm::function_ref<void(const Clause&)> visit) {
  llvm::SmallVector<DeclId, 4> seen;
  const auto visitAround = [&](DeclId from) {
    for (DeclId decl = state(from).environment; decl && !llvm::is_contained(seen, decl);
         decl = state(at(decl).parent).environment) {
      seen.push_back(decl);
      for (size_t i = 0; i < clausesOf(decl).size(); ++i)
        visit(Clause(state(decl).clauses[i]));
    }
  };
  if (at(subject).hasParameters)
    visitAround(cx->owner);
  TermId root = subject;
  while (isKind(root, DeclKind::AssociatedType) || at(root).kind == TermKind::Each) {
    const bool isDirect = root == subject;
    root = at(root).kind == TermKind::Each ? at(root).args[0] : requirementSelf(root);
    for (const Facet& facet : facetsOf(root)) {
      if (!isKind(facet.reference, DeclKind::Interface))
        continue;
      const llvm::SmallVector<Clause, 4> clauses(clausesOf(at(facet.reference).decl));
      for (const Clause& clause : clauses) {
        // The subject is rebuilt as it stands: normalising it would ask for this very clause again.
        if (at(clause.subject).decl != at(subject).decl || (isDirect && clause.kind == Clause::Kind::Equals))
          continue;
        const TermId owner = requirementSelf(clause.subject);
        if (owner && (at(owner).kind == TermKind::Parameter) == isDirect &&
            substitute(owner, facet.reference) == requirementSelf(subject))
          visit({clause.kind, clause.isOptional, subject, substitute(clause.bound, facet.reference)});
      }
    }
  }
  if (at(root).kind == TermKind::Parameter)
    visitAround(at(root).decl);
}

const Facet* Checker::findConformance(TermId type, TermId interface) {
  const Term& wanted = at(interface);
  for (const Facet& facet : facetsOf(type)) {
    const Term& witness = at(facet.reference);
    if (witness.decl == wanted.decl && witness.args.take_front(wanted.args.size()) == wanted.args)
      return &facet;
  }
  return nullptr;
}

/// Whether only `where optional` promises the conformance, and no `if (T is I)` around us has tested it.
bool Checker::isUntested(TermId witness) {
  const TermId type = at(witness).args.back();
  const auto isOptional = [&](const Facet& facet) { return facet.reference == witness && facet.isOptional; };
  const auto implies = [&](TermId tested) {
    return at(tested).args.back() == type && conforms(terms.named(at(tested).decl, at(tested).args.drop_back()),
                                                      terms.named(at(witness).decl, at(witness).args.drop_back()));
  };
  return cx->treeNumber != 0 && llvm::any_of(facetsOf(type), isOptional) && llvm::none_of(cx->tested, implies);
}

bool Checker::conforms(TermId type, TermId interface) {
  const Term& term = at(type);
  if (term.hasError || at(interface).hasError || type == interface)
    return true;
  if (at(interface).kind == TermKind::Conjunction)
    return llvm::all_of(at(interface).args, [&](TermId part) { return conforms(type, part); });
  if (term.kind == TermKind::Pack)
    return llvm::all_of(term.args, [&](TermId element) { return conforms(element, interface); });
  if (isPack(type))
    return conforms(applyEqualities(elementOf(type)), interface);
  if (at(interface).kind == TermKind::Named)
    return findConformance(type, interface) != nullptr;
  bool isPromised = false;
  forEachClause(type, [&](const Clause& clause) { isPromised |= clause.subject == type && clause.bound == interface; });
  return isPromised;
}

bool Checker::conforms(TermId type, StringRef libraryInterface) {
  return !at(type).hasError && conforms(type, libraryType(libraryInterface));
}

} // namespace patois::sema
