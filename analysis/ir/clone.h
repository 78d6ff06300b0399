// Copies instructions, within one function or from one into another.
#pragma once

#include "analysis/ir/builder.h"

#include <llvm/ADT/DenseMap.h>

namespace patois::ir {

/// Values and targets that are not mapped stay as they are, which is right only within one function.
class Cloner {
public:
  Cloner(const Function& source, Function& destination) : source(source), destination(destination) {}

  llvm::DenseMap<ValueId, ValueId> values;
  llvm::DenseMap<InstId, InstId> targets;
  /// When set, each `Return` becomes an `Exit` of this instruction.
  InstId returnTarget;
  /// When set, each `Next` of this loop of the source becomes an `Exit` of `nextTarget`.
  InstId peeledLoop;
  InstId nextTarget;
  /// Added to every copy.
  InstFlags flags = 0;
  /// When set, the place of every copy.
  Place place;

  ValueId operator[](ValueId value) const;
  /// Appends the copy, with its blocks, to `into`.
  InstId clone(InstId id, BlockId into);
  /// The caller maps the parameters of `from`.
  void cloneInsts(BlockId from, BlockId into);

private:
  ValueId cloneValue(ValueId value, InstId definition);
  const Function& source;
  Function& destination;
};

/// The signature and attributes, without a body.
Function declarationOf(const Function& function);
/// A copy without the instructions and values that passes have dropped.
Function compactCopy(const Function& function);

} // namespace patois::ir
