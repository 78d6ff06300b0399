#include "analysis/sema/store/declarations.h"

#include "analysis/sema/store/modules.h"

namespace patois::sema {

Declarations::Declarations(syntax::UnitSource& source, LanguageOptions options, Program::ImportSearch search)
    : source(source), options(std::move(options)), importSearch(std::move(search)) {
  modules[modules.add({})].name = Name("core");
  decls.add({.kind = DeclKind::Namespace, .module = libraryModule});
  states.add({});
  computeVisibility(*this);
}

FileRange Declarations::rangeOf(Place where) const {
  if (!where)
    return {};
  return units[where.unit].syntax->rangeOf(where.tree, treeOf(where)[where.node].focus);
}

} // namespace patois::sema
