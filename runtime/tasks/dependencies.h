// Orders tasks by what they read and write.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

namespace patois::tasks {

/// Indices of logical data.
struct Uses {
  llvm::SmallVector<uint32_t, 4> reads;
  llvm::SmallVector<uint32_t, 2> writes;
};

class Dependencies {
public:
  /// Takes the next task in program order, and gives the earlier ones that it must wait for.
  std::vector<uint32_t> add(const Uses& uses);

private:
  struct History {
    std::optional<uint32_t> writer;
    std::vector<uint32_t> readersSince;
  };
  llvm::DenseMap<uint32_t, History> data;
  uint32_t count = 0;
};

} // namespace patois::tasks
