// The space between two pieces on one line.
#pragma once

#include "analysis/format/format.h"
#include "analysis/format/pieces.h"

namespace patois::format {

/// By the rules alone: nothing or one space. Where a token could be read two ways, the author's choice stays.
bool isSpaced(llvm::ArrayRef<Piece> pieces, size_t index, bool isInList, const Style& style);

/// Whether the author has padded the piece so that it stands under or over its like in a line nearby.
bool isAligned(llvm::ArrayRef<Piece> pieces, size_t index);

} // namespace patois::format
