// Checks that a type or an extension gives everything that its interfaces require.
#include "analysis/sema/checker.h"

namespace patois::sema {
namespace {

constexpr Message<TermId, StringRef, TermId> missing{38100, "'{0}' lacks '{1}', which '{2}' requires"};
constexpr Message<DeclId, StringRef> wrongSignature{38105, "'{0}' does not fit the requirement '{1}'"};
constexpr Message<DeclId, TermId> wrongResult{38106, "'{0}' must return '{1}' to meet its requirement"};
constexpr Message<DeclId> wrongDirection{38108,
                                         "the parameter '{0}' is not passed the way that the requirement passes it"};
constexpr Message<DeclId, TermId> notDifferentiable{
    38110, "'{0}' must be differentiable, because '{1}' requires that; add '[Differentiable]'"};
constexpr Message<DeclId> needsOverride{30853, "'{0}' replaces an interface's default body, so it needs 'override'"};
constexpr Message<TermId, TermId> unmetBound{38029, "'{0}' does not conform to '{1}'"};
constexpr Message<TermId> notOwnDifferential{30096,
                                             "'{0}' is a differential type, so it must be its own 'Differential'"};

} // namespace

void Checker::checkConformances(DeclId decl) {
  const Decl& d = at(decl);
  const TermId self = selfType(decl);
  if (at(self).hasError || d.has(Trait::Extern) ||
      (d.kind == DeclKind::Struct && (!d.has(Trait::Defined) || slotOf(decl, syntax::Type))))
    return;
  const ArrayRef<NodeId> baseNodes = children(slotOf(decl, syntax::Bases));
  for (const TermId witness : witnessesOf(decl)) {
    const DeclId interface = at(witness).decl;
    const TermId interfaceType = terms.named(interface, at(witness).args.drop_back());
    Place where;
    for (const auto& [node, base] : llvm::zip(baseNodes, basesOf(decl)))
      if (!where && isInterface(base) && conforms(base, interfaceType))
        where = place(node);
    // What a base struct or another declaration conforms to is checked there.
    const Facet* facet = findConformance(self, interfaceType);
    if (!where || (facet && facet->origin && at(facet->origin).decl != decl))
      continue;
    for (const DeclId member : at(interface).members) {
      Terms arguments(at(witness).args);
      for (const DeclId generic : at(member).ownGenerics())
        arguments.push_back(terms.parameter(generic));
      if (at(member).kind == DeclKind::Property || at(member).kind == DeclKind::Subscript)
        for (const DeclId accessor : at(member).members)
          checkRequirement(decl, where, terms.named(accessor, arguments));
      else if (isRequirement(member) && at(member).kind != DeclKind::Field && at(member).kind != DeclKind::Using)
        checkRequirement(decl, where, terms.named(member, arguments));
    }
    for (Clause clause : llvm::SmallVector<Clause, 4>(clausesOf(interface))) {
      if (!isKind(clause.subject, DeclKind::AssociatedType) || clause.isOptional)
        continue;
      Terms arguments;
      for (const TermId argument : at(clause.subject).args)
        arguments.push_back(substitute(argument, witness));
      // An equality would hold by rewriting, so the type's own answer is asked for.
      const TermId own =
          clause.kind == Clause::Kind::Equals ? satisfy(terms.named(at(clause.subject).decl, arguments)) : TermId();
      clause.subject = own ? own : substitute(clause.subject, witness);
      clause.bound = substitute(clause.bound, witness);
      if (!holds(clause)) {
        report(where, unmetBound, self, interfaceType);
        note({}, "it needs '" + print(clause.subject) +
                     (clause.kind == Clause::Kind::Equals ? "' to be '" : "' to conform to '") + print(clause.bound) +
                     "'");
      }
    }
  }
}

void Checker::checkRequirement(DeclId decl, Place where, TermId requirement) {
  const DeclId required = at(requirement).decl;
  const TermId implementation = satisfyIn(decl, requirement);
  if (!implementation)
    return;
  if (at(implementation).hasError) {
    if (at(required).kind != DeclKind::AssociatedType || at(named(required, at(requirement).args)).hasError)
      reportUnsatisfied(decl, where, requirement);
    return;
  }
  if (at(required).kind == DeclKind::AssociatedType) {
    const auto declared = state(decl).names.lookup(at(required).name);
    const Place at = declared.empty() ? where : decls[declared[0]].place;
    for (const TermId bound : basesOf(required))
      if (const TermId wanted = substitute(bound, requirement);
          !conforms(implementation, wanted) && decls[required].ownGenericCount == 0)
        report(at, unmetBound, implementation, wanted);
    if (decls[decls[required].parent].name == "IDifferentiable" && isKind(implementation, DeclKind::Struct))
      if (const TermId second = differentialOf(implementation);
          second && second != implementation && !terms[second].hasParameters)
        report(where, notOwnDifferential, implementation);
    return;
  }
  if (!at(required).isFunction() || isRequirement(at(implementation).decl))
    return;

  // Behind an adapter stands the member that it calls.
  DeclId member = at(implementation).decl;
  if (const Body* body = at(member).has(Trait::Synthesized) ? state(member).body.get() : nullptr)
    for (uint32_t i = 0; i < body->exprs.size(); ++i)
      if (const Expr& expr = (*body)[ExprId(i)];
          expr.kind == ExprKind::Call && at(at(expr.term).decl).name == at(required).name)
        member = at(expr.term).decl;
  if (at(member).has(Trait::Synthesized) || at(member).module != cx->module)
    return;
  if (at(required).has(Trait::Defined) && !at(member).has(Trait::Override) && at(member).parent == decl &&
      at(required).module != libraryModule)
    report(member, needsOverride, member);
  computeDifferentiability(member);
  const TermId interface =
      terms.named(at(required).parent, at(requirement).args.take_front(at(at(required).parent).generics.size() - 1));
  const bool isOptional =
      attributeOf(required, Attr::MaybeDifferentiable) || attributeOf(at(required).parent, Attr::TreatAsDifferentiable);
  const bool onlyBackward =
      attributeOf(member, Attr::BackwardDerivative) && !attributeOf(member, Attr::Differentiable) &&
      !attributeOf(member, Attr::BackwardDifferentiable) && !attributeOf(member, Attr::ForwardDifferentiable) &&
      !customDerivativesOf(member).forward && attributeOf(required, Attr::BackwardDifferentiable);
  if (!isOptional && (declaredSignature(member).differentiability == Differentiability::None || onlyBackward) &&
      declaredDifferentiability(required) != Differentiability::None)
    report(member, notDifferentiable, member, interface);
}

void Checker::reportUnsatisfied(DeclId decl, Place where, TermId requirement) {
  const DeclId required =
      at(at(requirement).decl).kind == DeclKind::Accessor ? at(at(requirement).decl).parent : at(requirement).decl;
  const DeclId interface = at(required).parent;
  const TermId self = selfType(decl);
  Overloads members = lookupMember(self, at(required).name);
  llvm::erase_if(members.items, [&](const Found& found) { return isRequirement(found.decl); });
  const Signature wanted = at(required).isFunction() ? signatureOf(requirement) : Signature{.result = voidType()};
  const auto isBroken = [&](const Signature& s) {
    return at(s.result).hasError || llvm::any_of(s.parameters, [&](auto& p) { return at(p.type).hasError; });
  };
  if (isBroken(wanted) || llvm::any_of(members.items, [&](const Found& f) {
        return at(f.decl).isFunction() ? isBroken(declaredSignature(f.decl))
                                       : at(f.decl).kind == DeclKind::TypeAlias && at(typeOf(f.decl)).hasError;
      })) {
    absorb();
    return;
  }
  const std::string description = printDeclaration(terms.named(required, at(requirement).args));
  const DeclId member = members.items.size() == 1 ? members.items[0].decl : DeclId();
  if (!member || !at(member).isFunction() || !at(required).isFunction() || at(member).module != cx->module) {
    report(where, missing, self, description,
           terms.named(interface, at(requirement).args.take_front(at(interface).generics.size() - 1)));
  } else {
    const TermId aligned = alignGenerics(members.items[0], required);
    const Signature given = aligned ? signatureOf(aligned) : Signature{};
    const auto pairs = llvm::zip(given.explicitParameters(), wanted.explicitParameters());
    const bool typesAgree =
        aligned && given.explicitParameters().size() == wanted.explicitParameters().size() &&
        llvm::all_of(pairs, [](auto pair) { return std::get<0>(pair).type == std::get<1>(pair).type; });
    const auto differing =
        llvm::find_if(pairs, [](auto pair) { return std::get<0>(pair).passing != std::get<1>(pair).passing; });
    if (typesAgree && differing != pairs.end())
      report(std::get<0>(*differing).decl, wrongDirection, std::get<0>(*differing).decl);
    else if (typesAgree && !classifyTypes(given.result, wanted.result))
      report(member, wrongResult, member, wanted.result);
    else
      report(member, wrongSignature, member, description);
  }
  note(at(required).place, "the requirement is declared here");
}

} // namespace patois::sema
