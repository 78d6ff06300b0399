// Checks a declaration against the language's rules for its kind, beyond what resolving it finds.
#include "analysis/sema/rules/validate.h"

#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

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
constexpr Message<DeclId> containsItself{41001, "'{0}' contains itself, so it would have no end"};
constexpr Message<DeclId> nestsWithoutEnd{39997, "'{0}' contains another instance of itself, so it would have no end"};
constexpr Message<DeclId> exportsIncomplete{31203, "'{0}' holds an 'extern' type, so it cannot be exported"};
constexpr Message<DeclId> nestedTypeParameter{30305, "the 'type_param' '{0}' must be at the top of its file"};
constexpr Message<DeclId> symbolicCase{32003, "the value of '{0}' cannot depend on a generic parameter"};

/// An integer, a bool or an enum, or a type that may turn out to be one.
bool isCountable(Context& cx, TermId type) {
  if (builtinOf(cx, type) == Builtin::Scalar)
    return !isReal(cx[cx[type].decl].scalar);
  return !isKind(cx, type, DeclKind::Struct) && !isInterface(cx, type);
}

void validateGenerics(Context& cx, DeclId decl) {
  const ArrayRef<DeclId> own = cx[decl].ownGenerics();
  const llvm::SmallVector<Clause, 4> clauses(clausesOf(cx, decl));
  for (const auto& [index, generic] : llvm::enumerate(own)) {
    const Decl& d = cx[generic];
    if (d.has(Trait::This))
      continue;
    const TermId fallback = defaultArgument(cx, generic);
    for (const Clause& clause : clauses)
      if (fallback && !cx[fallback].hasParameters && !cx[clause.bound].hasParameters &&
          clause.subject == selfTerm(cx, generic) && clause.kind == Clause::Kind::Conforms && !clause.isOptional &&
          !conforms(cx, fallback, clause.bound))
        report(cx, cx.child(d.place.node, 1), defaultMissesBound, fallback, clause.bound);
    const NodeId boundNode = d.kind == DeclKind::TypeParameter ? cx.child(d.place.node, 0) : NodeId();
    const auto* bound =
        llvm::find_if(clauses, [&, self = selfTerm(cx, generic)](const Clause& c) { return c.subject == self; });
    for (const DeclId later : own.drop_front(index + 1)) {
      if (cx[later].name == d.name)
        report(cx, later, redeclared, later);
      else if (d.has(Trait::Pack) && !cx[later].has(Trait::Pack) && !cx[later].has(Trait::This))
        report(cx, generic, packNotLast, generic);
      else if (fallback && cx.terms.contains(fallback, selfTerm(cx, later)))
        report(cx, cx.child(d.place.node, 1), defaultUsesLater, later);
      else if (boundNode && bound != clauses.end() && !cx[later].has(Trait::This) &&
               cx.terms.contains(bound->bound, selfTerm(cx, later)))
        report(cx, boundNode, boundUsesLater, later);
    }
    if (d.kind == DeclKind::ValueParameter && !isCountable(cx, typeOf(cx, generic)))
      report(cx, generic, badValueType, typeOf(cx, generic));
    const auto mentions = [&, self = selfTerm(cx, generic)](const Clause& c) {
      return cx.terms.contains(c.bound, self) || (c.kind == Clause::Kind::Equals && cx.terms.contains(c.subject, self));
    };
    if (cx[decl].kind == DeclKind::Extension && !cx[typeOf(cx, decl)].hasError &&
        !cx.terms.contains(typeOf(cx, decl), selfTerm(cx, generic)) && !fallback && llvm::none_of(clauses, mentions))
      report(cx, generic, unusedGeneric, generic);
  }
}

void validateUniqueness(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  if (!d.name || d.kind == DeclKind::Attribute || d.has(Trait::Extern) || d.has(Trait::Transparent))
    return;
  const auto siblings =
      d.kind == DeclKind::Parameter ? llvm::to_vector<8>(cx[d.parent].parameters) : visibleIn(cx, d.parent, d.name);
  for (const DeclId other : siblings) {
    const Decl& o = cx[other];
    if (other == decl)
      break;
    if (o.name != d.name || o.module != d.module || o.parent != d.parent || o.has(Trait::Extern) ||
        o.kind == DeclKind::Namespace)
      continue;
    const Message<DeclId>* problem = &redeclared;
    if (d.kind == o.kind && (d.isFunction() || d.kind == DeclKind::Subscript)) {
      const TermId aligned = alignGenerics(cx, {other, cx[selfTerm(cx, d.parent)].args}, decl);
      const auto isSpecialized = [&](DeclId f) {
        return attributeOf(cx, f, Attr::SpecializedForTarget) || attributeOf(cx, f, Attr::Require);
      };
      if (!aligned || d.has(Trait::Prefix) != o.has(Trait::Prefix) || d.has(Trait::Postfix) != o.has(Trait::Postfix) ||
          isSpecialized(decl) || isSpecialized(other) || d.name == "$derivative")
        continue;
      Signature earlier = signatureOf(cx, aligned);
      const TermId result = std::exchange(earlier.result, declaredSignature(cx, decl).result);
      const auto sameClause = [&](const Clause& a, const Clause& b) {
        return substitute(cx, a.subject, aligned) == b.subject && substitute(cx, a.bound, aligned) == b.bound;
      };
      const auto isBroken = [&](const SignatureParameter& p) { return cx[p.type].hasError; };
      if (!sameSignature(earlier, declaredSignature(cx, decl)) || llvm::any_of(earlier.parameters, isBroken) ||
          !std::ranges::equal(clausesOf(cx, other), clausesOf(cx, decl), sameClause))
        continue;
      const auto isDefined = [&](DeclId f) {
        return cx[f].has(Trait::Defined) || attributeOf(cx, f, Attr::ForeignIntrinsic);
      };
      const auto targetOf = [&](DeclId f) {
        const Place p = attributeOf(cx, f, Attr::TargetIntrinsic);
        return p && cx.treeOf(p).child(p.node, 0) ? cx.treeOf(p)[cx.treeOf(p).child(p.node, 0)].name : Name();
      };
      const bool sharesTarget = targetOf(decl) && targetOf(decl) == targetOf(other);
      problem = result != earlier.result                                ? &resultDiffers
                : sharesTarget || (isDefined(decl) && isDefined(other)) ? &redefined
                                                                        : nullptr;
    } else if (d.kind == DeclKind::TypeAlias && o.kind == DeclKind::Struct && typeOf(cx, decl) == selfTerm(cx, other)) {
      continue;
    } else if (d.kind == o.kind && d.kind == DeclKind::Struct && (!d.has(Trait::Defined) || !o.has(Trait::Defined))) {
      continue;
    }
    if (problem) {
      report(cx, decl, *problem, decl);
      note(cx, o.place, "the first is here");
      return;
    }
  }
}

void validateAggregate(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  validateBases(cx, decl);
  validateDyn(cx, decl);
  if (attributeOf(cx, decl, Attr::ConstantBuffer))
    validateRegister(cx, decl,
                     libraryType(cx, "ConstantBuffer", {selfTerm(cx, decl), libraryType(cx, "DefaultDataLayout")}));
  if (d.kind == DeclKind::Interface)
    return;

  const TermId self = selfType(cx, decl);
  const auto isSelf = [&](TermId type) { return type == self; };
  if (d.kind == DeclKind::Struct && !d.has(Trait::Class) &&
      llvm::any_of(fieldsOf(cx, self), [&](TermId f) { return holdsType(cx, typeOf(cx, f), isSelf); })) {
    report(cx, decl, containsItself, decl);
    return;
  }
  if (d.kind == DeclKind::Struct && !d.generics.empty()) {
    for (const TermId field : fieldsOf(cx, self)) {
      const TermId type = typeOf(cx, field);
      const bool isBranch = cx[type].kind == TermKind::Operation && llvm::is_contained(cx[type].args, self);
      if (isBranch || (cx[type].decl == decl && builtinOf(cx, type) == Builtin::None))
        report(cx, cx[field].decl, nestsWithoutEnd, decl);
    }
  }

  checkConformances(cx, decl);
  validateDifferentialFields(cx, decl);

  const auto isIncomplete = [&](TermId part) {
    const DeclId held = isKind(cx, part, DeclKind::Struct) ? cx[part].decl : DeclId();
    return held && cx[held].has(Trait::Extern) && !cx[held].has(Trait::Defined) && !slotOf(cx, held, syntax::Type);
  };
  if (d.has(Trait::Export) && holdsType(cx, self, isIncomplete))
    report(cx, decl, exportsIncomplete, decl);
}

} // namespace

void validate(Context& caller, DeclId decl) {
  if (std::exchange(caller.state(decl).isValidated, true))
    return;
  Context cx(caller, decl);
  const Decl& d = cx[decl];
  validateModifiers(cx, decl);
  validateGenerics(cx, decl);
  validateUniqueness(cx, decl);
  const Decl& parent = cx[d.parent];
  if (attributeOf(cx, decl, Attr::Public) && parent.isType() && parent.visibility < Visibility::Public &&
      !d.isAggregate())
    report(cx, decl, moreVisibleThanParent, decl, d.parent);
  else if (attributeOf(cx, decl, Attr::Private) &&
           (parent.kind == DeclKind::Namespace || parent.kind == DeclKind::Interface))
    report(cx, decl, misplacedPrivate, decl);
  if (d.isVariable()) {
    validateVariable(cx, decl);
  } else if (d.isFunction() || d.kind == DeclKind::Subscript) {
    validateCallable(cx, decl);
  } else if (d.isAggregate()) {
    validateAggregate(cx, decl);
  } else if (d.kind == DeclKind::EnumCase) {
    const TermId value = constantOf(cx, decl);
    if (const NodeId written = slotOf(cx, decl, syntax::Body); written && value && cx[value].hasParameters)
      report(cx, written, symbolicCase, decl);
  } else if (d.kind == DeclKind::AssociatedType || d.kind == DeclKind::TypeParameter) {
    (void)basesOf(cx, decl);
    if (d.kind == DeclKind::TypeParameter && d.parent != globalScope)
      report(cx, decl, nestedTypeParameter, decl);
  } else if (d.kind != DeclKind::Attribute) {
    validateVisibility(cx, decl, typeOf(cx, decl));
  }
  for (const DeclId inner :
       llvm::to_vector_of<DeclId>(llvm::concat<const DeclId>(ArrayRef(d.parameters), ArrayRef(d.members))))
    validate(cx, inner);
}

bool holdsType(Context& cx, TermId type, llvm::function_ref<bool(TermId)> test) {
  llvm::DenseSet<TermId> seen{type};
  Terms pending{type};
  constexpr size_t maxTypes = 512;
  while (!pending.empty() && seen.size() < maxTypes) {
    const TermId next = pending.pop_back_val();
    if (test(next))
      return true;
    Terms parts;
    if (builtinOf(cx, next) == Builtin::Array)
      parts.push_back(cx[next].args[0]);
    for (const TermId field : fieldsOf(cx, next))
      parts.push_back(typeOf(cx, field));
    for (const TermId part : parts)
      if (seen.insert(part).second)
        pending.push_back(part);
  }
  return false;
}

void validateVisibility(Context& cx, DeclId decl, TermId type) {
  Visibility visibility = cx[decl].visibility;
  for (DeclId around = cx[decl].parent; around; around = cx[around].parent)
    if (cx[around].isFunction())
      return;
    else if (cx[around].kind != DeclKind::Namespace)
      visibility = std::min(visibility, cx[around].visibility);
  if (visibility != Visibility::Public)
    return;
  llvm::DenseSet<TermId> seen;
  for (Terms pending{type}; !pending.empty();) {
    const Term& term = cx[pending.pop_back_val()];
    if (term.kind == TermKind::Named && cx[term.decl].isType() && cx[term.decl].visibility < visibility &&
        !cx[term.decl].name.text().starts_with("$")) {
      report(cx, decl, exposesType, decl, term.decl);
      return;
    }
    llvm::copy_if(term.args, std::back_inserter(pending),
                  [&](TermId argument) { return seen.insert(argument).second; });
  }
}

} // namespace patois::sema
