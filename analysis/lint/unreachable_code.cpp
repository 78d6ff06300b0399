// `unreachable-code`: a statement directly after one that always jumps away, or before a switch's first case.
#include "analysis/lint/subject.h"

namespace patois::lint {

using syntax::Kind;

namespace {

bool jumps(const syntax::Tree& tree, NodeId statement) {
  if (!statement || tree[statement].kind != Kind::Block)
    return statement &&
           llvm::is_contained({Kind::Return, Kind::Break, Kind::Continue, Kind::Throw}, tree[statement].kind);

  for (const NodeId inner : llvm::reverse(tree.children(statement)))
    if (inner && tree[inner].kind != Kind::Empty)
      return jumps(tree, inner);
  return false;
}

/// The first of them that does anything or is a label, or none.
NodeId firstOf(const syntax::Tree& tree, llvm::ArrayRef<NodeId> statements) {
  for (const NodeId statement : statements) {
    const Kind kind = statement ? tree[statement].kind : Kind::Empty;
    if (kind == Kind::Block || kind == Kind::Declarations || kind == Kind::Attributed) {
      if (const NodeId inner = firstOf(tree, tree.children(statement)))
        return inner;
    } else if (kind == Kind::Variable || (kind > Kind::Block && kind != Kind::Empty)) {
      return statement;
    }
  }
  return {};
}

} // namespace

void unreachableCode(const Subject& subject, const Body& body) {
  // A body's tree holds its lambdas and local types too.
  const Place root = body[body.root].place;
  if (!root || root.tree == 0)
    return;

  const syntax::Tree& tree = treeOf(subject.program, root);
  const auto reportFirst = [&](llvm::ArrayRef<NodeId> statements, NodeId cause, const char* why) {
    const NodeId first = firstOf(tree, statements);
    if (first && tree[first].kind != Kind::Case && tree[first].kind != Kind::Default)
      subject.report({root.unit, root.tree, first}, "this never runs")
          .notes.push_back({.place = {root.unit, root.tree, cause}, .message = why});
  };

  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const NodeId node(index);
    const llvm::ArrayRef<NodeId> children = tree.children(node);
    if (tree[node].kind == Kind::Switch)
      reportFirst(children.drop_front(), node, "it comes before the first case of this");
    else if (tree[node].kind == Kind::Block)
      for (const auto [position, child] : llvm::enumerate(children))
        if (jumps(tree, child))
          reportFirst(children.drop_front(position + 1), child, "because of this");
  }
}

} // namespace patois::lint
