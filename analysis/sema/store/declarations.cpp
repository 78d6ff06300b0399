#include "analysis/sema/store/declarations.h"

namespace patois::sema {

Declarations::Declarations(ModuleGraph& graph) : graph(graph) {
  decls.add({.kind = DeclKind::Namespace, .module = libraryModule});
  states.add({});

  // The graph may have served an earlier store.
  for (uint32_t i = 0; i < units.size(); ++i)
    units[UnitId(i)].declared = {};
  for (uint32_t i = 0; i < modules.size(); ++i) {
    ModuleState& module = modules[ModuleId(i)];
    module.declarations = std::vector<DeclId>();
    module.isDeclared = false;
    module.undeclared.reset();
  }
  modules[libraryModule].isDeclared = true;
}

FileRange Declarations::rangeOf(Place where) const {
  if (!where)
    return {};
  return units[where.unit].syntax->rangeOf(where.tree, treeOf(where)[where.node].focus);
}

} // namespace patois::sema
