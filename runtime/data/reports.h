// What a kernel said while it ran: its faults, and what it printed.
#pragma once

#include "analysis/base/diagnostic.h"
#include "compiler/targets/flat/kernel.h"
#include "runtime/data/image.h"

namespace patois::data {

/// An index out of bounds is a warning, unless `isStrict`.
Diagnostics faultsOf(const flat::Interface& kernel, const Image& image, bool isStrict);

std::string logOf(const flat::Interface& kernel, const Image& image);

} // namespace patois::data
