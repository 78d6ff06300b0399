// Asks the checker what may stand at a place, by putting a placeholder there.
#pragma once

#include "analysis/ide/workspace.h"

namespace patois::ide {

/// Replaces the range, which is a word or empty, and visits the result. The view that the range came from is void
/// after.
void visitScope(FileRange word, Workspace& workspace,
                llvm::function_ref<void(const View&, const sema::Completions&)> visit);

/// The word that the offset is in or at the end of; empty when there is none.
FileRange wordAt(const SourceFile& file, uint32_t offset);

} // namespace patois::ide
