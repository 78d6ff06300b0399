// Tries edits before they are offered: a rename or a refactoring must leave a program that checks.
#pragma once

#include "analysis/ide/features.h"

namespace patois::ide {

/// The text of a range with the edits that lie in it applied. They must not overlap.
std::string textAfter(FileRange range, llvm::ArrayRef<TextEdit> edits);

/// By path, the whole text of each file that the edits change.
std::map<std::string, std::string> textsAfter(llvm::ArrayRef<TextEdit> edits);

/// Fails with the first error that the edits would add to a file that they change, or to one of the others.
/// It voids every view.
llvm::Error checkEdits(llvm::ArrayRef<TextEdit> edits, Workspace& workspace, llvm::ArrayRef<std::string> others = {});

/// Adds a warning for each changed file that C++ includes too.
void warnOfHostFiles(Change& change, Workspace& workspace);

} // namespace patois::ide
