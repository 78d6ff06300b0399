// The values that a run may compute and then not choose. Their adjoint is then zero, and must give zero although their
// slope is infinite or NaN. Testing for that has a cost, so only those values pay it.
#pragma once

#include "analysis/ir/builder.h"

#include <llvm/ADT/BitVector.h>

namespace patois::autodiff {

struct Session;

/// Of a reversible body.
class Unchosen {
public:
  Unchosen(Session& session, const ir::Function& function);

  /// Whether the term that an intrinsic's partial gives to that operand must be zero where the adjoint is.
  bool needsGuard(const ir::Inst& inst, size_t operand) const;
  bool contains(ir::ValueId value) const { return !alwaysUsed[value.index]; }
  /// Nothing else uses that operand, so it is unchosen just when the instruction's result is.
  bool isOnlyUser(const ir::Inst& inst, size_t operand) const { return usedOnce[inst.operands[operand].index]; }

private:
  const ir::Function& function;
  /// By value: no `select` can keep it from an output.
  llvm::BitVector neverMasked;
  /// By value: it reaches an output or a bound whenever it is computed.
  llvm::BitVector alwaysUsed;
  /// By value: it may be unchosen, and an operation that can leave the finite numbers leads to it.
  llvm::BitVector mayNotBeFinite;
  /// By value: once, and in the block that defines it.
  llvm::BitVector usedOnce;
};

/// Whether any number in the tangent is not zero. True where that cannot be told.
ir::ValueId isSeeded(ir::Builder& builder, ir::ValueId seed);
/// The term, with zero for each element whose seed is zero.
ir::ValueId zeroWhereUnseeded(ir::Builder& builder, ir::ValueId seed, ir::ValueId term);
/// The term, with zero for what is not finite if all the seeds are zero. A custom derivative may give a finite one
/// from memory.
ir::ValueId finiteIfUnseeded(ir::Builder& builder, llvm::ArrayRef<ir::ValueId> seeds, ir::ValueId term);

} // namespace patois::autodiff
