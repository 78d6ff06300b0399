// `[require(...)]`: the targets that a declaration is for must agree with one another and with what it builds on.
#include "analysis/language/capabilities.h"

#include "analysis/sema/rules/validate.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<> contradictory{
    36111, "no target has all of these capabilities; write alternatives as separate '[require]' attributes"};
constexpr Message<DeclId, DeclId> conflictsWithOwner{36100, "'{0}' shares no target with '{1}'"};
constexpr Message<DeclId, DeclId> needsMoreTargets{36108, "'{0}' is declared for a target that '{1}' does not support"};
constexpr Message<Name> unknownCapability{36105, "there is no capability '{0}'"};

/// The languages in which the capabilities can hold. One that is not known may hold in any.
uint32_t languagesOf(const syntax::Tree& tree, NodeId node, llvm::function_ref<void(NodeId)> onUnknown) {
  if (tree[node].kind == Kind::Binary) {
    const uint32_t left = languagesOf(tree, tree.child(node, 0), onUnknown);
    const uint32_t right = languagesOf(tree, tree.child(node, 1), onUnknown);
    return tree[node].op == Operator::BitOr ? left | right : left & right;
  }

  const std::optional<Capability> capability = findCapability(tree[node].name.text());
  if (!capability && tree[node].kind == Kind::Name)
    onUnknown(node);
  return capability ? infoOf(*capability).languages : languages::Any;
}

uint32_t targetsOf(Context& cx, DeclId decl) {
  if (!attributeOf(cx, decl, Attr::Require))
    return languages::Any;
  const syntax::Tree& tree = cx.treeOf(cx[decl].place);
  uint32_t alternatives = 0;
  for (const NodeId attribute : tree.children(slotOf(cx, decl, syntax::Modifiers))) {
    if (tree[attribute].attribute() != Attr::Require)
      continue;
    uint32_t together = languages::Any;
    for (const NodeId argument : tree.children(attribute).drop_front())
      together &= languagesOf(tree, argument, [&](NodeId unknown) {
        if (decl == cx.owner)
          report(cx, unknown, unknownCapability, tree[unknown].name);
      });
    if (together == 0 && decl == cx.owner)
      report(cx, attribute, contradictory);
    alternatives |= together == 0 ? languages::Any : together;
  }
  return alternatives;
}

} // namespace

void validateCapabilities(Context& cx, DeclId decl) {
  const uint32_t targets = targetsOf(cx, decl);
  if (targets == languages::Any)
    return;
  const Decl& d = cx[decl];
  const DeclId extended = d.kind == DeclKind::Extension ? cx[typeOf(cx, decl)].decl : DeclId();
  if (extended && (targets & targetsOf(cx, extended)) == 0)
    report(cx, decl, conflictsWithOwner, decl, extended);
  if (isInstanceMember(cx, decl) && (targets & targetsOf(cx, d.parent)) == 0)
    report(cx, decl, needsMoreTargets, decl, d.parent);
  for (const TermId base : d.kind == DeclKind::Struct ? basesOf(cx, decl) : ArrayRef<TermId>())
    if (cx[base].decl && (targets & ~targetsOf(cx, cx[base].decl)) != 0)
      report(cx, decl, needsMoreTargets, decl, cx[base].decl);
}

} // namespace patois::sema
