// Small questions that several parts of the checker ask.
#pragma once

#include "analysis/sema/checker.h"

namespace patois::sema {

/// The variable, `this` or other storage that a field, element or swizzle is part of.
inline const Expr& rootOf(const Checker& checker, ExprId storage) {
  while (llvm::is_contained({ExprKind::Field, ExprKind::Element, ExprKind::Swizzle}, checker.at(storage).kind))
    storage = checker.at(storage).operands[0];
  return checker.at(storage);
}

inline bool isUnsizedArray(const Checker& checker, TermId type) {
  return checker.builtinOf(type) == Builtin::Array && checker.integerOf(checker.at(type).args[1]) == unsizedLength;
}

/// A buffer, texture or sampler.
inline bool isResource(Checker& checker, TermId type) {
  return checker.builtinOf(type) == Builtin::Opaque && checker.conforms(type, "IOpaqueDescriptor");
}

inline bool holdsResource(Checker& checker, TermId type) {
  return checker.holdsType(type, [&](TermId part) { return isResource(checker, part); });
}

/// The attribute that lets the pipeline set a constant, or none.
inline Place specializationOf(Checker& checker, DeclId decl) {
  const Place numbered = checker.attributeOf(decl, Attr::ConstantId);
  return numbered ? numbered : checker.attributeOf(decl, Attr::SpecializationConstant);
}

} // namespace patois::sema
