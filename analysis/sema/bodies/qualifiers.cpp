// What `readonly`, `writeonly`, `coherent` and `volatile` forbid in a body.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/store/declare.h"

namespace patois::sema {
namespace {

constexpr Message<Name, DeclId> dropsQualifier{30048, "this argument is '{0}', so the parameter '{1}' must be too"};
constexpr Message<> readsWriteOnly{30119, "this is 'writeonly', so it cannot be read"};

/// The variable that an expression names, or none.
DeclId variableOf(const Context& cx, const Expr& expr) {
  return expr.kind == ExprKind::Global ? cx[expr.term].decl : expr.kind == ExprKind::Local ? expr.decl : DeclId();
}

/// Whether the storage, or something that it is part of, is declared with the qualifier.
bool isQualified(const Context& cx, ExprId storage, Attr qualifier) {
  const Expr& expr = cx[storage];
  if (const DeclId variable = variableOf(cx, expr))
    return static_cast<bool>(attributeOf(cx, variable, qualifier));

  switch (expr.kind) {
  case ExprKind::Field:
    return (expr.term && attributeOf(cx, cx[expr.term].decl, qualifier)) ||
           isQualified(cx, expr.operands[0], qualifier);
  case ExprKind::Element:
  case ExprKind::Swizzle: return isQualified(cx, expr.operands[0], qualifier);
  case ExprKind::Dereference:
    // A block of GLSL has its qualifiers on the struct of its members.
    return builtinOf(cx, typeOf(cx, expr.operands[0])) == Builtin::Block && isKind(cx, expr.type, DeclKind::Struct) &&
           attributeOf(cx, cx[expr.type].decl, qualifier);
  default: return false;
  }
}

} // namespace

void checkSource(Context& cx, ExprId value) {
  if (isQualified(cx, value, Attr::WriteOnly))
    report(cx, value, readsWriteOnly);
}

bool isReadOnly(const Context& cx, ExprId storage) { return isQualified(cx, storage, Attr::ReadOnly); }

void checkQualifiers(Context& cx, ExprId argument, DeclId parameter) {
  const DeclId variable = variableOf(cx, cx[argument]);
  if (!variable || cx[parameter].module == libraryModule || cx[parameter].has(Trait::Synthesized) ||
      libraryNameOf(cx, typeOf(cx, argument)) != "_Texture")
    return;

  for (const Attr qualifier : {Attr::ReadOnly, Attr::WriteOnly, Attr::Volatile, Attr::Coherent})
    if (const Place written = attributeOf(cx, variable, qualifier); written && !attributeOf(cx, parameter, qualifier))
      report(cx, argument, dropsQualifier, cx.treeOf(written)[written.node].name, parameter);
}

} // namespace patois::sema
