// A file's declarations as syntax alone: a frame, which says how the file joins others, and the items in it.
#pragma once

#include "analysis/syntax/unit.h"

namespace patois::sema {

/// A declaration at the top of a file or of a namespace.
struct ItemNode {
  NodeId node;
  /// Equal for items that are spelled alike, bodies aside, in the same namespace.
  uint64_t hash = 0;
};

bool isLink(syntax::Kind kind);
/// Whether a node at the top of a file or of a namespace is part of the frame, and so no item.
bool isFrame(syntax::Kind kind);
/// The `module` line, the links and the namespaces.
std::vector<NodeId> frameNodes(const syntax::Tree& tree);
/// Equal for two versions of a file whose frames agree node for node, and whose modules have the same defaults.
uint64_t frameHash(const syntax::Unit& unit);
/// In source order.
std::vector<ItemNode> itemNodes(const syntax::Tree& tree);

/// Whether it holds something that changes the meaning of code which never names it: an extension, a `using`, an
/// operator, an attribute's declaration, an `export`, or a derivative of another function.
bool actsUnnamed(const syntax::Tree& tree, NodeId node);
bool missesHeader(const syntax::Unit& unit);
/// A module written before access control existed shows everything.
bool usesAccessControl(const syntax::Tree& tree);

} // namespace patois::sema
