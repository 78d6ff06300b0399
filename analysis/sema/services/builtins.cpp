// The types that the checker knows by name, and the shapes of numeric ones.
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {

using Rank = Shape::Rank;
using Category = Shape::Category;

Builtin builtinOf(const Declarations& store, TermId type) {
  return store[type].kind == TermKind::Named ? store[store[type].decl].builtin : Builtin::None;
}

bool isKind(const Declarations& store, TermId term, DeclKind kind) {
  return store[term].kind == TermKind::Named && store[store[term].decl].kind == kind;
}

bool isInterface(const Declarations& store, TermId type) {
  return isKind(store, type, DeclKind::Interface) || store[type].kind == TermKind::Conjunction;
}

bool isAbstract(const Declarations& store, TermId type) {
  const TermKind kind = store[type].kind;
  return kind == TermKind::Parameter || kind == TermKind::Opened || kind == TermKind::Each ||
         kind == TermKind::Operation || isKind(store, type, DeclKind::AssociatedType);
}

bool isPack(const Declarations& store, TermId term) {
  const Term& t = store[term];
  return t.kind == TermKind::Pack || t.kind == TermKind::Expand ||
         (t.kind == TermKind::Parameter && store[t.decl].has(Trait::Pack)) ||
         (t.kind == TermKind::Operation && static_cast<TermOp>(t.value) >= TermOp::TrimFirst);
}

std::optional<int64_t> integerOf(const Declarations& store, TermId term) {
  return term && store[term].kind == TermKind::Integer ? std::optional(store[term].value) : std::nullopt;
}

TermId libraryType(Context& cx, StringRef name, ArrayRef<TermId> arguments) {
  const DeclId decl = libraryDecl(cx, name);
  return decl ? cx.terms.named(decl, arguments) : errorTerm;
}

TermId scalarType(Context& cx, Scalar scalar) {
  TermId& type = cx.store.scalarTypes[static_cast<size_t>(scalar)];
  if (!type)
    type = libraryType(cx, scalarName(scalar));
  return type;
}

TermId vectorType(Context& cx, TermId element, TermId count) { return libraryType(cx, "vector", {element, count}); }

TermId pointerType(Context& cx, TermId pointee) {
  return libraryType(cx, "Ptr",
                     {pointee, cx.terms.integer(0), cx.terms.integer(0), libraryType(cx, "DefaultDataLayout")});
}

Shape shapeOf(Context& cx, TermId type) {
  const Term& t = cx[type];
  const Builtin builtin = builtinOf(cx, type);
  if (builtin == Builtin::Scalar) {
    const Scalar scalar = cx[t.decl].scalar;
    const Category category = isReal(scalar) ? Category::Real : isInteger(scalar) ? Category::Integer : Category::Bool;
    return {.rank = Rank::Scalar, .category = category, .element = type, .scalar = scalar};
  }
  if (builtin == Builtin::Vector || builtin == Builtin::Matrix) {
    Shape shape = shapeOf(cx, t.args[0]);
    shape.element = t.args[0];
    shape.rank = builtin == Builtin::Vector ? Rank::Vector : Rank::Matrix;
    shape.rows = builtin == Builtin::Vector ? TermId() : t.args[1];
    shape.columns = t.args[builtin == Builtin::Vector ? 1 : 2];
    return shape;
  }
  if (!isAbstract(cx, type) || !conforms(cx, type, "__Shape"))
    return {};
  Shape shape{.rank = conforms(cx, type, "__BuiltinType") ? Rank::Scalar : Rank::Unknown, .element = type};
  constexpr std::pair<const char*, Category> categories[] = {{"__RealShape", Category::Real},
                                                             {"__IntegerShape", Category::Integer},
                                                             {"__NumberShape", Category::Number},
                                                             {"__BoolShape", Category::Bool},
                                                             {"__BuiltinLogicalType", Category::Logical}};
  for (const auto& [interface, category] : categories)
    if (shape.category == Category::Other && conforms(cx, type, interface))
      shape.category = category;
  return shape;
}

TermId withElement(Context& cx, TermId type, TermId element) {
  const Shape shape = shapeOf(cx, type);
  if (shape.rank == Rank::Vector)
    return vectorType(cx, element, shape.columns);
  if (shape.rank == Rank::Matrix)
    return libraryType(cx, "matrix", {element, shape.rows, shape.columns, cx.terms.integer(0)});
  if (shape.rank != Rank::Unknown || element != boolType(cx))
    return shape.rank == Rank::Unknown ? type : element;
  return named(cx, cx.state(libraryDecl(cx, "__Shape")).names.lookup(Name("__Bools"))[0], {type});
}

TermId commonNumericType(Context& cx, TermId a, TermId b) {
  const Shape left = shapeOf(cx, a);
  const Shape right = a == b ? left : shapeOf(cx, b);
  if (!left || !right)
    return {};
  if (a == b)
    return left.rank == Rank::Matrix ? withElement(cx, a, left.element) : a;
  if (left.rank == Rank::Unknown || right.rank == Rank::Unknown)
    return right.rank == Rank::Scalar ? a : left.rank == Rank::Scalar ? b : TermId();

  TermId element = left.element;
  if (left.scalar && right.scalar)
    element = *left.scalar >= *right.scalar ? left.element : right.element;
  else if (left.scalar)
    element = right.element;
  else if (!right.scalar && left.element != right.element)
    return {};

  const auto isSingle = [&](const Shape& shape) {
    return shape.rank == Rank::Scalar || (shape.rank == Rank::Vector && integerOf(cx, shape.columns) == 1);
  };
  if (right.rank == Rank::Scalar || (isSingle(right) && !isSingle(left)))
    return withElement(cx, a, element);
  if (isSingle(left) || (left.rank == right.rank && left.rows == right.rows && left.columns == right.columns))
    return withElement(cx, b, element);
  return {};
}

// `float3` and `uint16_t2x4` are spelt by rule, so the library does not list them.
DeclId numericAlias(Context& cx, Name name) {
  const auto isSize = [](char c) { return c >= '1' && c <= '4'; };
  StringRef stem = name.text();
  if (stem.size() < 4 || !isSize(stem.back()))
    return {};
  const TermId columns = cx.terms.integer(stem.back() - '0');
  stem = stem.drop_back();
  TermId rows;
  if (stem.back() == 'x' && isSize(stem[stem.size() - 2])) {
    rows = cx.terms.integer(stem[stem.size() - 2] - '0');
    stem = stem.drop_back(2);
  }
  const DeclId scalar = stem.empty() || isSize(stem.back()) ? DeclId() : libraryDecl(cx, stem);
  if (!scalar || !cx[scalar].isType() || cx[scalar].ownGenericCount != 0)
    return {};
  const TermId element = cx[scalar].kind == DeclKind::TypeAlias ? typeOf(cx, scalar) : selfTerm(cx, scalar);
  if (builtinOf(cx, element) != Builtin::Scalar)
    return {};
  const TermId type = rows ? libraryType(cx, "matrix", {element, rows, columns, cx.terms.integer(0)})
                           : vectorType(cx, element, columns);
  const DeclId alias = synthesize(cx, DeclKind::TypeAlias, name, globalScope, cx[type].decl);
  cx.state(alias).type = type;
  return alias;
}

TermId boolType(Context& cx) { return scalarType(cx, Scalar::Bool); }

TermId intType(Context& cx) { return scalarType(cx, Scalar::Int32); }

TermId voidType(Context& cx) {
  if (!cx.store.voidType)
    cx.store.voidType = libraryType(cx, "void");
  return cx.store.voidType;
}

TermId arrayType(Context& cx, TermId element, TermId count) { return libraryType(cx, "Array", {element, count}); }

} // namespace patois::sema
