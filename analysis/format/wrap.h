// Breaks the lines that pass the column limit.
#pragma once

#include "analysis/format/format.h"
#include "analysis/format/pieces.h"

namespace patois::format {

/// Gives each such line one break, or spreads a block on it over several. The pieces must have been measured, and
/// the new lines have yet to be indented. A line that only its comment or one long token makes too long stays.
void wrap(llvm::MutableArrayRef<Piece> pieces, const Style& style, llvm::StringRef lineEnd);

} // namespace patois::format
