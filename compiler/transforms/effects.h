// What functions and instructions do to memory that others can see.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/DenseMap.h>

#include <functional>

namespace patois::transforms {

struct Access {
  /// Reads memory that a kernel can write.
  bool reads = false;
  /// Writes such memory, or involves other threads.
  bool writes = false;
  /// Both are assumed, because it reaches a function without a body.
  bool isAssumed = false;

  bool any() const { return reads || writes; }
  void add(Access other) {
    reads |= other.reads;
    writes |= other.writes;
    isAssumed |= other.isAssumed;
  }
};

/// A function's variables and its `out` and `inout` parameters are its own, and touching them is no effect.
class Effects {
public:
  /// `define` gives a function its body when it lacks one, and says whether that is sound.
  explicit Effects(const ir::Module& module, std::function<bool(ir::FunctionId)> define = {})
      : module(module), define(std::move(define)) {}

  Access of(ir::FunctionId function);
  /// Of the instruction itself, without its blocks.
  Access of(const ir::Function& function, const ir::Inst& inst);
  /// Its results depend on its operands alone, and it changes nothing, not even a variable.
  bool isPure(const ir::Function& function, const ir::Inst& inst);

private:
  bool isReadOnly(const ir::Function& function, ir::ValueId handle) const;

  const ir::Module& module;
  std::function<bool(ir::FunctionId)> define;
  llvm::DenseMap<ir::FunctionId, Access> summaries;
};

} // namespace patois::transforms
