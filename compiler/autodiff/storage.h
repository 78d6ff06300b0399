// What a backward derivative keeps for its reverse sweep, as its plan laid it out.
#pragma once

#include "analysis/ir/ir.h"

#include <string>
#include <vector>

namespace patois::autodiff {

struct StoredItem {
  /// Empty for an intermediate value.
  std::string name;
  /// Of one copy.
  ir::TypeId type;
  Place place;
  uint64_t count = 1;
  std::string reason;
  /// The loops that it has a copy for each iteration of, outermost first.
  std::vector<Place> loops;
};

struct Storage {
  std::vector<StoredItem> items;
  /// The backward derivatives that it calls. Each computes its function again, and keeps its own items meanwhile.
  std::vector<ir::FunctionId> recomputed;
};

} // namespace patois::autodiff
