// Where the pullback sums the adjoint of each value.
#pragma once

#include "compiler/autodiff/nest.h"

namespace patois::autodiff {

/// An adjoint is a plain value while all its terms arise in one block, and otherwise a variable. An active variable
/// has a shadow.
class Adjoints {
public:
  Adjoints(Tangents& tangents, const ir::Function& source, const Activity& activity, const Nest& nest,
           ir::Builder& builder);

  /// Declares the variables for what the block defines, before its pullback.
  void open(ir::BlockId block);
  /// None when it is known to be zero.
  ir::ValueId find(ir::ValueId value);
  ir::ValueId findOrZero(ir::ValueId value);
  ir::ValueId shadowOf(ir::ValueId variable) const { return homes.lookup(variable); }

  /// Each does nothing for a value that is not active, and `add` nothing for a term that is none.
  void add(ir::ValueId value, ir::ValueId term);
  /// To one field or constant element, whose primal type is `partType`.
  void addToPart(ir::ValueId value, int64_t index, ir::TypeId partType, ir::ValueId term);
  void addToElement(ir::ValueId value, ir::ValueId index, ir::TypeId elementType, ir::ValueId term);

private:
  void noteUse(ir::ValueId value, ir::BlockId block, bool needsAddress);

  Tangents& tangents;
  const ir::Function& source;
  const Activity& activity;
  const Nest& nest;
  ir::Builder& builder;
  /// By block: the values there that need a variable.
  llvm::DenseMap<ir::BlockId, llvm::SmallVector<ir::ValueId>> housed;
  llvm::DenseMap<ir::ValueId, ir::ValueId> homes;
  llvm::DenseMap<ir::ValueId, ir::ValueId> sums;
};

} // namespace patois::autodiff
