// Gives a declaration its typed body: checked from its text, or made up by the checker.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

/// Returns a guess of the parser that turned out wrong, if any.
NodeId checkFunctionBody(Context& caller, DeclId decl, CheckedBody& body) {
  const Signature& signature = declaredSignature(caller, decl);
  Context cx(caller, decl, &body);
  NodeId root = slotOf(cx, decl, syntax::Body);
  if (cx[root].kind == Kind::LazyBody) {
    const syntax::Unit& unit = *cx.units[cx.unit].syntax;
    cx.treeNumber = static_cast<uint32_t>(cx[root].value);
    cx.tree = &unit.tree(cx.treeNumber);
    root = cx.tree->root;
    body.hasErrors = hasErrors(unit.diagnostics(cx.treeNumber));
  }
  cx.result = signature.result;
  body.hasErrors |=
      cx[signature.result].hasError || llvm::any_of(signature.parameters, [&](auto& p) { return cx[p.type].hasError; });
  StmtId preamble;
  if (cx[decl].kind == DeclKind::Constructor) {
    const ExprId initial = make(cx, ExprKind::Assign, signature.result, root,
                                {thisExpr(cx, root), defaultValue(cx, root, signature.result, false)});
    preamble = add(cx, Stmt{.kind = StmtKind::Expression, .value = initial}, root);
  }
  body.root = checkStatement(cx, root);
  if (preamble)
    cx[body.root].children.insert(cx[body.root].children.begin(), preamble);
  return cx.wrongGuess;
}

void checkInitializer(Context& caller, DeclId decl, CheckedBody& body) {
  const TermId type = typeOf(caller, decl);
  Context cx(caller, decl, &body);
  const NodeId node = slotOf(cx, decl, syntax::Body);
  const ExprId value = convert(cx, checkValue(cx, node), type);
  body.root = add(cx, Stmt{.children = {add(cx, Stmt{.kind = StmtKind::Return, .value = value}, node)}}, node);
}

} // namespace

CheckedBody& startBody(Declarations& store, DeclId decl) {
  CheckedBody& body = *(store.state(decl).body = std::make_unique<CheckedBody>());
  body.decl = decl;
  return body;
}

const Body* bodyOf(Context& cx, DeclId decl) {
  decl = definitionOf(cx, decl);
  DeclState& s = cx.state(decl);
  if (s.bodyStep != Progress::NotStarted)
    return s.body.get();
  const Decl& d = cx[decl];
  const NodeId content = slotOf(cx, decl, syntax::Body);
  if (!content || (!d.isFunction() && !d.isVariable()) || d.kind == DeclKind::Local || d.has(Trait::Transparent))
    return nullptr;
  s.bodyStep = Progress::Running;
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  const llvm::SaveAndRestore depth(cx.inquiry.recursionDepth, 0);
  if (!d.isFunction()) {
    checkInitializer(cx, decl, startBody(cx, decl));
  } else {
    // When lookup shows that the parser guessed wrong, the body is parsed the other way and checked again.
    while (true) {
      const NodeId wrongGuess = checkFunctionBody(cx, decl, startBody(cx, decl));
      UnitState& unit = cx.units[d.place.unit];
      const syntax::Node& lazy = cx.treeOf(d.place)[content];
      auto flipped = wrongGuess && s.body->hasErrors && lazy.kind == Kind::LazyBody
                         ? unit.syntax->flip(static_cast<uint32_t>(lazy.value), wrongGuess)
                         : nullptr;
      if (!flipped)
        break;
      cx.store.retiredUnits.push_back(std::exchange(unit.syntax, std::move(flipped)));
      if (unit.module != libraryModule)
        cx.store.flippedUnits.insert(d.place.unit);
    }
  }
  s.bodyStep = Progress::Done;
  if (d.place.tree == 0)
    runDeferredChecks(cx, s.body->trail, s.body->findings, s.body.get());
  return s.body.get();
}

bool synthesizeBody(Context& caller, DeclId decl, llvm::function_ref<ExprId(Context&)> value) {
  const TermId result = declaredSignature(caller, decl).result;
  DeclState& s = caller.state(decl);
  caller[decl].set(Trait::Defined);
  s.bodyStep = Progress::Done;
  Context cx(caller, decl, &startBody(caller, decl));
  ExprId content = value(cx);
  const bool isConstructor = cx[decl].kind == DeclKind::Constructor;
  if (isConstructor)
    content = assign(cx, {}, thisExpr(cx, {}), content);
  else if (result != voidType(cx))
    content = convert(cx, content, result);
  const StmtKind kind = isConstructor || result == voidType(cx) ? StmtKind::Expression : StmtKind::Return;
  s.body->root = add(cx, Stmt{.children = {add(cx, Stmt{.kind = kind, .value = content}, {})}}, {});
  s.body->findings = {};
  return !s.body->hasErrors;
}

DeclId definitionOf(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const bool isExtern = d.has(Trait::Extern);
  if (!isExtern && (!d.isFunction() || d.has(Trait::Defined) || isRequirement(cx, decl)))
    return decl;
  noteRead(cx, d.name);
  const Reach& linked = reachOf(cx.store.graph, cx.store.focus);
  for (const DeclId other : cx.state(d.parent).names.lookup(d.name)) {
    const Decl& o = cx[other];
    if (other == decl || o.has(Trait::Extern) || (o.module != d.module && !linked.reaches(o.module)) ||
        (isExtern ? !o.has(Trait::Export) && (o.module != d.module || d.has(Trait::Defined))
                  : !o.has(Trait::Defined) || o.module != d.module))
      continue;
    if (!d.isFunction() && o.isType() == d.isType() && !o.isFunction())
      return other;
    if (d.isFunction() && o.isFunction() && o.generics.size() == d.generics.size()) {
      Context inner(cx, decl);
      if (sameSignature(declaredSignature(inner, decl),
                        signatureOf(inner, inner.terms.named(other, inner[selfTerm(inner, decl)].args))))
        return other;
    }
  }
  return decl;
}

void collectDefinitions(const Declarations& store, DeclId decl, std::vector<DeclId>& definitions) {
  const Decl& d = store[decl];
  if ((d.isFunction() || d.isVariable()) && !d.has(Trait::Transparent) && slotOf(store, decl, syntax::Body))
    definitions.push_back(decl);
  for (const DeclId inner : llvm::concat<const DeclId>(ArrayRef(d.parameters), ArrayRef(d.members)))
    collectDefinitions(store, inner, definitions);
}

} // namespace patois::sema
