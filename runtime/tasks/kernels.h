// What a job needs of a kernel's IR: which buffers it reads and writes, and a limit on its threads.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/StringSet.h>

namespace patois::tasks {

/// Buffers by their parameter's path. The empty path stands for one that could be any.
struct BufferAccesses {
  llvm::StringSet<> read;
  llvm::StringSet<> written;
  /// Read before any instruction that writes them, in the order of the code.
  llvm::StringSet<> readFirst;

  bool reads(llvm::StringRef path) const { return read.contains(path) || read.contains(""); }
  bool writes(llvm::StringRef path) const { return written.contains(path) || written.contains(""); }
};

/// Of an optimised module.
BufferAccesses findAccesses(const ir::Module& module);

/// How many axes of its thread's and group's ids an optimised kernel with a thread limit looks at; at least 1.
size_t threadAxesOf(const ir::Module& module);

constexpr const char* threadLimitName = "$threads";
/// Gives the entry point a `uint3` parameter of that name. A thread whose id is not below it does nothing.
void addThreadLimit(ir::Module& module);

} // namespace patois::tasks
