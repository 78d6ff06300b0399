// The sums of one buffer, waiting in the group's memory. The first cells to ask get the slots, and keep them.
#pragma once

#include "compiler/targets/shader/sums/survey.h"
#include "compiler/targets/shader/sums/writer.h"

namespace patois::shader::sums {

class Table {
public:
  static constexpr uint32_t slotBytes = 8;

  /// `slots` is a power of two.
  Table(ir::Module& module, Buffer buffer, uint32_t slots);

  /// In these two, each thread takes every `step`th slot from `first` on.
  void clear(Writer& code, ValueId first, ValueId step) const;
  void addToMemory(Writer& code, ValueId first, ValueId step) const;

  /// Adds to the cell's slot, or to memory if it cannot have one.
  void add(Writer& code, ValueId index, ValueId pointer, ValueId sum) const;
  /// Before a store to the cell.
  void forget(Writer& code, ValueId index) const;

  const Buffer buffer;

private:
  /// The number of the cell.
  ValueId keyOf(Writer& code, ValueId index) const;
  ValueId addressIn(Writer& code, ir::GlobalId array, ValueId slot) const;
  void forEachSlot(Writer& code, ValueId first, ValueId step, llvm::function_ref<void(ValueId)> body) const;

  uint32_t slots;
  /// What the index of a cell is divided by.
  uint32_t indexStep;
  TypeId arrayType;
  /// One more than the key of each slot's cell, or 0; and the bits of the sums.
  ir::GlobalId owners;
  ir::GlobalId sums;
};

} // namespace patois::shader::sums
