// Reads NumPy's `.npy` files.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <vector>

namespace patois::data {

/// The elements of an array of little-endian numbers or booleans, in C order.
llvm::Expected<std::vector<double>> readNpy(llvm::StringRef path);

} // namespace patois::data
