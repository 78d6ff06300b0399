// Gives a declaration its typed body: checked from its text, or made up by the checker.
#include "analysis/sema/checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {

const Body* Checker::bodyOf(DeclId decl) {
  decl = definitionOf(decl);
  DeclState& s = state(decl);
  if (s.bodyStep != Progress::NotStarted)
    return s.body.get();
  const Decl& d = at(decl);
  const NodeId content = slotOf(decl, syntax::Body);
  if (!content || (!d.isFunction() && !d.isVariable()) || d.kind == DeclKind::Local || d.has(Trait::Transparent))
    return nullptr;
  s.bodyStep = Progress::Running;
  const llvm::SaveAndRestore linking(isLinking, false);
  const llvm::SaveAndRestore depth(recursionDepth, 0);
  if (!d.isFunction()) {
    checkInitializer(decl, *(s.body = std::make_unique<Body>(Body{.decl = decl})));
  } else {
    // When lookup shows that the parser guessed wrong, the body is parsed the other way and checked again.
    while (true) {
      const size_t deferred = deferredChecks.size();
      const NodeId wrongGuess = checkFunctionBody(decl, *(s.body = std::make_unique<Body>(Body{.decl = decl})));
      UnitState& unit = units[d.place.unit];
      const syntax::Node& lazy = treeOf(d.place)[content];
      auto flipped = wrongGuess && s.body->hasErrors && lazy.kind == Kind::LazyBody
                         ? unit.syntax->flip(static_cast<uint32_t>(lazy.value), wrongGuess)
                         : nullptr;
      if (!flipped)
        break;
      retiredUnits.push_back(std::exchange(unit.syntax, std::move(flipped)));
      deferredChecks.resize(std::min(deferred, deferredChecks.size()));
    }
  }
  s.bodyStep = Progress::Done;
  if (d.place.tree == 0)
    runDeferredChecks();
  return s.body.get();
}

/// Returns a guess of the parser that turned out wrong, if any.
NodeId Checker::checkFunctionBody(DeclId decl, Body& body) {
  const Signature& signature = declaredSignature(decl);
  const Enter enter(*this, decl, &body);
  NodeId root = slotOf(decl, syntax::Body);
  if (at(root).kind == Kind::LazyBody) {
    const syntax::Unit& unit = *units[cx->unit].syntax;
    cx->treeNumber = static_cast<uint32_t>(at(root).value);
    cx->tree = &unit.tree(cx->treeNumber);
    root = cx->tree->root;
    body.hasErrors = hasErrors(unit.diagnostics(cx->treeNumber));
  }
  cx->result = signature.result;
  body.hasErrors |=
      at(signature.result).hasError || llvm::any_of(signature.parameters, [&](auto& p) { return at(p.type).hasError; });
  StmtId preamble;
  if (at(decl).kind == DeclKind::Constructor) {
    const ExprId initial =
        make(ExprKind::Assign, signature.result, root, {thisExpr(root), defaultValue(root, signature.result, false)});
    preamble = add(Stmt{.kind = StmtKind::Expression, .value = initial}, root);
  }
  body.root = checkStatement(root);
  if (preamble)
    at(body.root).children.insert(at(body.root).children.begin(), preamble);
  return cx->wrongGuess;
}

void Checker::checkInitializer(DeclId decl, Body& body) {
  const TermId type = typeOf(decl);
  const Enter enter(*this, decl, &body);
  const NodeId node = slotOf(decl, syntax::Body);
  const ExprId value = convert(checkValue(node), type);
  body.root = add(Stmt{.children = {add(Stmt{.kind = StmtKind::Return, .value = value}, node)}}, node);
}

/// Gives a made-up function the body `return value`. False, and no diagnostics, when that does not check.
bool Checker::synthesizeBody(DeclId decl, llvm::function_ref<ExprId()> value) {
  const TermId result = declaredSignature(decl).result;
  DeclState& s = state(decl);
  at(decl).set(Trait::Defined);
  s.body = std::make_unique<Body>(Body{.decl = decl});
  s.bodyStep = Progress::Done;
  const Enter enter(*this, decl, s.body.get());
  ExprId content = value();
  const bool isConstructor = at(decl).kind == DeclKind::Constructor;
  if (isConstructor)
    content = assign({}, thisExpr({}), content);
  else if (result != voidType())
    content = convert(content, result);
  const StmtKind kind = isConstructor || result == voidType() ? StmtKind::Expression : StmtKind::Return;
  s.body->root = add(Stmt{.children = {add(Stmt{.kind = kind, .value = content}, {})}}, {});
  s.body->findings = {};
  return !s.body->hasErrors;
}

/// The definition that a prototype or an `extern` stands for; anything else itself.
DeclId Checker::definitionOf(DeclId decl) {
  const Decl& d = at(decl);
  const bool isExtern = d.has(Trait::Extern);
  if (!isExtern && (!d.isFunction() || d.has(Trait::Defined) || isRequirement(decl)))
    return decl;
  for (const DeclId other : state(d.parent).names.lookup(d.name)) {
    const Decl& o = at(other);
    if (other == decl || o.has(Trait::Extern) ||
        (isExtern ? !o.has(Trait::Export) && (o.module != d.module || d.has(Trait::Defined))
                  : !o.has(Trait::Defined) || o.module != d.module))
      continue;
    if (!d.isFunction() && o.isType() == d.isType() && !o.isFunction())
      return other;
    if (d.isFunction() && o.isFunction() && o.generics.size() == d.generics.size()) {
      const Enter enter(*this, decl);
      if (sameSignature(declaredSignature(decl), signatureOf(terms.named(other, at(selfTerm(decl)).args))))
        return other;
    }
  }
  return decl;
}

void Checker::collectDefinitions(DeclId decl, std::vector<DeclId>& definitions) {
  const Decl& d = at(decl);
  if ((d.isFunction() || d.isVariable()) && !d.has(Trait::Transparent) && slotOf(decl, syntax::Body))
    definitions.push_back(decl);
  for (const DeclId inner : llvm::concat<const DeclId>(ArrayRef(d.parameters), ArrayRef(d.members)))
    collectDefinitions(inner, definitions);
}

} // namespace patois::sema
