// How a struct's fields are matched with those of its `Differential`.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<TermId> noDerivative{38100,
                                       "'{0}' does not conform to 'IDifferentiable', so this field has no derivative"};
constexpr Message<DeclId, TermId> noDifferentialField{
    30121, "'{0}' is differentiable, but '{1}' has no field of that name; add one, '[DerivativeMember]' or 'no_diff'"};
constexpr Message<TermId> foreignMember{31130, "'[DerivativeMember]' must name a field of '{0}'"};
constexpr Message<DeclId> notField{31132, "'{0}' is not a field, so it cannot have a '[DerivativeMember]'"};
constexpr Message<TermId, TermId> otherType{
    30019, "this field's derivative is a '{0}', but the field that holds it is a '{1}'"};

} // namespace

void validateDerivativeMember(Context& cx, NodeId attribute, DeclId decl) {
  if (!cx[decl].isVariable())
    return;
  if (!cx[cx[decl].parent].isAggregate()) {
    report(cx, attribute, notField, decl);
    return;
  }

  const NodeId named = cx.child(attribute, 1);
  const bool isQualified = cx[named].kind == Kind::Member;
  const TermId owner = isQualified ? checkType(cx, cx.child(named, 0)) : TermId();
  Overloads field = owner ? lookupMember(cx, owner, cx[named].name) : Overloads{};
  if (owner && field.items.empty()) {
    field.node = named;
    reportUnknown(cx, field, owner);
    return;
  }

  if (owner)
    record(cx, named, cx.terms.named(field.items[0].decl, field.items[0].outer));

  const TermId type = typeOf(cx, decl);
  const TermId self = selfType(cx, cx[decl].parent);
  const TermId derivative = differentialOf(cx, type);
  const TermId differential = differentialOf(cx, self);
  if (!derivative && !cx[type].hasParameters)
    report(cx, decl, noDerivative, type);
  else if (!differential && !cx[self].hasParameters)
    report(cx, attribute, noDerivative, self);
  if (!derivative || !differential)
    return;

  if (owner != differential || cx[field.items[0].decl].kind != DeclKind::Field) {
    report(cx, attribute, foreignMember, differential);
    return;
  }
  const TermId held = typeOf(cx, cx.terms.named(field.items[0].decl, field.items[0].outer));
  if (held != derivative)
    report(cx, attribute, otherType, derivative, held);
}

void validateDifferentialFields(Context& cx, DeclId decl) {
  const TermId self = selfType(cx, decl);
  if (cx.children(slotOf(cx, decl, syntax::Bases)).empty() || builtinOf(cx, self) != Builtin::None ||
      cx.module == libraryModule)
    return;

  const Facet* conformance = findConformance(cx, self, libraryType(cx, "IDifferentiable"));
  if (!conformance || !conformance->origin || cx[conformance->origin].decl != decl)
    return;

  const TermId differential = differentialOf(cx, self);
  if (!differential || !isKind(cx, differential, DeclKind::Struct))
    return;

  // With its own `dzero`, a type may keep its derivatives in any form.
  const auto isOwn = [&](const Found& found) { return !isRequirement(cx, found.decl); };
  const bool isFieldwise = llvm::none_of(lookupMember(cx, self, Name("dzero")).items, isOwn);
  for (const TermId field : fieldsOf(cx, self)) {
    const DeclId declared = cx[field].decl;
    const bool carries = !cx[declared].has(Trait::NoDiff) && !cx[declared].has(Trait::BaseField) &&
                         conforms(cx, typeOf(cx, field), "IDifferentiable");
    if (!carries)
      continue;

    const int index = differentialField(cx, field, differential);
    if (index < 0) {
      report(cx, declared, noDifferentialField, declared, differential);
      continue;
    }

    const TermId wanted = differentialOf(cx, typeOf(cx, field));
    const TermId held = typeOf(cx, fieldsOf(cx, differential)[index]);
    if (isFieldwise && wanted && !classifyTypes(cx, wanted, held))
      report(cx, declared, otherType, wanted, held);
  }
}

} // namespace patois::sema
