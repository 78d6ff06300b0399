// The stages that complete a pipeline for one that stands alone. They only pass values on.
#pragma once

#include "analysis/base/scalar.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace patois::devices {

/// A value that enters or leaves a stage.
struct Link {
  std::string name;
  Scalar scalar = Scalar::Float;
  uint32_t components = 1;
  /// Of an array or a matrix, which takes a location for each. 0 for a scalar or a vector.
  uint32_t vectors = 0;
  uint32_t location = 0;

  uint32_t locations() const { return std::max(vectors, 1U); }
};

/// SPIR-V that hands each vertex input on at the same location. The last is the position.
std::vector<uint32_t> vertexPartner(llvm::ArrayRef<Link> inputs);

/// SPIR-V that writes white to the first target, and each location of the inputs to a further one.
std::vector<uint32_t> fragmentPartner(llvm::ArrayRef<Link> inputs);

} // namespace patois::devices
