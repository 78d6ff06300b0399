// Substitution, and the normal forms of associated types and packs.
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

TermId substituteExpansion(Context& cx, TermId term, const Substitution& substitution) {
  const TermId pattern = cx[term].args[0];
  Substitution inner = substitution;
  inner.element = -1;
  const TermId pack = substitute(cx, cx[term].args[1], inner);
  if (cx[pack].kind != TermKind::Pack)
    return expansionOf(cx, substitute(cx, pattern, inner), pack);
  Terms elements;
  for (const TermId element : cx[pack].args) {
    ++inner.element;
    const TermId result = substitute(cx, pattern, inner);
    elements.push_back(isPack(cx, element) ? expansionOf(cx, result, element) : result);
  }
  return packOf(cx, elements);
}

TermId resolveAssociated(Context& cx, TermId term) {
  const Decl& d = cx[cx[term].decl];
  const TermId self = requirementSelf(cx, term);
  const auto step = [&](TermId to, DeclId because) {
    if (cx.inquiry.explanation)
      cx.inquiry.explanation->push_back({term, to, because});
    return to;
  };
  if (d.module == libraryModule && d.name == "Differential" && cx[self].decl == cx[term].decl)
    return step(self, d.parent);

  const ArrayRef<Facet> facets = facetsOf(cx, self);
  for (const Facet& facet : facets) {
    if (!isKind(cx, facet.reference, DeclKind::Interface))
      continue;
    const DeclId interface = cx[facet.reference].decl;
    for (const Clause& clause : clausesOf(cx, interface)) {
      if (clause.kind != Clause::Kind::Equals || cx[clause.subject].decl != cx[term].decl)
        continue;
      const auto matches = [&](TermId pattern, TermId argument) {
        return substitute(cx, pattern, facet.reference) == argument;
      };
      const ArrayRef<TermId> patterns = cx[clause.subject].args;
      // Deeper subjects (`A.B == int`) are tried when B of this type's A is formed.
      if (cx[requirementSelf(cx, clause.subject)].kind == TermKind::Parameter &&
          std::equal(patterns.begin(), patterns.end(), cx[term].args.begin(), matches))
        return step(substitute(cx, clause.bound, facet.reference), interface);
    }
  }

  const TermId implementation = satisfy(cx, term);
  if (!implementation && (isAbstract(cx, self) || isInterface(cx, self))) {
    // An associated type that a derived interface declares again is the base's, with more bounds.
    const TermId witness = cx.terms.named(d.parent, cx[term].args.take_front(cx[d.parent].generics.size()));
    for (const TermId inherited : llvm::reverse(witnessesOf(cx, d.parent)))
      for (const DeclId same : cx.state(cx[inherited].decl).names.lookup(d.name))
        if (cx[same].kind == d.kind && same != cx[term].decl && d.ownGenericCount == 0 && cx[same].ownGenericCount == 0)
          return named(cx, same, cx[substitute(cx, inherited, witness)].args);
    return term;
  }
  if (!implementation)
    return term;
  if (d.kind == DeclKind::Global) {
    const TermId value = cx[implementation].hasError ? errorTerm : constantOf(cx, implementation);
    return value ? value : term;
  }
  const Facet* conformance =
      cx.inquiry.explanation
          ? findConformance(cx, self,
                            cx.terms.named(d.parent, cx[term].args.take_front(cx[d.parent].generics.size() - 1)))
          : nullptr;
  return step(implementation, conformance && conformance->origin ? cx[conformance->origin].decl : d.parent);
}

// An `extern` type or constant stands for the `export` of its name, or else for its own default.
TermId linkedTerm(Context& cx, TermId term) {
  const DeclId decl = definitionOf(cx, cx[term].decl);
  const TermId linked = cx.terms.named(decl, cx[term].args);
  if (cx[decl].kind == DeclKind::Global) {
    const TermId value = constantOf(cx, decl);
    return value ? substitute(cx, value, linked) : linked;
  }
  const bool isAlias = cx[decl].kind == DeclKind::TypeAlias || slotOf(cx, decl, syntax::Type);
  return isAlias ? substitute(cx, typeOf(cx, decl), linked) : linked;
}

} // namespace

TermId selfTerm(Declarations& store, DeclId decl) {
  TermId& self = store.state(decl).self;
  if (self)
    return self;
  const Decl& d = store[decl];
  if (d.kind == DeclKind::TypeParameter || d.kind == DeclKind::ValueParameter)
    return self = store.terms.parameter(decl);
  Terms arguments;
  for (const DeclId generic : d.generics)
    arguments.push_back(store.terms.parameter(generic));
  return self = store.terms.named(decl, arguments);
}

TermId selfType(Context& cx, DeclId container) {
  const Decl& d = cx[container];
  if (d.kind == DeclKind::Interface)
    return cx.terms.parameter(d.generics.back());
  return d.kind == DeclKind::Extension ? typeOf(cx, container) : selfTerm(cx, container);
}

TermId substitute(Context& cx, TermId term, DeclId decl, ArrayRef<TermId> arguments) {
  const ArrayRef<DeclId> parameters = decl ? ArrayRef(cx[decl].generics) : ArrayRef<DeclId>();
  return substitute(cx, term, Substitution{parameters.take_front(arguments.size()), arguments});
}

TermId substitute(Context& cx, TermId term, const Substitution& substitution) {
  if (!term)
    return term;
  const Term& t = cx[term];
  if (const auto* match = llvm::find(substitution.from, term); match != substitution.from.end())
    return substitution.to[match - substitution.from.begin()];
  if (!t.hasParameters && substitution.from.empty() && !cx.inquiry.isLinking)
    return term;

  if (t.kind == TermKind::Parameter) {
    const auto* match = llvm::find(substitution.parameters, t.decl);
    const TermId argument =
        match == substitution.parameters.end() ? term : substitution.arguments[match - substitution.parameters.begin()];
    return !argument ? errorTerm : argument == term ? applyEqualities(cx, term) : argument;
  }
  if (t.kind == TermKind::Expand)
    return substituteExpansion(cx, term, substitution);
  if (t.kind == TermKind::Each) {
    Substitution whole = substitution;
    whole.element = -1;
    const TermId pack = substitute(cx, t.args[0], whole);
    if (cx[pack].kind != TermKind::Pack || substitution.element < 0)
      return elementOf(cx, pack);
    const auto index = static_cast<size_t>(substitution.element);
    const TermId element = index < cx[pack].args.size() ? cx[pack].args[index] : errorTerm;
    return isPack(cx, element) ? elementOf(cx, element) : element;
  }

  Terms arguments;
  for (const TermId argument : t.args)
    arguments.push_back(substitute(cx, argument, substitution));
  switch (t.kind) {
  case TermKind::Named: return named(cx, t.decl, arguments);
  case TermKind::Operation: return operation(cx, static_cast<TermOp>(t.value), arguments);
  case TermKind::Pack: return packOf(cx, arguments);
  default: return cx.terms.get(t.kind, t.decl, t.value, arguments);
  }
}

TermId packOf(Context& cx, ArrayRef<TermId> elements) {
  Terms flat;
  for (const TermId element : elements) {
    if (cx[element].kind == TermKind::Pack)
      llvm::append_range(flat, cx[element].args);
    else
      flat.push_back(element);
  }
  return flat.size() == 1 && isPack(cx, flat[0]) ? flat[0] : cx.terms.compound(TermKind::Pack, flat);
}

TermId expansionOf(Context& cx, TermId pattern, TermId pack) {
  if (cx[pattern].kind == TermKind::Each)
    return cx[pattern].args[0];
  if (cx[pack].kind == TermKind::Expand)
    pack = cx[pack].args[1];
  const TermId expansion = cx.terms.compound(TermKind::Expand, {pattern, pack});
  return cx[pack].kind == TermKind::Pack ? substituteExpansion(cx, expansion, {}) : expansion;
}

TermId elementOf(Context& cx, TermId pack) {
  if (cx[pack].hasError)
    return errorTerm;
  return cx[pack].kind == TermKind::Expand ? cx[pack].args[0] : cx.terms.compound(TermKind::Each, {pack});
}

TermId named(Context& cx, DeclId decl, ArrayRef<TermId> arguments) {
  const TermId term = cx.terms.named(decl, arguments);
  const Decl& d = cx[decl];
  // A term that holds another twice is small, but printing or substituting it takes time for each part.
  constexpr uint16_t mostParts = 10'000;
  if (cx[term].parts > mostParts) {
    constexpr Message<DeclId> tooLarge{90007, "the generic arguments of '{0}' have more than 10,000 parts"};
    Context inner(cx, decl);
    report(inner, decl, tooLarge, decl);
    return errorTerm;
  }
  if (cx[term].depth > maxTermDepth) {
    constexpr Message<DeclId> tooDeep{39997,
                                      "'{0}' is nested in itself too deeply; its generic recursion may never end"};
    Context inner(cx, decl);
    report(inner, decl, tooDeep, decl);
    return errorTerm;
  }
  if (cx.inquiry.isLinking && d.has(Trait::Extern) && (d.kind == DeclKind::Struct || d.kind == DeclKind::Global))
    return linkedTerm(cx, term);
  if (d.kind != DeclKind::AssociatedType && !(d.kind == DeclKind::Global && isRequirement(cx, decl)))
    return term;
  if (cx[term].hasError)
    return errorTerm;
  if (cx.inquiry.recursionDepth > maxTermDepth)
    return term;
  const llvm::SaveAndRestore depth(cx.inquiry.recursionDepth, cx.inquiry.recursionDepth + 1);
  const TermId resolved = resolveAssociated(cx, term);
  return resolved == term ? applyEqualities(cx, term) : resolved;
}

TermId applyEqualities(Context& cx, TermId term) {
  if (cx[term].kind == TermKind::Parameter && cx[cx[term].decl].has(Trait::This))
    return term;
  TermId result = term;
  const auto visit = [&](const Clause& clause) {
    if (clause.kind == Clause::Kind::Equals && !clause.isOptional && clause.subject == term && result == term)
      result = clause.bound;
  };
  forEachClause(cx, term, visit);
  if (result == term || cx.inquiry.recursionDepth > maxTermDepth)
    return result;
  const llvm::SaveAndRestore depth(cx.inquiry.recursionDepth, cx.inquiry.recursionDepth + 1);
  return substitute(cx, result, Substitution{});
}

TermId substitute(Context& cx, TermId term, TermId instance) {
  return substitute(cx, term, cx[instance].decl, cx[instance].args);
}

} // namespace patois::sema
