// The facets of a type: every declaration that gives it members or conformances, as seen from where we stand.
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/items.h"
#include "analysis/sema/store/resolve.h"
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

auto facetKey(Context& cx, TermId type) {
  const DeclId environment = cx[type].hasParameters ? cx.state(cx.owner).environment : DeclId();
  return std::tuple(type, environment, cx.reach().view, static_cast<unsigned>(cx.inquiry.isLinking));
}

/// As written: resolving them here would need the extensions that are still being registered.
bool hasBounds(const Context& cx, DeclId extension) {
  const auto isBounded = [&](DeclId generic) { return static_cast<bool>(cx.child(cx[generic].place.node, 0)); };
  return !cx.children(slotOf(cx, extension, syntax::Where)).empty() ||
         llvm::any_of(cx[extension].ownGenerics(), isBounded);
}

void addFacet(llvm::SmallVectorImpl<Facet>& facets, Facet facet) {
  auto* known = llvm::find_if(facets, [&](const Facet& other) { return other.reference == facet.reference; });
  if (known == facets.end())
    facets.push_back(facet);
  else
    known->isOptional &= facet.isOptional;
}

void addDeclaredFacets(Context& cx, TermId container, TermId type, llvm::SmallVectorImpl<Facet>& facets);

void addExtensionFacets(Context& cx, TermId head, TermId type, llvm::SmallVectorImpl<Facet>& facets) {
  const DeclId key = head ? cx[head].decl : DeclId();
  if (!key || cx[key].module == libraryModule) {
    loadLibrary(cx, Name(stdlib::extensionKey.str() + (key ? cx[key].name.str() : "")));
    if (cx.inquiry.extensionsInProgress == 0)
      registerExtensions(cx);
  }
  auto extensions = cx.store.extensions.lookup(key);
  llvm::erase_if(extensions, [&](DeclId extension) { return !cx.reach().reaches(cx[extension].module); });
  sortByModule(cx, extensions);
  for (const DeclId extension : extensions) {
    const auto isThis = [&](const Facet& facet) { return cx[facet.reference].decl == extension; };
    if (llvm::any_of(facets, isThis))
      continue;
    if (const TermId applied = applyExtension(cx, extension, type))
      addDeclaredFacets(cx, applied, type, facets);
  }
}

void addDeclaredFacets(Context& cx, TermId container, TermId type, llvm::SmallVectorImpl<Facet>& facets) {
  const DeclId decl = cx[container].decl;
  addFacet(facets, {container});
  for (const TermId pattern : witnessesOf(cx, decl)) {
    const Term& witness = cx[substitute(cx, pattern, container)];
    if (witness.kind == TermKind::Named && witness.args.back() == type)
      addFacet(facets, {cx.terms.named(witness.decl, witness.args), container});
  }
  if (cx[decl].kind == DeclKind::Extension)
    return;
  addExtensionFacets(cx, container, container, facets);
  const ArrayRef<TermId> bases = basesOf(cx, decl);
  if (cx[decl].kind == DeclKind::Struct && !bases.empty() && isKind(cx, bases[0], DeclKind::Struct) &&
      facets.size() < maxTermDepth)
    if (const TermId base = substitute(cx, bases[0], container); isKind(cx, base, DeclKind::Struct))
      addDeclaredFacets(cx, base, type, facets);
}

void addInterfaceFacets(Context& cx, TermId interface, TermId type, bool isOptional,
                        llvm::SmallVectorImpl<Facet>& facets) {
  if (cx[interface].kind == TermKind::Conjunction) {
    for (const TermId part : cx[interface].args)
      addInterfaceFacets(cx, part, type, isOptional, facets);
  } else if (isInterface(cx, interface)) {
    const TermId witness = witnessOf(cx, interface, type);
    addFacet(facets, {witness, {}, isOptional});
    for (const TermId inherited : witnessesOf(cx, cx[interface].decl))
      if (const TermId base = substitute(cx, inherited, witness); isKind(cx, base, DeclKind::Interface))
        addFacet(facets, {base, {}, isOptional});
  } else if (interface != type) {
    // A bound that is a struct or another parameter gives whatever that has.
    for (const Facet& facet : facetsOf(cx, interface)) {
      const Term& reference = cx[facet.reference];
      const bool isWitness = isKind(cx, facet.reference, DeclKind::Interface);
      addFacet(facets, {isWitness ? witnessOf(cx, cx.terms.named(reference.decl, reference.args.drop_back()), type)
                                  : facet.reference});
    }
  }
}

/// Adds to the facets of `type` what is promised about `subject`, which is that type or equal to it.
void addPromisedFacets(Context& cx, TermId type, TermId subject, llvm::SmallVectorImpl<Facet>& facets) {
  const Term& term = cx[subject];
  if (term.kind == TermKind::Operation && static_cast<TermOp>(term.value) == TermOp::Select) {
    for (const Facet& facet : facetsOf(cx, term.args[1])) {
      const Term& witness = cx[facet.reference];
      const TermId interface = isKind(cx, facet.reference, DeclKind::Interface)
                                   ? cx.terms.named(witness.decl, witness.args.drop_back())
                                   : TermId();
      if (interface && conforms(cx, term.args[2], interface))
        addFacet(facets, {witnessOf(cx, interface, type)});
    }
  } else if (term.kind == TermKind::Each || term.kind == TermKind::Operation) {
    TermId pack = term.args[0];
    while (cx[pack].kind == TermKind::Operation)
      pack = cx[pack].args[0];
    if (cx[pack].kind == TermKind::Expand)
      addInterfaceFacets(cx, cx[pack].args[0], type, false, facets);
    subject = pack;
  } else if (isKind(cx, subject, DeclKind::AssociatedType)) {
    for (const Facet& facet : facetsOf(cx, requirementSelf(cx, subject)))
      for (const DeclId same : cx.state(cx[facet.reference].decl).names.lookup(cx[term.decl].name))
        if (cx[same].kind == DeclKind::AssociatedType && same != term.decl && cx[same].ownGenericCount == 0)
          for (const TermId bound : basesOf(cx, same))
            addInterfaceFacets(cx, substitute(cx, bound, facet.reference), type, false, facets);
    for (const TermId bound : basesOf(cx, term.decl))
      addInterfaceFacets(cx, substitute(cx, bound, subject), type, false, facets);
  } else if (term.kind == TermKind::Parameter && cx[term.decl].has(Trait::This)) {
    const TermId witness = selfTerm(cx, cx[term.decl].parent);
    addInterfaceFacets(cx, cx.terms.named(cx[witness].decl, cx[witness].args.drop_back()), type, false, facets);
    return;
  } else if (term.kind == TermKind::Parameter && cx[cx[term.decl].parent].kind == DeclKind::Namespace) {
    for (const TermId bound : basesOf(cx, term.decl))
      addInterfaceFacets(cx, bound, type, false, facets);
  }
  Terms equals;
  forEachClause(cx, subject, [&](const Clause& clause) {
    if (clause.kind == Clause::Kind::Conforms && clause.subject == subject)
      addInterfaceFacets(cx, clause.bound, type, clause.isOptional, facets);
    else if (clause.kind == Clause::Kind::Equals && clause.bound == subject && isAbstract(cx, subject))
      equals.push_back(clause.subject);
  });
  if (subject == type)
    for (const TermId other : equals)
      addPromisedFacets(cx, type, other, facets);
}

} // namespace

void registerExtensions(Context& cx) {
  while (!cx.store.unregisteredExtensions.empty()) {
    const DeclId extension = cx.store.unregisteredExtensions.front();
    cx.store.unregisteredExtensions.erase(cx.store.unregisteredExtensions.begin());
    ++cx.inquiry.extensionsInProgress;
    const TermId target = typeOf(cx, extension);
    --cx.inquiry.extensionsInProgress;
    Context inner(cx, extension);
    if (isInterface(inner, target))
      report(inner, slotOf(inner, extension, syntax::Type), extendsInterface, target);
    else if (inner[target].kind == TermKind::Parameter &&
             (inner.module == libraryModule || hasBounds(inner, extension)))
      inner.store.extensions[DeclId()].push_back(extension);
    else if (isKind(inner, target, DeclKind::Struct) || isKind(inner, target, DeclKind::Enum))
      inner.store.extensions[inner[target].decl].push_back(extension);
    else
      report(inner, slotOf(inner, extension, syntax::Type), extendsOther, target);
  }
}

TermId witnessOf(Declarations& store, TermId interface, TermId type) {
  Terms arguments(store[interface].args);
  arguments.push_back(type);
  return store.terms.named(store[interface].decl, arguments);
}

ArrayRef<TermId> witnessesOf(Context& caller, DeclId decl) {
  DeclState& s = caller.state(decl);
  if (s.witnessesStep == Progress::Done)
    return s.witnesses;
  const ArrayRef<TermId> bases = basesOf(caller, decl);
  Context cx(caller, decl);
  if (s.witnessesStep == Progress::Running) {
    cx.inquiry.unfinishedFrom = 0;
    return {};
  }
  s.witnessesStep = Progress::Running;
  const llvm::SaveAndRestore nested(cx.inquiry.nesting, cx.inquiry.nesting + 1);
  const TermId self = selfType(cx, decl);
  Terms witnesses;
  const auto addWitness = [&](TermId witness) {
    // The last place wins, so that every interface stands after all that derive from it.
    llvm::erase(witnesses, witness);
    witnesses.push_back(witness);
  };
  for (const TermId& whole : bases) {
    for (const TermId base : cx[whole].kind == TermKind::Conjunction ? cx[whole].args : ArrayRef(whole)) {
      if (!isKind(cx, base, DeclKind::Interface) &&
          (!isKind(cx, base, DeclKind::Struct) || builtinOf(cx, base) != Builtin::None))
        continue;
      if (cx.state(cx[base].decl).witnessesStep == Progress::Running &&
          cx.state(cx[base].decl).basesStep == Progress::Done) {
        report(cx, decl, inheritsItself, decl);
        s.bases.assign(s.bases.size(), errorTerm);
        break;
      }
      const TermId reference = isInterface(cx, base) ? witnessOf(cx, base, self) : base;
      if (isInterface(cx, base))
        addWitness(reference);
      for (const TermId inherited : witnessesOf(cx, cx[base].decl)) {
        const Term& witness = cx[substitute(cx, inherited, reference)];
        if (witness.kind == TermKind::Named)
          addWitness(witnessOf(cx, cx.terms.named(witness.decl, witness.args.drop_back()), self));
      }
    }
  }
  if (witnesses.size() > mostInterfaces) {
    report(cx, decl, tooManyInterfaces, decl);
    s.bases.assign(s.bases.size(), errorTerm);
    witnesses.clear();
  }
  const bool isComplete =
      s.basesStep == Progress::Done && llvm::none_of(bases, [&](TermId base) {
        return isKind(cx, base, DeclKind::Interface) && cx.state(cx[base].decl).witnessesStep != Progress::Done;
      });
  s.witnessesStep = isComplete ? Progress::Done : Progress::NotStarted;
  if (!isComplete) {
    cx.inquiry.unfinishedFrom = 0;
    return ArrayRef(witnesses).copy(cx.store.arena);
  }
  s.witnesses.assign(witnesses.begin(), witnesses.end());
  return s.witnesses;
}

void forgetFacetsOf(Context& cx, TermId type) { cx.store.facetCache.erase(facetKey(cx, type)); }

ArrayRef<Facet> facetsOf(Context& cx, TermId type) {
  const Term& term = cx[type];
  if (term.hasError)
    return {};
  const auto key = facetKey(cx, type);
  if (const auto known = cx.store.facetCache.find(key); known != cx.store.facetCache.end())
    return known->second;
  for (const auto& [height, entry] : llvm::enumerate(cx.inquiry.facetStack)) {
    if (entry.type == type) {
      cx.inquiry.unfinishedFrom = std::min(cx.inquiry.unfinishedFrom, height + 1);
      return ArrayRef<Facet>(*entry.facets).copy(cx.store.arena);
    }
  }
  if (cx.inquiry.facetStack.size() > maxTermDepth)
    return {};

  llvm::SmallVector<Facet, 32> facets;
  const size_t height = cx.inquiry.facetStack.size();
  const size_t unfinishedBefore =
      std::exchange(cx.inquiry.unfinishedFrom, cx.inquiry.extensionsInProgress > 0 ? 0 : SIZE_MAX);
  cx.inquiry.facetStack.push_back({type, &facets});
  if (isInterface(cx, type) || term.kind == TermKind::Opened) {
    addInterfaceFacets(cx, term.kind == TermKind::Opened ? term.args[0] : type, type, false, facets);
  } else if (isAbstract(cx, type)) {
    addPromisedFacets(cx, type, type, facets);
  } else if (isKind(cx, type, DeclKind::Struct) || isKind(cx, type, DeclKind::Enum)) {
    addDeclaredFacets(cx, type, type, facets);
    if (term.hasParameters)
      addPromisedFacets(cx, type, type, facets);
  }
  // An extension of a bare parameter may apply only because of a conformance that another one adds.
  for (size_t count = SIZE_MAX; count != facets.size();) {
    count = facets.size();
    addExtensionFacets(cx, {}, type, facets);
  }
  cx.inquiry.facetStack.pop_back();

  const ArrayRef<Facet> result = ArrayRef<Facet>(facets).copy(cx.store.arena);
  if (cx.inquiry.unfinishedFrom > height)
    cx.store.facetCache[key] = result;
  cx.inquiry.unfinishedFrom =
      std::min(unfinishedBefore, cx.inquiry.unfinishedFrom > height ? SIZE_MAX : cx.inquiry.unfinishedFrom);
  return result;
}

// The clauses that may speak of a term: those around where we stand, those around its parameter, and, for an
// associated type, those of the interfaces that its owners conform to.
void forEachClause(Context& cx, TermId subject, llvm::function_ref<void(const Clause&)> visit) {
  llvm::SmallVector<DeclId, 4> seen;
  const auto visitAround = [&](DeclId from) {
    for (DeclId decl = cx.state(from).environment; decl && !llvm::is_contained(seen, decl);
         decl = cx.state(cx[decl].parent).environment) {
      seen.push_back(decl);
      for (size_t i = 0; i < clausesOf(cx, decl).size(); ++i)
        visit(Clause(cx.state(decl).clauses[i]));
    }
  };
  if (cx[subject].hasParameters)
    visitAround(cx.owner);
  TermId root = subject;
  while (isKind(cx, root, DeclKind::AssociatedType) || cx[root].kind == TermKind::Each) {
    const bool isDirect = root == subject;
    root = cx[root].kind == TermKind::Each ? cx[root].args[0] : requirementSelf(cx, root);
    for (const Facet& facet : facetsOf(cx, root)) {
      if (!isKind(cx, facet.reference, DeclKind::Interface))
        continue;
      const llvm::SmallVector<Clause, 4> clauses(clausesOf(cx, cx[facet.reference].decl));
      for (const Clause& clause : clauses) {
        // The subject is rebuilt as it stands: normalising it would ask for this very clause again.
        if (cx[clause.subject].decl != cx[subject].decl || (isDirect && clause.kind == Clause::Kind::Equals))
          continue;
        const TermId owner = requirementSelf(cx, clause.subject);
        if (owner && (cx[owner].kind == TermKind::Parameter) == isDirect &&
            substitute(cx, owner, facet.reference) == requirementSelf(cx, subject))
          visit({clause.kind, clause.isOptional, subject, substitute(cx, clause.bound, facet.reference)});
      }
    }
  }
  if (cx[root].kind == TermKind::Parameter)
    visitAround(cx[root].decl);
}

const Facet* findConformance(Context& cx, TermId type, TermId interface) {
  const Term& wanted = cx[interface];
  for (const Facet& facet : facetsOf(cx, type)) {
    const Term& witness = cx[facet.reference];
    if (witness.decl == wanted.decl && witness.args.take_front(wanted.args.size()) == wanted.args)
      return &facet;
  }
  return nullptr;
}

bool isUntested(Context& cx, TermId witness) {
  const TermId type = cx[witness].args.back();
  const auto isOptional = [&](const Facet& facet) { return facet.reference == witness && facet.isOptional; };
  const auto implies = [&](TermId tested) {
    return cx[tested].args.back() == type && conforms(cx, cx.terms.named(cx[tested].decl, cx[tested].args.drop_back()),
                                                      cx.terms.named(cx[witness].decl, cx[witness].args.drop_back()));
  };
  return cx.treeNumber != 0 && llvm::any_of(facetsOf(cx, type), isOptional) && llvm::none_of(cx.tested, implies);
}

bool conforms(Context& cx, TermId type, TermId interface) {
  const Term& term = cx[type];
  if (term.hasError || cx[interface].hasError || type == interface)
    return true;
  if (cx[interface].kind == TermKind::Conjunction)
    return llvm::all_of(cx[interface].args, [&](TermId part) { return conforms(cx, type, part); });
  if (term.kind == TermKind::Pack)
    return llvm::all_of(term.args, [&](TermId element) { return conforms(cx, element, interface); });
  if (isPack(cx, type))
    return conforms(cx, applyEqualities(cx, elementOf(cx, type)), interface);
  if (cx[interface].kind == TermKind::Named)
    return findConformance(cx, type, interface) != nullptr;
  bool isPromised = false;
  forEachClause(cx, type,
                [&](const Clause& clause) { isPromised |= clause.subject == type && clause.bound == interface; });
  return isPromised;
}

bool conforms(Context& cx, TermId type, StringRef libraryInterface) {
  return !cx[type].hasError && conforms(cx, type, libraryType(cx, libraryInterface));
}

} // namespace patois::sema
