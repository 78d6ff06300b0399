// Checks that a type or an extension gives everything that its interfaces require.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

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
constexpr Message<DeclId> overridesNothing{30854, "'{0}' is an 'override', but it meets no requirement"};
constexpr Message<DeclId, TermId> plainMethod{38105, notDifferentiable.format};

/// Behind an adapter stands the member that it calls.
DeclId memberBehind(Context& cx, TermId implementation, Name name) {
  DeclId member = cx[implementation].decl;
  const Body* body = cx[member].has(Trait::Synthesized) ? cx.state(member).body.get() : nullptr;
  for (uint32_t i = 0; body && i < body->exprs.size(); ++i)
    if (const Expr& expr = (*body)[ExprId(i)];
        expr.kind == ExprKind::Call && cx[expr.term].decl && cx[cx[expr.term].decl].name == name)
      member = cx[expr.term].decl;
  return member;
}

void reportUnsatisfied(Context& cx, DeclId decl, Place where, TermId requirement) {
  const DeclId required =
      cx[cx[requirement].decl].kind == DeclKind::Accessor ? cx[cx[requirement].decl].parent : cx[requirement].decl;
  const DeclId interface = cx[required].parent;
  const TermId self = selfType(cx, decl);
  Overloads members = lookupMember(cx, self, cx[required].name);
  llvm::erase_if(members.items, [&](const Found& found) { return isRequirement(cx, found.decl); });
  const Signature wanted = cx[required].isFunction() ? signatureOf(cx, requirement) : Signature{.result = voidType(cx)};
  const auto isBroken = [&](const Signature& s) {
    return cx[s.result].hasError || llvm::any_of(s.parameters, [&](auto& p) { return cx[p.type].hasError; });
  };
  if (isBroken(wanted) || llvm::any_of(members.items, [&](const Found& f) {
        return cx[f.decl].isFunction() ? isBroken(declaredSignature(cx, f.decl))
                                       : cx[f.decl].kind == DeclKind::TypeAlias && cx[typeOf(cx, f.decl)].hasError;
      })) {
    absorb(cx);
    return;
  }
  const std::string description = printDeclaration(cx, cx.terms.named(required, cx[requirement].args));
  const DeclId member = members.items.size() == 1 ? members.items[0].decl : DeclId();
  if (!member || cx[member].module != cx.module || cx[member].has(Trait::Synthesized)) {
    report(cx, where, missing, self, description,
           cx.terms.named(interface, cx[requirement].args.take_front(cx[interface].generics.size() - 1)));
  } else if (!cx[member].isFunction() || !cx[required].isFunction()) {
    report(cx, member, wrongSignature, member, description);
  } else {
    const TermId aligned = alignGenerics(cx, members.items[0], required);
    const Signature given = aligned ? signatureOf(cx, aligned) : Signature{};
    const auto pairs = llvm::zip(given.explicitParameters(), wanted.explicitParameters());
    const bool typesAgree =
        aligned && given.explicitParameters().size() == wanted.explicitParameters().size() &&
        llvm::all_of(pairs, [](auto pair) { return std::get<0>(pair).type == std::get<1>(pair).type; });
    const auto differing =
        llvm::find_if(pairs, [](auto pair) { return std::get<0>(pair).passing != std::get<1>(pair).passing; });

    if (typesAgree && differing != pairs.end())
      report(cx, std::get<0>(*differing).decl, wrongDirection, std::get<0>(*differing).decl);
    else if (typesAgree && !classifyTypes(cx, given.result, wanted.result))
      report(cx, member, wrongResult, member, wanted.result);
    else
      report(cx, member, wrongSignature, member, description);
  }
  note(cx, cx[required].place, "the requirement is declared here");
}

void checkConstantWitness(Context& cx, TermId requirement, TermId implementation) {
  const DeclId member = cx[implementation].decl;
  if (!isKind(cx, implementation, DeclKind::Global) || cx[member].module != cx.module || cx.module == libraryModule)
    return;

  const TermId given = typeOf(cx, implementation);
  if (!cx[given].hasError && (!cx[member].has(Trait::Const) || given != typeOf(cx, requirement)))
    report(cx, member, wrongSignature, member, printDeclaration(cx, requirement));
}

void checkRequirement(Context& cx, DeclId decl, Place where, TermId requirement) {
  const DeclId required = cx[requirement].decl;
  const TermId implementation = satisfyIn(cx, decl, requirement);
  if (!implementation)
    return;
  if (cx[implementation].hasError) {
    if (cx[required].kind != DeclKind::AssociatedType || cx[named(cx, required, cx[requirement].args)].hasError)
      reportUnsatisfied(cx, decl, where, requirement);
    return;
  }
  if (cx[required].kind == DeclKind::AssociatedType) {
    const auto declared = cx.state(decl).names.lookup(cx[required].name);
    const Place at = declared.empty() ? where : cx[declared[0]].place;
    for (const TermId bound : basesOf(cx, required))
      if (const TermId wanted = substitute(cx, bound, requirement);
          !conforms(cx, implementation, wanted) && cx[required].ownGenericCount == 0)
        report(cx, at, unmetBound, implementation, wanted);
    if (cx[cx[required].parent].name == "IDifferentiable" && isKind(cx, implementation, DeclKind::Struct))
      if (const TermId second = differentialOf(cx, implementation);
          second && second != implementation && !cx.terms[second].hasParameters)
        report(cx, where, notOwnDifferential, implementation);
    return;
  }
  if (cx[required].kind == DeclKind::Global)
    checkConstantWitness(cx, requirement, implementation);
  if (!cx[required].isFunction() || isRequirement(cx, cx[implementation].decl))
    return;

  const DeclId member = memberBehind(cx, implementation, cx[required].name);
  if (cx[member].has(Trait::Synthesized) || cx[member].module != cx.module)
    return;
  if (cx[required].has(Trait::Defined) && !cx[member].has(Trait::Override) && cx[member].parent == decl &&
      cx[required].module != libraryModule)
    report(cx, member, needsOverride, member);

  const TermId interface =
      cx.terms.named(cx[required].parent, cx[requirement].args.take_front(cx[cx[required].parent].generics.size() - 1));
  const bool isOptional = attributeOf(cx, required, Attr::MaybeDifferentiable) ||
                          attributeOf(cx, cx[required].parent, Attr::TreatAsDifferentiable);
  const bool onlyBackward =
      attributeOf(cx, member, Attr::BackwardDerivative) && !attributeOf(cx, member, Attr::Differentiable) &&
      !attributeOf(cx, member, Attr::BackwardDifferentiable) && !attributeOf(cx, member, Attr::ForwardDifferentiable) &&
      !customDerivativesOf(cx, member).forward && attributeOf(cx, required, Attr::BackwardDifferentiable);
  if (isOptional || (differentiabilityOf(cx, member) >= declaredDifferentiability(cx, required) && !onlyBackward))
    return;

  // The reference's number depends on whether the requirement differentiates all that the member takes.
  const bool ignoresThis = isInstanceMember(cx, required) && !conforms(cx, interface, "IDifferentiable");
  const bool isPlain = differentiabilityOf(cx, member) == Differentiability::None;
  report(cx, member, ignoresThis && isPlain ? plainMethod : notDifferentiable, member, interface);
}

} // namespace

void validateOverride(Context& cx, DeclId member) {
  const DeclId container = cx[member].parent;
  const TermId self = selfType(cx, container);
  const auto isBroken = [&](TermId term) { return cx[term].hasError; };
  if (isBroken(self) || llvm::any_of(basesOf(cx, container), isBroken))
    return;

  for (const Found& found : lookupMember(cx, self, cx[member].name).items) {
    if (!isRequirement(cx, found.decl) || !cx[found.decl].isFunction())
      continue;

    // A requirement that is not met has been reported.
    const TermId implementation = satisfy(cx, alignGenerics(cx, found, found.decl));
    if (!implementation || isBroken(implementation) || memberBehind(cx, implementation, cx[member].name) == member)
      return;
  }
  report(cx, member, overridesNothing, member);
}

void checkConformances(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const TermId self = selfType(cx, decl);
  if (cx[self].hasError || d.has(Trait::Extern) ||
      (d.kind == DeclKind::Struct && (!d.has(Trait::Defined) || slotOf(cx, decl, syntax::Type))))
    return;
  const ArrayRef<NodeId> baseNodes = cx.children(slotOf(cx, decl, syntax::Bases));
  for (const TermId witness : witnessesOf(cx, decl)) {
    const DeclId interface = cx[witness].decl;
    const TermId interfaceType = cx.terms.named(interface, cx[witness].args.drop_back());
    Place where;
    for (const auto& [node, base] : llvm::zip(baseNodes, basesOf(cx, decl)))
      if (!where && isInterface(cx, base) && conforms(cx, base, interfaceType))
        where = cx.place(node);
    // What a base struct or another declaration conforms to is checked there.
    const Facet* facet = findConformance(cx, self, interfaceType);
    if (!where || (facet && facet->origin && cx[facet->origin].decl != decl))
      continue;
    for (const DeclId member : cx[interface].members) {
      Terms arguments(cx[witness].args);
      for (const DeclId generic : cx[member].ownGenerics())
        arguments.push_back(cx.terms.parameter(generic));
      if (cx[member].kind == DeclKind::Property || cx[member].kind == DeclKind::Subscript)
        for (const DeclId accessor : cx[member].members)
          checkRequirement(cx, decl, where, cx.terms.named(accessor, arguments));
      else if (isRequirement(cx, member) && cx[member].kind != DeclKind::Field && cx[member].kind != DeclKind::Using)
        checkRequirement(cx, decl, where, cx.terms.named(member, arguments));
    }
    for (Clause clause : llvm::SmallVector<Clause, 4>(clausesOf(cx, interface))) {
      if (!isKind(cx, clause.subject, DeclKind::AssociatedType) || clause.isOptional)
        continue;
      Terms arguments;
      for (const TermId argument : cx[clause.subject].args)
        arguments.push_back(substitute(cx, argument, witness));
      // An equality would hold by rewriting, so the type's own answer is asked for.
      const TermId own = clause.kind == Clause::Kind::Equals
                             ? satisfy(cx, cx.terms.named(cx[clause.subject].decl, arguments))
                             : TermId();
      clause.subject = own ? own : substitute(cx, clause.subject, witness);
      clause.bound = substitute(cx, clause.bound, witness);
      if (!holds(cx, clause)) {
        report(cx, where, unmetBound, self, interfaceType);
        note(cx, {},
             "it needs '" + print(cx, clause.subject) +
                 (clause.kind == Clause::Kind::Equals ? "' to be '" : "' to conform to '") + print(cx, clause.bound) +
                 "'");
      }
    }
  }
}

} // namespace patois::sema
