#include "analysis/sema/store/unit_shape.h"

#include "analysis/language/attributes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::sema {
namespace {

using syntax::Kind;

uint64_t hashOf(const syntax::Tree& tree, NodeId id) {
  if (!id)
    return 0;
  const syntax::Node& node = tree[id];
  const uint64_t value = node.kind == Kind::LazyBody ? 0 : node.value;
  uint64_t hash = llvm::hash_combine(node.kind, node.op, node.flags, node.name.text().data(), value);
  for (const NodeId child : tree.children(id))
    hash = llvm::hash_combine(hash, hashOf(tree, child));
  return hash;
}

void addItems(const syntax::Tree& tree, NodeId scope, uint64_t scopeHash, std::vector<ItemNode>& items) {
  for (const NodeId node : tree.list(scope, syntax::Body)) {
    if (tree[node].kind == Kind::Namespace)
      addItems(tree, node, llvm::hash_combine(scopeHash, tree[node].name.text()), items);
    else if (!isFrame(tree[node].kind))
      items.push_back({node, llvm::hash_combine(scopeHash, hashOf(tree, node))});
  }
}

bool actsUnnamed(const syntax::Node& node) {
  switch (node.kind) {
  case Kind::Extension:
  case Kind::FunctionExtension:
  case Kind::Using:
  case Kind::AttributeSyntax: return true;
  case Kind::Function: return node.name && !llvm::isAlnum(node.name.text().back()) && node.name.text().back() != '_';
  case Kind::Modifier:
  case Kind::Attribute:
    return llvm::is_contained(
        {Attr::Export, Attr::ForwardDerivativeOf, Attr::BackwardDerivativeOf, Attr::PrimalSubstituteOf},
        node.attribute());
  default: return false;
  }
}

} // namespace

bool isLink(Kind kind) { return kind == Kind::Import || kind == Kind::Include || kind == Kind::Implementing; }

bool isFrame(Kind kind) { return isLink(kind) || kind == Kind::Module || kind == Kind::Namespace; }

std::vector<NodeId> frameNodes(const syntax::Tree& tree) {
  std::vector<NodeId> nodes;
  for (size_t index = 0; index < tree.nodes.size(); ++index)
    if (isFrame(tree.nodes[index].kind))
      nodes.emplace_back(index);
  return nodes;
}

uint64_t frameHash(const syntax::Unit& unit) {
  const syntax::Tree& tree = unit.tree(0);
  const auto isNamespace = [&](NodeId node) { return tree[node].kind == Kind::Namespace; };
  uint64_t hash =
      llvm::hash_combine(unit.languageVersion(), unit.isGlsl(), usesAccessControl(tree), actsUnnamed(tree, tree.root));
  for (const NodeId node : frameNodes(tree))
    hash = isNamespace(node) ? llvm::hash_combine(hash, tree[node].name.text(),
                                                  llvm::count_if(tree.list(node, syntax::Body), isNamespace))
                             : llvm::hash_combine(hash, hashOf(tree, node));
  return hash;
}

std::vector<ItemNode> itemNodes(const syntax::Tree& tree) {
  std::vector<ItemNode> items;
  addItems(tree, tree.root, 0, items);

  // In `uniform struct {...} light;` it matters to each that the other has the same modifiers.
  for (size_t i = 1; i < items.size(); ++i) {
    const llvm::ArrayRef<NodeId> earlier = tree.list(items[i - 1].node, syntax::Modifiers);
    if (earlier.empty() || !llvm::is_contained(tree.list(items[i].node, syntax::Modifiers), earlier[0]))
      continue;
    items[i - 1].hash = llvm::hash_combine(items[i - 1].hash, tree[items[i].node].kind);
    items[i].hash = llvm::hash_combine(items[i].hash, tree[items[i - 1].node].kind);
  }
  return items;
}

bool actsUnnamed(const syntax::Tree& tree, NodeId node) {
  if (node == tree.root)
    return llvm::any_of(tree.nodes, [](const syntax::Node& each) { return actsUnnamed(each); });
  return node && (actsUnnamed(tree[node]) ||
                  llvm::any_of(tree.children(node), [&](NodeId child) { return actsUnnamed(tree, child); }));
}

bool missesHeader(const syntax::Unit& unit) {
  constexpr uint32_t missingHeaderCode = 15300;
  return llvm::any_of(unit.diagnostics(0), [](const Diagnostic& each) { return each.code == missingHeaderCode; });
}

bool usesAccessControl(const syntax::Tree& tree) {
  return llvm::any_of(tree.nodes, [](const syntax::Node& node) {
    return node.kind == Kind::Module || node.kind == Kind::Include ||
           (node.kind == Kind::Modifier &&
            llvm::is_contained({Attr::Public, Attr::Internal, Attr::Private}, node.attribute()));
  });
}

} // namespace patois::sema
