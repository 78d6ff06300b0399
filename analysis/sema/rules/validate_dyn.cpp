// A `dyn` interface has only what one table of functions can dispatch, over values that are plain bytes.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<DeclId> genericInterface{33072, "'{0}' is generic, so it cannot be 'dyn'"};
constexpr Message<DeclId> associatedType{33073, "a 'dyn' interface cannot have the associated type '{0}'"};
constexpr Message<DeclId> genericMethod{33074, "a 'dyn' interface cannot have the generic method '{0}'"};
constexpr Message<DeclId> mutatingMethod{33075, "a 'dyn' interface cannot have the mutating method '{0}'"};
constexpr Message<DeclId> differentiableMethod{33076, "a 'dyn' interface cannot have the differentiable method '{0}'"};
constexpr Message<TermId> staticBase{33077, "a 'dyn' interface cannot inherit from '{0}', which is not 'dyn'"};
constexpr Message<TermId> byExtension{33078, "'{0}' is 'dyn', so the type itself must list it, not an extension"};
constexpr Message<DeclId, TermId> unsizedField{33079, "'{0}' has no size, so a 'dyn {1}' could not hold it"};
constexpr Message<DeclId, TermId> opaqueField{33080, "'{0}' holds a resource, so a 'dyn {1}' could not hold it"};
constexpr Message<DeclId, TermId> uniqueField{33081, "'{0}' cannot be copied, so a 'dyn {1}' could not hold it"};
constexpr Message<TermId> byGeneric{33082, "'{0}' is 'dyn', so a generic type cannot conform to it"};

bool isDyn(const Context& cx, TermId type) {
  return isKind(cx, type, DeclKind::Interface) && attributeOf(cx, cx[type].decl, Attr::Dyn);
}

/// Earlier versions of the language dispatch any interface.
bool limitsDispatch(const Context& cx) {
  return cx.version() >= LanguageVersion::V2026 && !cx.options.experimentalFeatures;
}

void validateRequirement(Context& cx, DeclId member) {
  const Decl& d = cx[member];
  if (d.kind == DeclKind::AssociatedType)
    report(cx, member, associatedType, member);
  if (d.kind != DeclKind::Function)
    return;

  if (d.ownGenericCount > 0)
    report(cx, member, genericMethod, member);
  else if (d.has(Trait::Mutating))
    report(cx, member, mutatingMethod, member);
  else if (declaredDifferentiability(cx, member) != Differentiability::None)
    report(cx, member, differentiableMethod, member);
}

void validateInterface(Context& cx, DeclId decl) {
  // The last generic parameter of every interface is `This`.
  if (cx[decl].ownGenericCount > 1)
    report(cx, decl, genericInterface, decl);

  for (const DeclId member : cx[decl].members)
    validateRequirement(cx, member);

  for (const auto& [node, base] : llvm::zip(cx.children(slotOf(cx, decl, syntax::Bases)), basesOf(cx, decl)))
    if (isKind(cx, base, DeclKind::Interface) && !isDyn(cx, base))
      report(cx, node, staticBase, base);
}

void validateImplementation(Context& cx, DeclId decl, NodeId node, TermId interface) {
  if (limitsDispatch(cx) && cx[decl].kind == DeclKind::Extension)
    report(cx, decl, byExtension, interface);
  else if (limitsDispatch(cx) && !cx[decl].generics.empty())
    report(cx, node, byGeneric, interface);

  for (const DeclId field : fieldDecls(cx, decl)) {
    const TermId type = typeOf(cx, field);
    if (isNonCopyable(cx, type))
      report(cx, field, uniqueField, field, interface);
    if (isUnsized(cx, type))
      report(cx, field, unsizedField, field, interface);
    if (holdsHandle(cx, type))
      report(cx, field, opaqueField, field, interface);
  }
}

} // namespace

void validateDyn(Context& cx, DeclId decl) {
  if (cx[decl].kind == DeclKind::Interface) {
    if (attributeOf(cx, decl, Attr::Dyn) && limitsDispatch(cx))
      validateInterface(cx, decl);
    return;
  }

  for (const auto& [node, base] : llvm::zip(cx.children(slotOf(cx, decl, syntax::Bases)), basesOf(cx, decl)))
    if (isDyn(cx, base))
      validateImplementation(cx, decl, node, base);
}

} // namespace patois::sema
