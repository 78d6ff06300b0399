// Small questions that several parts of the checker ask.
#pragma once

#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"

namespace patois::sema {

/// The variable, `this` or other storage that a field, element or swizzle is part of.
inline const Expr& rootOf(const Context& cx, ExprId storage) {
  while (llvm::is_contained({ExprKind::Field, ExprKind::Element, ExprKind::Swizzle}, cx[storage].kind))
    storage = cx[storage].operands[0];
  return cx[storage];
}

inline bool isUnsizedArray(const Context& cx, TermId type) {
  return builtinOf(cx, type) == Builtin::Array && integerOf(cx, cx[type].args[1]) == unsizedLength;
}

/// A buffer, texture or sampler.
inline bool isResource(Context& cx, TermId type) {
  return builtinOf(cx, type) == Builtin::Opaque && conforms(cx, type, "IOpaqueDescriptor");
}

inline bool holdsResource(Context& cx, TermId type) {
  return holdsType(cx, type, [&](TermId part) { return isResource(cx, part); });
}

/// An array without a size, or a struct that ends in one.
bool isUnsized(Context& cx, TermId type);

/// A resource or a constant buffer, or an array or struct that holds one.
bool holdsHandle(Context& cx, TermId type);

inline bool isClass(const Context& cx, TermId type) {
  return isKind(cx, type, DeclKind::Struct) && cx[cx[type].decl].has(Trait::Class);
}

inline bool isNonCopyable(const Context& cx, TermId type) {
  return isKind(cx, type, DeclKind::Struct) && attributeOf(cx, cx[type].decl, Attr::NonCopyable);
}

/// The name of a struct of the standard library; empty for any other type.
inline StringRef libraryNameOf(const Context& cx, TermId type) {
  const bool isOfLibrary = isKind(cx, type, DeclKind::Struct) && cx[cx[type].decl].module == libraryModule;
  return isOfLibrary ? cx[cx[type].decl].name.text() : "";
}

inline TermId withoutArrays(const Context& cx, TermId type) {
  while (builtinOf(cx, type) == Builtin::Array)
    type = cx[type].args[0];
  return type;
}

/// The attribute that lets the pipeline set a constant, or none.
inline Place specializationOf(Context& cx, DeclId decl) {
  const Place numbered = attributeOf(cx, decl, Attr::ConstantId);
  return numbered ? numbered : attributeOf(cx, decl, Attr::SpecializationConstant);
}

} // namespace patois::sema
