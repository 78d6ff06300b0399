// What `sizeof` and `alignof` give.
#pragma once

#include "analysis/types/decl.h"

#include <optional>

namespace patois::sema {

class Context;

struct Extent {
  int64_t size = 0;
  int64_t alignment = 1;
};

/// Nothing is padded at its end. `layout` may be none or `DefaultDataLayout`, which align everything as its scalars;
/// `ScalarDataLayout`, where a `bool` is also a byte; or `Std430DataLayout`. None for a type that has no size, or none
/// yet.
std::optional<Extent> extentOf(Context& cx, TermId type, TermId layout);
bool canMeasureUnder(Context& cx, TermId layout);

} // namespace patois::sema
