// A series of numbers as one line of a terminal.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace patois::worker {

/// At most `width` bars, then the last value. A `!` stands for what is not finite. Positive values that span more than
/// two powers of ten are drawn by their logarithms.
std::string sparkline(llvm::ArrayRef<double> values, size_t width);

} // namespace patois::worker
