// What `sizeof` and `alignof` give.
#pragma once

#include "analysis/types/decl.h"

#include <optional>

namespace patois::sema {

class Checker;

struct Extent {
  int64_t size = 0;
  int64_t alignment = 1;
};

/// Everything is aligned as its scalars are, with no padding at the end. None for a type that has no size, or none yet.
std::optional<Extent> extentOf(Checker& checker, TermId type);

} // namespace patois::sema
