// Substitution, and the normal forms of associated types and packs.
#include "analysis/sema/checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {

TermId Checker::selfTerm(DeclId decl) {
  TermId& self = state(decl).self;
  if (self)
    return self;
  const Decl& d = at(decl);
  if (d.kind == DeclKind::TypeParameter || d.kind == DeclKind::ValueParameter)
    return self = terms.parameter(decl);
  Terms arguments;
  for (const DeclId generic : d.generics)
    arguments.push_back(terms.parameter(generic));
  return self = terms.named(decl, arguments);
}

TermId Checker::selfType(DeclId container) {
  const Decl& d = at(container);
  if (d.kind == DeclKind::Interface)
    return terms.parameter(d.generics.back());
  return d.kind == DeclKind::Extension ? typeOf(container) : selfTerm(container);
}

TermId Checker::substitute(TermId term, DeclId decl, ArrayRef<TermId> arguments) {
  const ArrayRef<DeclId> parameters = decl ? ArrayRef(at(decl).generics) : ArrayRef<DeclId>();
  return substitute(term, Substitution{parameters.take_front(arguments.size()), arguments});
}

TermId Checker::substitute(TermId term, const Substitution& substitution) {
  if (!term)
    return term;
  const Term& t = at(term);
  if (const auto* match = llvm::find(substitution.from, term); match != substitution.from.end())
    return substitution.to[match - substitution.from.begin()];
  if (!t.hasParameters && substitution.from.empty() && !isLinking)
    return term;

  if (t.kind == TermKind::Parameter) {
    const auto* match = llvm::find(substitution.parameters, t.decl);
    const TermId argument =
        match == substitution.parameters.end() ? term : substitution.arguments[match - substitution.parameters.begin()];
    return !argument ? errorTerm : argument == term ? applyEqualities(term) : argument;
  }
  if (t.kind == TermKind::Expand)
    return substituteExpansion(term, substitution);
  if (t.kind == TermKind::Each) {
    Substitution whole = substitution;
    whole.element = -1;
    const TermId pack = substitute(t.args[0], whole);
    if (at(pack).kind != TermKind::Pack || substitution.element < 0)
      return elementOf(pack);
    const auto index = static_cast<size_t>(substitution.element);
    const TermId element = index < at(pack).args.size() ? at(pack).args[index] : errorTerm;
    return isPack(element) ? elementOf(element) : element;
  }

  Terms arguments;
  for (const TermId argument : t.args)
    arguments.push_back(substitute(argument, substitution));
  switch (t.kind) {
  case TermKind::Named: return named(t.decl, arguments);
  case TermKind::Operation: return operation(static_cast<TermOp>(t.value), arguments);
  case TermKind::Pack: return packOf(arguments);
  default: return terms.get(t.kind, t.decl, t.value, arguments);
  }
}

TermId Checker::substituteExpansion(TermId term, const Substitution& substitution) {
  const TermId pattern = at(term).args[0];
  Substitution inner = substitution;
  inner.element = -1;
  const TermId pack = substitute(at(term).args[1], inner);
  if (at(pack).kind != TermKind::Pack)
    return expansionOf(substitute(pattern, inner), pack);
  Terms elements;
  for (const TermId element : at(pack).args) {
    ++inner.element;
    const TermId result = substitute(pattern, inner);
    elements.push_back(isPack(element) ? expansionOf(result, element) : result);
  }
  return packOf(elements);
}

TermId Checker::packOf(ArrayRef<TermId> elements) {
  Terms flat;
  for (const TermId element : elements) {
    if (at(element).kind == TermKind::Pack)
      llvm::append_range(flat, at(element).args);
    else
      flat.push_back(element);
  }
  return flat.size() == 1 && isPack(flat[0]) ? flat[0] : terms.compound(TermKind::Pack, flat);
}

TermId Checker::expansionOf(TermId pattern, TermId pack) {
  if (at(pattern).kind == TermKind::Each)
    return at(pattern).args[0];
  if (at(pack).kind == TermKind::Expand)
    pack = at(pack).args[1];
  const TermId expansion = terms.compound(TermKind::Expand, {pattern, pack});
  return at(pack).kind == TermKind::Pack ? substituteExpansion(expansion, {}) : expansion;
}

TermId Checker::elementOf(TermId pack) {
  if (at(pack).hasError)
    return errorTerm;
  return at(pack).kind == TermKind::Expand ? at(pack).args[0] : terms.compound(TermKind::Each, {pack});
}

TermId Checker::named(DeclId decl, ArrayRef<TermId> arguments) {
  const TermId term = terms.named(decl, arguments);
  const Decl& d = at(decl);
  // A term that holds another twice is small, but printing or substituting it takes time for each part.
  constexpr uint16_t mostParts = 10'000;
  if (at(term).parts > mostParts) {
    constexpr Message<DeclId> tooLarge{90007, "the generic arguments of '{0}' have more than 10,000 parts"};
    const Enter enter(*this, decl);
    report(decl, tooLarge, decl);
    return errorTerm;
  }
  if (at(term).depth > maxTermDepth) {
    constexpr Message<DeclId> tooDeep{39997,
                                      "'{0}' is nested in itself too deeply; its generic recursion may never end"};
    const Enter enter(*this, decl);
    report(decl, tooDeep, decl);
    return errorTerm;
  }
  if (isLinking && d.has(Trait::Extern) && (d.kind == DeclKind::Struct || d.kind == DeclKind::Global))
    return linkedTerm(term);
  if (d.kind != DeclKind::AssociatedType && !(d.kind == DeclKind::Global && isRequirement(decl)))
    return term;
  if (at(term).hasError)
    return errorTerm;
  if (recursionDepth > maxTermDepth)
    return term;
  const llvm::SaveAndRestore depth(recursionDepth, recursionDepth + 1);
  const TermId resolved = resolveAssociated(term);
  return resolved == term ? applyEqualities(term) : resolved;
}

TermId Checker::resolveAssociated(TermId term) {
  const Decl& d = at(at(term).decl);
  const TermId self = requirementSelf(term);
  const auto step = [&](TermId to, DeclId because) {
    if (explanation)
      explanation->push_back({term, to, because});
    return to;
  };
  if (d.module == libraryModule && d.name == "Differential" && at(self).decl == at(term).decl)
    return step(self, d.parent);

  const ArrayRef<Facet> facets = facetsOf(self);
  for (const Facet& facet : facets) {
    if (!isKind(facet.reference, DeclKind::Interface))
      continue;
    const DeclId interface = at(facet.reference).decl;
    for (const Clause& clause : clausesOf(interface)) {
      if (clause.kind != Clause::Kind::Equals || at(clause.subject).decl != at(term).decl)
        continue;
      const auto matches = [&](TermId pattern, TermId argument) {
        return substitute(pattern, facet.reference) == argument;
      };
      const ArrayRef<TermId> patterns = at(clause.subject).args;
      // Deeper subjects (`A.B == int`) are tried when B of this type's A is formed.
      if (at(requirementSelf(clause.subject)).kind == TermKind::Parameter &&
          std::equal(patterns.begin(), patterns.end(), at(term).args.begin(), matches))
        return step(substitute(clause.bound, facet.reference), interface);
    }
  }

  const TermId implementation = satisfy(term);
  if (!implementation && (isAbstract(self) || isInterface(self))) {
    // An associated type that a derived interface declares again is the base's, with more bounds.
    const TermId witness = terms.named(d.parent, at(term).args.take_front(at(d.parent).generics.size()));
    for (const TermId inherited : llvm::reverse(witnessesOf(d.parent)))
      for (const DeclId same : state(at(inherited).decl).names.lookup(d.name))
        if (at(same).kind == d.kind && same != at(term).decl && d.ownGenericCount == 0 && at(same).ownGenericCount == 0)
          return named(same, at(substitute(inherited, witness)).args);
    return term;
  }
  if (!implementation)
    return term;
  if (d.kind == DeclKind::Global) {
    const TermId value = at(implementation).hasError ? errorTerm : constantOf(implementation);
    return value ? value : term;
  }
  const Facet* conformance =
      explanation
          ? findConformance(self, terms.named(d.parent, at(term).args.take_front(at(d.parent).generics.size() - 1)))
          : nullptr;
  return step(implementation, conformance && conformance->origin ? at(conformance->origin).decl : d.parent);
}

TermId Checker::applyEqualities(TermId term) {
  if (at(term).kind == TermKind::Parameter && at(at(term).decl).has(Trait::This))
    return term;
  TermId result = term;
  const auto visit = [&](const Clause& clause) {
    if (clause.kind == Clause::Kind::Equals && !clause.isOptional && clause.subject == term && result == term)
      result = clause.bound;
  };
  forEachClause(term, visit);
  if (result == term || recursionDepth > maxTermDepth)
    return result;
  const llvm::SaveAndRestore depth(recursionDepth, recursionDepth + 1);
  return substitute(result, Substitution{});
}

// An `extern` type or constant stands for the `export` of its name, or else for its own default.
TermId Checker::linkedTerm(TermId term) {
  const DeclId decl = definitionOf(at(term).decl);
  const TermId linked = terms.named(decl, at(term).args);
  if (at(decl).kind == DeclKind::Global) {
    const TermId value = constantOf(decl);
    return value ? substitute(value, linked) : linked;
  }
  const bool isAlias = at(decl).kind == DeclKind::TypeAlias || slotOf(decl, syntax::Type);
  return isAlias ? substitute(typeOf(decl), linked) : linked;
}

} // namespace patois::sema
