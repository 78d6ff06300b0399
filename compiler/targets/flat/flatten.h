// Turns an entry point of concrete IR, and all that it calls, into a flat kernel.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/ir/ir.h"
#include "compiler/targets/flat/kernel.h"
#include "compiler/targets/flat/layouts.h"

namespace patois::flat {

struct Options {
  /// Check indices into arrays, vectors and matrices. Those into buffers are always checked.
  bool checkIndices = false;
  /// The target is text, into which the user's own can go.
  bool takesAssembly = false;
  /// The target gathers atomic additions whose results are unused: see sums.h.
  bool takesSums = false;
  /// Give each run of instructions a `Site::Counter`.
  bool countsWork = false;
  uint64_t mostThreadBytes = 0;
  uint64_t mostSharedBytes = 0;
};

/// Of the module's one entry point. The kernel is of no use if errors were added.
Kernel flatten(const ir::Module& module, Layouts& layouts, const Options& options, const TargetOptions& target,
               Diagnostics& diagnostics);

} // namespace patois::flat
