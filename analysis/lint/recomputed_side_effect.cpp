// `recomputed-side-effect`: a `[PreferRecompute]` function that writes outside itself.
#include "analysis/lint/subject.h"

namespace patois::lint {

void recomputedSideEffect(const Subject& subject, const Body& body) {
  sema::Program& program = subject.program;
  const Place attribute = program.attributeOf(body.decl, Attr::PreferRecompute);
  // An argument says that the author has thought about it.
  if (!attribute || !sema::integerArguments(program, body.decl, attribute).empty())
    return;
  Place effect;
  forEachExpr(body, body.root, [&](const Expr& expr) {
    bool writes =
        libraryCallee(program, expr).starts_with("Interlocked") || libraryCallee(program, expr).starts_with("Store");
    if (expr.kind == ExprKind::Assign || expr.kind == ExprKind::Modify) {
      const Expr& root = rootOf(body, expr.operands[0]);
      const bool isResource = root.kind == ExprKind::Accessor && !root.operands.empty() &&
                              program.builtinOf(body[root.operands[0]].type) == Builtin::Opaque;
      writes = root.kind == ExprKind::Global || root.kind == ExprKind::Dereference || isResource;
    }
    if (writes && !effect)
      effect = expr.place;
  });
  if (effect)
    subject
        .report(effect,
                "this side effect is in a [PreferRecompute] function, so slangc may repeat it in the backward pass")
        .notes.push_back(
            {.place = attribute, .message = "write [PreferRecompute(SideEffectBehavior.Allow)] if that does no harm"});
}

} // namespace patois::lint
