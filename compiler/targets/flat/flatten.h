// Turns an entry point of concrete IR, and all that it calls, into a flat kernel.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/ir/ir.h"
#include "compiler/layout/layout.h"
#include "compiler/targets/flat/kernel.h"

namespace patois::flat {

struct Options {
  /// Check indices into arrays, vectors and matrices. Those into buffers are always checked.
  bool checkIndices = false;
  /// The target is text, into which the user's own can go.
  bool takesAssembly = false;
  uint64_t mostThreadBytes = 0;
  uint64_t mostSharedBytes = 0;
};

/// The kernel is of no use if errors were added.
Kernel flatten(const ir::Module& module, const ir::EntryPoint& entry, layout::Layout& layout, const Options& options,
               Diagnostics& diagnostics);

} // namespace patois::flat
