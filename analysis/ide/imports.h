// Names modules as an `import` would, and writes that `import`.
#pragma once

#include "analysis/ide/features.h"

namespace patois::ide {

/// `a.b` for the file `a/b.slang`, from the view's folder or an include folder, else by its own name. In quotes when
/// it is no valid name.
std::string moduleNameOf(const View& view, llvm::StringRef path);

struct ImportableName {
  const Symbol* symbol = nullptr;
  std::string module;
  TextEdit import;
};

/// The global names of the modules that the view does not import, among those that `isWanted`.
std::vector<ImportableName> importableNames(const View& view, const SymbolIndex& index,
                                            llvm::function_ref<bool(llvm::StringRef)> isWanted);

} // namespace patois::ide
