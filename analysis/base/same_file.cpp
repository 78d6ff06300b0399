#include "analysis/base/same_file.h"

#include <llvm/Support/FileSystem.h>

namespace patois {

bool areOneFile(const SourceFile& a, const SourceFile& b) {
  return a.path() == b.path() || (a.text() == b.text() && llvm::sys::fs::equivalent(a.path(), b.path()));
}

} // namespace patois
