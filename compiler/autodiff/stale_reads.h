// Which reads of memory would give something else if the reverse sweep made them again.
#pragma once

#include "compiler/autodiff/nest.h"

#include <llvm/ADT/SetVector.h>

namespace patois::autodiff {

/// `groupshared` and `static` variables are told apart. Buffers are not, since two may be the same memory.
class StaleReads {
public:
  /// `function` is the reversible body of `primal`, or of its forward rule.
  StaleReads(Session& session, ir::FunctionId primal, const ir::Function& function, const Nest& nest);

  /// Of an instruction that reads memory which a kernel can write.
  bool contains(ir::InstId id) const { return memoryChanges && !fresh.contains(id); }
  /// The library's barriers with which the function ends its reads, after which other threads may overwrite what it
  /// read. Its derivative reads later, so it must end with them too.
  llvm::SetVector<ir::FunctionId> closingBarriers;

private:
  bool memoryChanges;
  llvm::DenseSet<ir::InstId> fresh;
};

} // namespace patois::autodiff
