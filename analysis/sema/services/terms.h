// Builds, classifies, substitutes and prints terms.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

/// How a numeric type is made of scalars. It may be generic in every part.
struct Shape {
  enum class Rank : uint8_t { None, Scalar, Vector, Matrix, Unknown };
  enum class Category : uint8_t { Other, Bool, Integer, Real, Number, Logical };
  Rank rank = Rank::None;
  Category category = Category::Other;
  TermId element;
  /// A vector has only columns.
  TermId rows;
  TermId columns;
  std::optional<Scalar> scalar;
  explicit operator bool() const { return rank != Rank::None; }
};

struct Substitution {
  llvm::ArrayRef<DeclId> parameters;
  llvm::ArrayRef<TermId> arguments;
  llvm::ArrayRef<TermId> from;
  llvm::ArrayRef<TermId> to;
  /// Inside an Expand: the element that each Each stands for.
  int element = -1;
};

// builtins.cpp
Builtin builtinOf(const Declarations& store, TermId type);
bool isKind(const Declarations& store, TermId term, DeclKind kind);
bool isInterface(const Declarations& store, TermId type);
bool isAbstract(const Declarations& store, TermId type);
bool isPack(const Declarations& store, TermId term);
std::optional<int64_t> integerOf(const Declarations& store, TermId term);
TermId libraryType(Context& cx, StringRef name, ArrayRef<TermId> arguments = {});
TermId scalarType(Context& cx, Scalar scalar);
TermId vectorType(Context& cx, TermId element, TermId count);
TermId pointerType(Context& cx, TermId pointee);
Shape shapeOf(Context& cx, TermId type);
TermId withElement(Context& cx, TermId type, TermId element);
TermId commonNumericType(Context& cx, TermId a, TermId b);
DeclId numericAlias(Context& cx, Name name);
TermId boolType(Context& cx);
TermId intType(Context& cx);
TermId voidType(Context& cx);
TermId arrayType(Context& cx, TermId element, TermId count);

// substitute.cpp
TermId selfTerm(Declarations& store, DeclId decl);
TermId selfType(Context& cx, DeclId container);
TermId substitute(Context& cx, TermId term, DeclId decl, ArrayRef<TermId> arguments);
TermId substitute(Context& cx, TermId term, const Substitution& substitution);
TermId packOf(Context& cx, ArrayRef<TermId> elements);
TermId expansionOf(Context& cx, TermId pattern, TermId pack);
TermId elementOf(Context& cx, TermId pack);
TermId named(Context& cx, DeclId decl, ArrayRef<TermId> arguments);
TermId applyEqualities(Context& cx, TermId term);
TermId substitute(Context& cx, TermId term, TermId instance);

// arithmetic.cpp
TermId operation(Context& cx, TermOp op, ArrayRef<TermId> operands);
TermId packQuery(Context& cx, TermOp op, TermId pack);
/// None for a term that is a type or a pack of types.
TermId typeOfConstant(Context& cx, TermId term);

// print.cpp
std::string printList(Context& cx, ArrayRef<TermId> list);
std::string print(Context& cx, TermId id);
std::string printDeclaration(Context& cx, TermId reference);

} // namespace patois::sema
