// What the declarations of the standard library need.
#pragma once

#include "analysis/language/capability_set.h"
#include "analysis/sema/program.h"

namespace patois::capabilities {

struct LibraryRow {
  llvm::StringRef definition;
  llvm::StringRef names;
};

/// The rows of library.def.
llvm::ArrayRef<LibraryRow> libraryRows();

/// Null for one that needs nothing.
const CapabilitySet* libraryNeeds(const sema::Program& program, DeclId decl);

} // namespace patois::capabilities
