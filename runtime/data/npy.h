// Reads NumPy's `.npy` files.
#pragma once

#include "analysis/base/scalar.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <vector>

namespace patois::data {

struct Array {
  std::vector<uint64_t> shape;
  /// In C order, whatever the file's.
  std::vector<double> numbers;
  /// As the file holds them; booleans are bytes.
  Scalar scalar = Scalar::Double;
};

llvm::Expected<Array> readNpy(llvm::StringRef path);

} // namespace patois::data
