// Checks a declaration against the language's rules for its kind, beyond what resolving it finds.
#include "analysis/sema/checker.h"

namespace patois::sema {
namespace {

constexpr Message<DeclId> redeclared{30200, "'{0}' is declared already"};
constexpr Message<DeclId> redefined{30201, "'{0}' has a body already"};
constexpr Message<DeclId> resultDiffers{30202, "'{0}' is declared already, with another result type"};
constexpr Message<DeclId, DeclId> moreVisibleThanParent{30601,
                                                        "'{0}' cannot be more visible than '{1}', which contains it"};
constexpr Message<DeclId> misplacedPrivate{30603, "only a member of a struct can be private, and '{0}' is not one"};
constexpr Message<DeclId, DeclId> exposesType{30604, "'{0}' uses '{1}', which is less visible than it is"};
constexpr Message<DeclId> packNotLast{30522, "the pack '{0}' must come after every other generic parameter"};
constexpr Message<TermId> badValueType{30624, "a generic value must be an integer, a bool or an enum, not '{0}'"};
constexpr Message<DeclId> boundUsesLater{30117,
                                         "this bound uses '{0}', which is declared after it; use a 'where' clause"};
constexpr Message<DeclId> defaultUsesLater{30122, "this default uses '{0}', which is declared after it"};
constexpr Message<TermId, TermId> defaultMissesBound{38029, "'{0}' does not conform to '{1}'"};
constexpr Message<DeclId> unusedGeneric{
    30855, "'{0}' does not occur in the type that is extended, so it can never be inferred"};
constexpr Message<TermId> badInterfaceBase{30810, "an interface can only inherit from interfaces, not from '{0}'"};
constexpr Message<TermId> badStructBase{30811, "a struct can only list interfaces here, not '{0}'"};
constexpr Message<TermId> badEnumBase{30812, "an enum's base must be an integer type or an interface, not '{0}'"};
constexpr Message<TermId> badExtensionBase{30813, "an extension can only add interfaces, not '{0}'"};
constexpr Message<TermId> baseNotFirst{30820, "the base struct '{0}' must be listed first"};
constexpr Message<TermId> sealedBase{30830, "'{0}' is sealed: only its own module may conform to it"};
constexpr Message<DeclId> containsItself{41001, "'{0}' contains itself, so it would have no end"};
constexpr Message<> comAssociatedType{31122, "a COM interface cannot have associated types"};
constexpr Message<TermId> comStruct{31124, "only a class can implement the COM interface '{0}'"};
constexpr Message<TermId> comBase{31126, "an interface that inherits from '{0}' must be '[COM]' too"};
constexpr Message<DeclId> nestsWithoutEnd{39997, "'{0}' contains another instance of itself, so it would have no end"};
constexpr Message<DeclId> genericDyn{33072, "'{0}' is generic, so it cannot be 'dyn'"};
constexpr Message<DeclId, TermId> noDifferentialField{
    30121, "'{0}' is differentiable, but '{1}' has no field of that name; add one, '[DerivativeMember]' or 'no_diff'"};
constexpr Message<DeclId> defaultGap{30704, "'{0}' needs a default value, because a parameter before it has one"};
constexpr Message<DeclId> outDefault{30700, "'{0}' is written to, so it cannot have a default value"};
constexpr Message<> requirementBody{30317, "of an interface's requirements, only methods may have a body"};
constexpr Message<> extensionDefaultConstructor{30851, "an extension cannot add a constructor without parameters"};
constexpr Message<> getterParameters{31112, "only a 'set' accessor takes a parameter"};
constexpr Message<DeclId> differentiableReference{38034, "'{0}' is differentiable, so it cannot be '__constref'"};

} // namespace

void Checker::validate(DeclId decl) {
  if (std::exchange(state(decl).isValidated, true))
    return;
  const Enter enter(*this, decl);
  const Decl& d = at(decl);
  validateModifiers(decl);
  validateGenerics(decl);
  validateUniqueness(decl);
  validateCapabilities(decl);
  const Decl& parent = at(d.parent);
  if (attributeOf(decl, Attr::Public) && parent.isType() && parent.visibility < Visibility::Public &&
      parent.kind != DeclKind::Interface)
    report(decl, moreVisibleThanParent, decl, d.parent);
  else if (attributeOf(decl, Attr::Private) &&
           (parent.kind == DeclKind::Namespace || parent.kind == DeclKind::Interface))
    report(decl, misplacedPrivate, decl);
  if (d.isVariable()) {
    validateVariable(decl);
  } else if (d.isFunction() || d.kind == DeclKind::Subscript) {
    validateCallable(decl);
  } else if (d.isAggregate()) {
    validateAggregate(decl);
  } else if (d.kind == DeclKind::EnumCase) {
    constantOf(decl);
  } else if (d.kind == DeclKind::AssociatedType || d.kind == DeclKind::TypeParameter) {
    (void)basesOf(decl);
  } else if (d.kind != DeclKind::Attribute) {
    validateVisibility(decl, typeOf(decl));
  }
  for (const DeclId inner :
       llvm::to_vector_of<DeclId>(llvm::concat<const DeclId>(ArrayRef(d.parameters), ArrayRef(d.members))))
    validate(inner);
}

bool Checker::holdsType(TermId type, llvm::function_ref<bool(TermId)> test) {
  llvm::DenseSet<TermId> seen{type};
  Terms pending{type};
  constexpr size_t maxTypes = 512;
  while (!pending.empty() && seen.size() < maxTypes) {
    const TermId next = pending.pop_back_val();
    if (test(next))
      return true;
    Terms parts;
    if (builtinOf(next) == Builtin::Array)
      parts.push_back(at(next).args[0]);
    for (const TermId field : fieldsOf(next))
      parts.push_back(typeOf(field));
    for (const TermId part : parts)
      if (seen.insert(part).second)
        pending.push_back(part);
  }
  return false;
}

void Checker::validateGenerics(DeclId decl) {
  const ArrayRef<DeclId> own = at(decl).ownGenerics();
  const llvm::SmallVector<Clause, 4> clauses(clausesOf(decl));
  for (const auto& [index, generic] : llvm::enumerate(own)) {
    const Decl& d = at(generic);
    if (d.has(Trait::This))
      continue;
    const TermId fallback = defaultArgument(generic);
    for (const Clause& clause : clauses)
      if (fallback && !at(fallback).hasParameters && !at(clause.bound).hasParameters &&
          clause.subject == selfTerm(generic) && clause.kind == Clause::Kind::Conforms && !clause.isOptional &&
          !conforms(fallback, clause.bound))
        report(child(d.place.node, 1), defaultMissesBound, fallback, clause.bound);
    const NodeId boundNode = d.kind == DeclKind::TypeParameter ? child(d.place.node, 0) : NodeId();
    const auto* bound =
        llvm::find_if(clauses, [&, self = selfTerm(generic)](const Clause& c) { return c.subject == self; });
    for (const DeclId later : own.drop_front(index + 1)) {
      if (at(later).name == d.name)
        report(later, redeclared, later);
      else if (d.has(Trait::Pack) && !at(later).has(Trait::Pack) && !at(later).has(Trait::This))
        report(generic, packNotLast, generic);
      else if (fallback && terms.contains(fallback, selfTerm(later)))
        report(child(d.place.node, 1), defaultUsesLater, later);
      else if (boundNode && bound != clauses.end() && !at(later).has(Trait::This) &&
               terms.contains(bound->bound, selfTerm(later)))
        report(boundNode, boundUsesLater, later);
    }
    if (d.kind == DeclKind::ValueParameter && shapeOf(typeOf(generic)).category == Shape::Category::Real)
      report(generic, badValueType, typeOf(generic));
    const auto mentions = [&, self = selfTerm(generic)](const Clause& c) {
      return terms.contains(c.bound, self) || (c.kind == Clause::Kind::Equals && terms.contains(c.subject, self));
    };
    if (at(decl).kind == DeclKind::Extension && !at(typeOf(decl)).hasError &&
        !terms.contains(typeOf(decl), selfTerm(generic)) && !fallback && llvm::none_of(clauses, mentions))
      report(generic, unusedGeneric, generic);
  }
}

void Checker::validateUniqueness(DeclId decl) {
  const Decl& d = at(decl);
  if (!d.name || d.kind == DeclKind::Attribute || d.has(Trait::Extern) || d.has(Trait::Transparent))
    return;
  const auto siblings = d.kind == DeclKind::Parameter ? llvm::to_vector<1>(at(d.parent).parameters)
                                                      : state(d.parent).names.lookup(d.name);
  for (const DeclId other : siblings) {
    const Decl& o = at(other);
    if (!(other < decl) || o.name != d.name || o.module != d.module || o.parent != d.parent || o.has(Trait::Extern) ||
        o.kind == DeclKind::Namespace)
      continue;
    const Message<DeclId>* problem = &redeclared;
    if (d.kind == o.kind && (d.isFunction() || d.kind == DeclKind::Subscript)) {
      const TermId aligned = alignGenerics({other, at(selfTerm(d.parent)).args}, decl);
      const auto isSpecialized = [&](DeclId f) {
        return attributeOf(f, Attr::SpecializedForTarget) || attributeOf(f, Attr::Require);
      };
      if (!aligned || d.has(Trait::Prefix) != o.has(Trait::Prefix) || d.has(Trait::Postfix) != o.has(Trait::Postfix) ||
          isSpecialized(decl) || isSpecialized(other) || d.name == "$derivative")
        continue;
      Signature earlier = signatureOf(aligned);
      const TermId result = std::exchange(earlier.result, declaredSignature(decl).result);
      const auto sameClause = [&](const Clause& a, const Clause& b) {
        return substitute(a.subject, aligned) == b.subject && substitute(a.bound, aligned) == b.bound;
      };
      const auto isBroken = [&](const SignatureParameter& p) { return at(p.type).hasError; };
      if (!sameSignature(earlier, declaredSignature(decl)) || llvm::any_of(earlier.parameters, isBroken) ||
          !std::ranges::equal(clausesOf(other), clausesOf(decl), sameClause))
        continue;
      const auto isDefined = [&](DeclId f) {
        return at(f).has(Trait::Defined) || attributeOf(f, Attr::ForeignIntrinsic);
      };
      const auto targetOf = [&](DeclId f) {
        const Place p = attributeOf(f, Attr::TargetIntrinsic);
        return p && treeOf(p).child(p.node, 0) ? treeOf(p)[treeOf(p).child(p.node, 0)].name : Name();
      };
      const bool sharesTarget = targetOf(decl) && targetOf(decl) == targetOf(other);
      problem = result != earlier.result                                ? &resultDiffers
                : sharesTarget || (isDefined(decl) && isDefined(other)) ? &redefined
                                                                        : nullptr;
    } else if (d.kind == DeclKind::TypeAlias && o.kind == DeclKind::Struct && typeOf(decl) == selfTerm(other)) {
      continue;
    } else if (d.kind == o.kind && d.kind == DeclKind::Struct && (!d.has(Trait::Defined) || !o.has(Trait::Defined))) {
      continue;
    }
    if (problem) {
      report(decl, *problem, decl);
      note(o.place, "the first is here");
      return;
    }
  }
}

/// A declaration may mention only types that are visible wherever it is.
void Checker::validateVisibility(DeclId decl, TermId type) {
  Visibility visibility = at(decl).visibility;
  for (DeclId around = at(decl).parent; around; around = at(around).parent)
    if (at(around).isFunction())
      return;
    else if (at(around).kind != DeclKind::Namespace)
      visibility = std::min(visibility, at(around).visibility);
  if (visibility != Visibility::Public)
    return;
  llvm::DenseSet<TermId> seen;
  for (Terms pending{type}; !pending.empty();) {
    const Term& term = at(pending.pop_back_val());
    if (term.kind == TermKind::Named && at(term.decl).isType() && at(term.decl).visibility < visibility &&
        !at(term.decl).name.text().starts_with("$")) {
      report(decl, exposesType, decl, term.decl);
      return;
    }
    llvm::copy_if(term.args, std::back_inserter(pending),
                  [&](TermId argument) { return seen.insert(argument).second; });
  }
}

void Checker::validateCallable(DeclId decl) {
  const Decl& d = at(decl);
  const Signature& signature = declaredSignature(decl);
  validateVisibility(decl, signature.result);
  bool hasDefault = false;
  for (const SignatureParameter& parameter : signature.explicitParameters()) {
    validateVisibility(decl, parameter.type);
    if (hasDefault && !parameter.hasDefault && !isPack(parameter.type) && !attributeOf(parameter.decl, Attr::Uniform))
      report(parameter.decl, defaultGap, parameter.decl);
    if (parameter.hasDefault && (parameter.passing == Passing::Out || parameter.passing == Passing::InOut))
      report(parameter.decl, outDefault, parameter.decl);
    if (parameter.passing == Passing::ConstRef && !at(parameter.decl).has(Trait::NoDiff) &&
        declaredDifferentiability(decl) != Differentiability::None && differentialOf(parameter.type))
      report(parameter.decl, differentiableReference, parameter.decl);
    hasDefault = parameter.hasDefault;
  }
  if (d.kind == DeclKind::Constructor && d.has(Trait::Defined) && isRequirement(decl))
    report(decl, requirementBody);
  if (d.kind == DeclKind::Constructor && d.parameters.empty() && at(d.parent).kind == DeclKind::Extension)
    report(decl, extensionDefaultConstructor);
  if (d.kind == DeclKind::Accessor && d.name != "set" && !d.parameters.empty())
    report(d.parameters[0], getterParameters);
  if (d.isFunction())
    checkDerivativeAttributes(decl);
}

void Checker::validateComRules(DeclId decl) {
  const Decl& d = at(decl);
  const bool isCom = static_cast<bool>(attributeOf(decl, Attr::Com));
  for (const DeclId member : isCom ? ArrayRef(d.members) : ArrayRef<DeclId>())
    if (at(member).kind == DeclKind::AssociatedType)
      report(member, comAssociatedType);
  for (const TermId base : basesOf(decl))
    if (isKind(base, DeclKind::Interface) && attributeOf(at(base).decl, Attr::Com) && !isCom && !d.has(Trait::Class) &&
        d.kind != DeclKind::Extension)
      report(decl, d.kind == DeclKind::Interface ? comBase : comStruct, base);
}

void Checker::validateAggregate(DeclId decl) {
  const Decl& d = at(decl);
  const ArrayRef<NodeId> nodes = children(slotOf(decl, syntax::Bases));
  for (const auto& [index, node] : llvm::enumerate(nodes)) {
    const TermId base = basesOf(decl)[index];
    const DeclId baseDecl = at(base).decl;
    if (isInterface(base)) {
      if (baseDecl && at(baseDecl).module != d.module && attributeOf(baseDecl, Attr::Sealed) &&
          d.kind != DeclKind::Interface)
        report(node, sealedBase, base);
    } else if (d.kind == DeclKind::Interface || d.kind == DeclKind::Extension) {
      report(node, d.kind == DeclKind::Interface ? badInterfaceBase : badExtensionBase, base);
    } else if (d.kind == DeclKind::Enum) {
      if (builtinOf(base) != Builtin::Scalar || isReal(at(baseDecl).scalar))
        report(node, badEnumBase, base);
    } else if (!isKind(base, DeclKind::Struct) || (version() >= LanguageVersion::V2026 && !d.has(Trait::Class))) {
      report(node, badStructBase, base);
    } else if (index > 0) {
      report(node, baseNotFirst, base);
    }
  }
  (void)witnessesOf(decl);
  validateComRules(decl);
  if (d.kind == DeclKind::Interface) {
    if (d.ownGenericCount > 1 && attributeOf(decl, Attr::Dyn) && !options.experimentalFeatures)
      report(decl, genericDyn, decl);
    return;
  }
  const TermId self = selfType(decl);
  const auto isSelf = [&](TermId type) { return type == self; };
  if (d.kind == DeclKind::Struct && !d.has(Trait::Class) &&
      llvm::any_of(fieldsOf(self), [&](TermId f) { return holdsType(typeOf(f), isSelf); })) {
    report(decl, containsItself, decl);
    return;
  }
  if (d.kind == DeclKind::Struct && !d.generics.empty()) {
    for (const TermId field : fieldsOf(self)) {
      const TermId type = typeOf(field);
      const bool isBranch = at(type).kind == TermKind::Operation && llvm::is_contained(at(type).args, self);
      if (isBranch || (at(type).decl == decl && builtinOf(type) == Builtin::None))
        report(at(field).decl, nestsWithoutEnd, decl);
    }
  }
  checkConformances(decl);
  const Facet* conformance = nodes.empty() ? nullptr : findConformance(self, libraryType("IDifferentiable"));
  if (!conformance || !conformance->origin || at(conformance->origin).decl != decl ||
      builtinOf(self) != Builtin::None || cx->module == libraryModule)
    return;
  const TermId differential = differentialOf(self);
  for (const TermId field : isKind(differential, DeclKind::Struct) ? fieldsOf(self) : decltype(fieldsOf(self))()) {
    const Decl& f = at(at(field).decl);
    if (!f.has(Trait::NoDiff) && !f.has(Trait::BaseField) && conforms(typeOf(field), "IDifferentiable") &&
        differentialField(field, differential) < 0)
      report(at(field).decl, noDifferentialField, at(field).decl, differential);
  }
}

} // namespace patois::sema
