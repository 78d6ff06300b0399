// Sums on a GPU. The lanes that add to one address add up their terms first. The result waits in a table in the group's
// memory, where the first addresses to ask get the slots, and the last thread to end adds the table to memory.
#pragma once

#include "compiler/targets/flat/kernel.h"

namespace patois::cuda {

struct SumPlan {
  size_t sites = 0;
  /// 0 when sums go from each wave straight to memory.
  uint64_t slots = 0;
  /// Of the sums that may wait.
  flat::Type type = flat::Type::Float;
};

SumPlan planSums(const flat::Kernel& kernel);

/// Defines `addTo(active lanes, at, term)`. With a table, also `beginSums()` and `endSums()` for every thread to call,
/// and `settle(at, bytes)`, which must precede each access that may observe a sum.
std::string sumsPrelude(const flat::Kernel& kernel, const SumPlan& plan);

} // namespace patois::cuda
