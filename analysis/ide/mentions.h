// Finds the occurrences of one name in a file or a workspace, checking only the bodies that spell it.
#pragma once

#include "analysis/ide/workspace.h"

namespace patois::ide {

/// The trees of the view's unit that have the word among their tokens.
std::vector<uint32_t> treesMentioning(const View& view, llvm::StringRef word);

/// Visits the view, then the other files of the workspace, if one is given, that have the word.
void visitViews(const View& view, llvm::StringRef word, Workspace* workspace, Visitor visit);

/// The same for each occurrence that is spelled as the word. A header's come once for each file that includes it.
void visitOccurrences(const View& view, llvm::StringRef word, Workspace* workspace,
                      llvm::function_ref<void(const View&, const Occurrence&)> visit);

/// Whether only its own file can name the declaration.
bool isFileLocal(const Decl& decl);

/// An order for ranges that does not depend on addresses.
bool comesBefore(FileRange a, FileRange b);

} // namespace patois::ide
