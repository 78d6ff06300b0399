// How a value's cells move to and from memory and raw words.
#pragma once

#include "compiler/targets/flat/builder.h"
#include "compiler/targets/flat/cells.h"

namespace patois::flat {

struct Location {
  ValueId address;
  ir::AddressSpace space = ir::AddressSpace::Thread;
  /// How that memory is laid out; null for a thread's own way.
  Cells* cells = nullptr;
  /// Whether the indices that led here were in bounds; none when they must be.
  ValueId guard;
  /// Of a row of a column-major matrix: the bytes between its elements.
  uint32_t stride = 0;
  bool isConstant = false;
  /// In a buffer that this kernel cannot write.
  bool isReadOnly = false;
};

class Storage {
public:
  Storage(Memories& memories, Builder& out)
      : cells(memories.thread), packed(memories.packed), types(cells.layout.types), out(out) {}

  Cells& cellsAt(const Location& location) const { return location.cells ? *location.cells : cells; }
  ValueId allocate(ir::TypeId type) { return out.variable(cells.sizeOf(type)); }
  Values zero(ir::TypeId type);
  Values load(ir::TypeId type, const Location& from);
  /// As `load`, from thread storage that outlives the value unchanged, so that arrays need no copy.
  Values borrow(ir::TypeId type, const Location& from);
  void store(ir::TypeId type, const Location& to, llvm::ArrayRef<ValueId> values);
  void clear(ir::TypeId type, ValueId address);
  void copyArray(ir::TypeId array, const Location& to, const Location& from);

  size_t wordsIn(ir::TypeId type) { return (packed.sizeOf(type) + 3) / 4; }
  /// The value as it would lie packed in device memory, padded with zeros.
  Values toWords(ir::TypeId type, llvm::ArrayRef<ValueId> values, size_t count);
  Values fromWords(ir::TypeId type, llvm::ArrayRef<ValueId> words, uint64_t offset = 0);

private:
  Values read(ir::TypeId type, const Location& from, bool copiesArrays);
  void pack(ir::TypeId type, llvm::ArrayRef<ValueId> values, uint64_t offset, Values& words);
  ValueId toMemory(const Cell& cell, ValueId value);
  ValueId fromMemory(const Cell& cell, ValueId value);

  Cells& cells;
  Cells& packed;
  const ir::TypeTable& types;
  Builder& out;
};

} // namespace patois::flat
