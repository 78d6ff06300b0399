// Checks a declaration against the language's rules for its kind, beyond what resolving it finds.
#include "analysis/sema/checker.h"

namespace patois::sema {

void Checker::validate(DeclId decl) {
  if (std::exchange(state(decl).isValidated, true))
    return;
  const Enter enter(*this, decl);
  const Decl& d = at(decl);
  validateModifiers(decl);
  validateGenerics(decl);
  validateUniqueness(decl);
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
  for (const DeclId inner : llvm::to_vector_of<DeclId>(llvm::concat<const DeclId>(ArrayRef(d.parameters), ArrayRef(d.members))))
    validate(inner);
}

bool Checker::holdsType(TermId type, llvm::function_ref<bool(TermId)> test) {
  llvm::DenseSet<TermId> seen{type};
  Terms pending{type};
  constexpr size_t maxTypes = 4096;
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
  (void)clausesOf(decl);
  for (const DeclId generic : at(decl).ownGenerics()) {
    defaultArgument(generic);
    if (at(generic).kind == DeclKind::ValueParameter)
      typeOf(generic);
  }
}

void Checker::validateModifiers(DeclId decl) {
  for (const NodeId modifier : children(slotOf(decl, syntax::Modifiers)))
    if (at(modifier).kind == Kind::Attribute)
      validateAttribute(modifier, decl);
}
void Checker::validateAttribute(NodeId, DeclId) {}
void Checker::validateUniqueness(DeclId) {}
void Checker::validateVisibility(DeclId, TermId) {}
void Checker::validateVariable(DeclId decl) { typeOf(decl); }
void Checker::validateCallable(DeclId decl) { declaredSignature(decl); if (at(decl).isFunction()) checkDerivativeAttributes(decl); }
void Checker::validateAggregate(DeclId decl) { (void)witnessesOf(decl); if (at(decl).kind != DeclKind::Interface) checkConformances(decl); }

} // namespace patois::sema
