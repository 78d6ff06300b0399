// `[require(...)]`: the targets that a declaration is for must agree with one another and with what it builds on.
#include "analysis/sema/checker.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::sema {
namespace {

constexpr Message<> contradictory{
    36111, "no target has all of these capabilities; write alternatives as separate '[require]' attributes"};
constexpr Message<DeclId, DeclId> conflictsWithOwner{36100, "'{0}' shares no target with '{1}'"};
constexpr Message<DeclId, DeclId> needsMoreTargets{36108, "'{0}' is declared for a target that '{1}' does not support"};

constexpr uint32_t allTargets = UINT32_MAX;

/// One bit for each target on which a capability can hold.
uint32_t targetsOfName(StringRef name) {
  constexpr const char* targets[] = {"hlsl", "glsl", "spirv", "cuda", "cpp", "metal", "wgsl", "llvm"};
  if (name.starts_with("_sm_"))
    name = "hlsl";
  uint32_t bits = 0;
  for (const StringRef word : llvm::split(name, '_')) {
    const auto* target = llvm::find(targets, word);
    if (target == std::end(targets))
      return allTargets;
    bits |= 1U << (target - targets);
  }
  return bits;
}

uint32_t targetsOfExpression(const syntax::Tree& tree, NodeId node) {
  if (tree[node].kind != Kind::Binary)
    return targetsOfName(tree[node].name.text());
  const uint32_t left = targetsOfExpression(tree, tree.child(node, 0));
  const uint32_t right = targetsOfExpression(tree, tree.child(node, 1));
  return tree[node].op == Operator::BitOr ? left | right : left & right;
}

} // namespace

uint32_t Checker::targetsOf(DeclId decl) {
  if (!attributeOf(decl, "require"))
    return allTargets;
  const syntax::Tree& tree = treeOf(at(decl).place);
  uint32_t alternatives = 0;
  for (const NodeId attribute : tree.children(slotOf(decl, syntax::Modifiers))) {
    if (tree[attribute].name != "require")
      continue;
    uint32_t together = allTargets;
    for (const NodeId argument : tree.children(attribute).drop_front())
      together &= targetsOfExpression(tree, argument);
    if (together == 0 && decl == cx->owner)
      report(attribute, contradictory);
    alternatives |= together == 0 ? allTargets : together;
  }
  return alternatives;
}

void Checker::validateCapabilities(DeclId decl) {
  const uint32_t targets = targetsOf(decl);
  if (targets == allTargets)
    return;
  const Decl& d = at(decl);
  const DeclId extended = d.kind == DeclKind::Extension ? at(typeOf(decl)).decl : DeclId();
  if (extended && (targets & targetsOf(extended)) == 0)
    report(decl, conflictsWithOwner, decl, extended);
  if (isInstanceMember(decl) && (targets & targetsOf(d.parent)) == 0)
    report(decl, needsMoreTargets, decl, d.parent);
  for (const TermId base : d.kind == DeclKind::Struct ? basesOf(decl) : ArrayRef<TermId>())
    if (at(base).decl && (targets & ~targetsOf(at(base).decl)) != 0)
      report(decl, needsMoreTargets, decl, at(base).decl);
}

} // namespace patois::sema
