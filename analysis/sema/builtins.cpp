// The types that the checker knows by name, and the shapes of numeric ones.
#include "analysis/sema/checker.h"

namespace patois::sema {

using Rank = Shape::Rank;
using Category = Shape::Category;

Builtin Checker::builtinOf(TermId type) const {
  return at(type).kind == TermKind::Named ? decls[at(type).decl].builtin : Builtin::None;
}

bool Checker::isKind(TermId term, DeclKind kind) const {
  return at(term).kind == TermKind::Named && decls[at(term).decl].kind == kind;
}

bool Checker::isInterface(TermId type) const {
  return isKind(type, DeclKind::Interface) || at(type).kind == TermKind::Conjunction;
}

bool Checker::isAbstract(TermId type) const {
  const TermKind kind = at(type).kind;
  return kind == TermKind::Parameter || kind == TermKind::Opened || kind == TermKind::Each ||
         kind == TermKind::Operation || isKind(type, DeclKind::AssociatedType);
}

bool Checker::isPack(TermId term) const {
  const Term& t = at(term);
  return t.kind == TermKind::Pack || t.kind == TermKind::Expand ||
         (t.kind == TermKind::Parameter && decls[t.decl].has(Trait::Pack)) ||
         (t.kind == TermKind::Operation && static_cast<TermOp>(t.value) >= TermOp::TrimFirst);
}

std::optional<int64_t> Checker::integerOf(TermId term) const {
  return term && at(term).kind == TermKind::Integer ? std::optional(at(term).value) : std::nullopt;
}

TermId Checker::libraryType(StringRef name, ArrayRef<TermId> arguments) {
  const DeclId decl = libraryDecl(name);
  return decl ? terms.named(decl, arguments) : errorTerm;
}

TermId Checker::scalarType(Scalar scalar) {
  TermId& type = scalarTypes[static_cast<size_t>(scalar)];
  if (!type)
    type = libraryType(scalarName(scalar));
  return type;
}

TermId Checker::vectorType(TermId element, TermId count) { return libraryType("vector", {element, count}); }

TermId Checker::pointerType(TermId pointee) {
  return libraryType("Ptr", {pointee, terms.integer(0), terms.integer(0), libraryType("DefaultDataLayout")});
}

Shape Checker::shapeOf(TermId type) {
  const Term& t = at(type);
  const Builtin builtin = builtinOf(type);
  if (builtin == Builtin::Scalar) {
    const Scalar scalar = at(t.decl).scalar;
    const Category category = isReal(scalar) ? Category::Real : isInteger(scalar) ? Category::Integer : Category::Bool;
    return {.rank = Rank::Scalar, .category = category, .element = type, .scalar = scalar};
  }
  if (builtin == Builtin::Vector || builtin == Builtin::Matrix) {
    Shape shape = shapeOf(t.args[0]);
    shape.element = t.args[0];
    shape.rank = builtin == Builtin::Vector ? Rank::Vector : Rank::Matrix;
    shape.rows = builtin == Builtin::Vector ? TermId() : t.args[1];
    shape.columns = t.args[builtin == Builtin::Vector ? 1 : 2];
    return shape;
  }
  if (!isAbstract(type) || !conforms(type, "__Shape"))
    return {};
  Shape shape{.rank = conforms(type, "__BuiltinType") ? Rank::Scalar : Rank::Unknown, .element = type};
  constexpr std::pair<const char*, Category> categories[] = {{"__RealShape", Category::Real},
                                                             {"__IntegerShape", Category::Integer},
                                                             {"__NumberShape", Category::Number},
                                                             {"__BoolShape", Category::Bool},
                                                             {"__BuiltinLogicalType", Category::Logical}};
  for (const auto& [interface, category] : categories)
    if (shape.category == Category::Other && conforms(type, interface))
      shape.category = category;
  return shape;
}

TermId Checker::withElement(TermId type, TermId element) {
  const Shape shape = shapeOf(type);
  if (shape.rank == Rank::Vector)
    return vectorType(element, shape.columns);
  if (shape.rank == Rank::Matrix)
    return libraryType("matrix", {element, shape.rows, shape.columns, terms.integer(0)});
  if (shape.rank != Rank::Unknown || element != boolType())
    return shape.rank == Rank::Unknown ? type : element;
  return named(state(libraryDecl("__Shape")).names.lookup(Name("__Bools"))[0], {type});
}

TermId Checker::commonNumericType(TermId a, TermId b) {
  const Shape left = shapeOf(a);
  const Shape right = a == b ? left : shapeOf(b);
  if (!left || !right)
    return {};
  if (a == b)
    return left.rank == Rank::Matrix ? withElement(a, left.element) : a;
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
    return shape.rank == Rank::Scalar || (shape.rank == Rank::Vector && integerOf(shape.columns) == 1);
  };
  if (right.rank == Rank::Scalar || (isSingle(right) && !isSingle(left)))
    return withElement(a, element);
  if (isSingle(left) || (left.rank == right.rank && left.rows == right.rows && left.columns == right.columns))
    return withElement(b, element);
  return {};
}

// `float3` and `uint16_t2x4` are spelt by rule, so the library does not list them.
DeclId Checker::numericAlias(Name name) {
  const auto isSize = [](char c) { return c >= '1' && c <= '4'; };
  StringRef stem = name.text();
  if (stem.size() < 4 || !isSize(stem.back()))
    return {};
  const TermId columns = terms.integer(stem.back() - '0');
  stem = stem.drop_back();
  TermId rows;
  if (stem.back() == 'x' && isSize(stem[stem.size() - 2])) {
    rows = terms.integer(stem[stem.size() - 2] - '0');
    stem = stem.drop_back(2);
  }
  const DeclId scalar = stem.empty() || isSize(stem.back()) ? DeclId() : libraryDecl(stem);
  if (!scalar || !at(scalar).isType() || at(scalar).ownGenericCount != 0)
    return {};
  const TermId element = at(scalar).kind == DeclKind::TypeAlias ? typeOf(scalar) : selfTerm(scalar);
  if (builtinOf(element) != Builtin::Scalar)
    return {};
  const TermId type =
      rows ? libraryType("matrix", {element, rows, columns, terms.integer(0)}) : vectorType(element, columns);
  const DeclId alias = synthesize(DeclKind::TypeAlias, name, globalScope, at(type).decl);
  state(alias).type = type;
  return alias;
}

} // namespace patois::sema
