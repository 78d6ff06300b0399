// How lowering adds nodes.
#include "analysis/syntax/lowering.h"

#include "analysis/language/attributes.h"

namespace patois::syntax {
namespace {} // namespace

Span Lowering::spanOf(Concrete node) {
  return node ? Span{node.first().index, node.last().index + !node.last().inserted} : Span{};
}

Name Lowering::nameOf(Concrete name) {
  if (!name || name.first().inserted)
    return {};
  if (!name.is(Rule::operator_name))
    return Name(name.text());
  std::string symbol;
  for (const Piece* piece = &name.first() + 1; piece <= &name.last(); ++piece)
    symbol += piece->token->text();
  return Name(symbol);
}

NodeId Lowering::add(Kind kind, Concrete whole, Concrete focus, llvm::ArrayRef<NodeId> children, uint16_t flags) {
  const Span span = spanOf(whole);
  tree.nodes.push_back({.kind = kind,
                        .flags = flags,
                        .firstChild = static_cast<uint32_t>(tree.childSlots.size()),
                        .childCount = static_cast<uint32_t>(children.size()),
                        .span = span,
                        .focus = focus ? spanOf(focus) : Span{span.begin, std::min(span.end, span.begin + 1)}});
  tree.childSlots.insert(tree.childSlots.end(), children.begin(), children.end());
  return NodeId(tree.nodes.size() - 1);
}

NodeId Lowering::addNamed(Kind kind, Concrete whole, Concrete name, llvm::ArrayRef<NodeId> children, uint16_t flags) {
  const NodeId id = add(kind, whole, name, children, flags);
  at(id).name = nameOf(name);
  if (kind == Kind::Modifier)
    at(id).value = static_cast<uint64_t>(findAttribute(AttributeForm::Modifier, at(id).name.text()));
  return id;
}

NodeId Lowering::addList(llvm::ArrayRef<NodeId> items, Concrete whole) {
  if (items.empty() && !whole)
    return {};
  const NodeId id = add(Kind::List, whole, {}, items);
  if (!whole)
    at(id).span = at(id).focus = {at(items.front()).span.begin, at(items.back()).span.end};
  return id;
}

NodeId Lowering::add(Kind kind, const Declaration& parts) {
  const NodeId id = add(kind, parts.whole, parts.focus,
                        {addList(parts.modifiers), addList(parts.generics), addList(parts.where), parts.type,
                         parts.parameters, parts.bases, parts.body, parts.extra},
                        parts.flags);
  at(id).name = parts.name;
  return id;
}

bool Lowering::isTooDeep(Concrete node) {
  if (depth > mostDepth && !std::exchange(reportedDepth, true))
    report(node, tooDeep);
  return depth > mostDepth;
}

NodeId Lowering::file(Concrete root) {
  Declaration parts{.whole = root};
  parts.body = members(root, Kind::File);
  return add(Kind::File, parts);
}

} // namespace patois::syntax
