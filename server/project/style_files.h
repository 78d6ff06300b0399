// The formatter's style from the files that projects already have for other tools.
#pragma once

#include "analysis/format/format.h"

#include <llvm/Support/Error.h>

namespace patois::project {

/// Applies what each `.editorconfig` above the file says of it, then the nearest `.clang-format`. Keys that the
/// formatter has no use for are ignored.
llvm::Error applyStyleFiles(llvm::StringRef path, FileSystem& files, format::Style& style);

} // namespace patois::project
