// Finds a shader's sums, which are atomic additions of reals whose results are unused, and what could observe them.
#pragma once

#include "analysis/ir/builder.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::shader::sums {

/// A buffer or a pointer that is a global parameter, or a field of one.
struct Buffer {

  /// From the global's address to the buffer's value, each on the result of the one before.
  std::vector<std::pair<ir::Inst, ir::TypeId>> steps;

  bool operator==(const Buffer& other) const;
  ir::ValueId load(ir::Builder& out) const;
};

/// A `float` that is a whole element of such a buffer.
struct Cell {
  Buffer buffer;
  ir::ValueId index;
};
std::optional<Cell> cellOf(const ir::Module& module, const ir::Function& function, ir::ValueId pointer);

llvm::DenseSet<ir::InstId> sumsIn(const ir::TypeTable& types, const ir::Function& function);

/// The indices that may make a pointer differ between lanes. Nothing if anything else may.
std::optional<llvm::SmallVector<ir::ValueId>> keysOf(const ir::Module& module, const ir::Function& function,
                                                     ir::ValueId pointer);

struct Candidate {
  Buffer buffer;
  /// An estimate, for one thread.
  uint64_t additions = 0;
};

/// The buffers of a module with one entry point whose sums may wait until the group ends, the busiest first. Each is
/// only added to and stored to, by cells, and no other group can wait for it.
std::vector<Candidate> findCandidates(const ir::Module& module);

} // namespace patois::shader::sums
