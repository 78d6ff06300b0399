// The one way in which patois writes a file.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace patois {

/// The file holds either what it did or all of `contents`, whatever goes wrong. It keeps its permissions, and a link
/// stays a link. A read-only file is refused. The error is a whole sentence: "cannot write ...".
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef contents);

} // namespace patois
