// Renames a macro or one of its parameters. A macro is only text, so this goes by spelling.
#pragma once

#include "analysis/ide/features.h"

namespace patois::ide {

/// The name at the offset, if it is that of a macro or of a macro's parameter.
std::optional<FileRange> macroNameAt(const View& view, uint32_t offset);

/// With all its definitions, in every branch, in the files that are compiled together with one of them.
llvm::Expected<Change> renameMacro(const View& view, FileRange name, llvm::StringRef newName, Workspace& workspace);

} // namespace patois::ide
