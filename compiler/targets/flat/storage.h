// How a value of the IR is held as flat values, and how it moves to and from memory and raw words.
#pragma once

#include "analysis/ir/types.h"
#include "compiler/layout/layout.h"
#include "compiler/targets/flat/builder.h"

#include <map>

namespace patois::flat {

/// One flat value of a type. An array is a single cell, held as the address of thread storage that does not change
/// while the value lives. A union is its tag and then its payload in words.
struct Cell {
  uint64_t offset = 0;
  Type type = Type::Bool;
  ir::TypeId array;
  /// The union whose tag this is, where memory holds a conformance's id for it.
  ir::TypeId tagOf;
};

class Cells {
public:
  explicit Cells(layout::Layout& layout) : layout(layout) {}

  /// The order and the types are the same in every space.
  llvm::ArrayRef<Cell> of(ir::TypeId id, ir::AddressSpace space = ir::AddressSpace::Thread);
  /// The width that all scalars of the type have, or 0 when they differ.
  unsigned commonWidth(ir::TypeId type);
  /// Whether thread storage of the type can be read as device memory.
  bool isPortable(ir::TypeId type);

  layout::Layout& layout;

private:
  std::map<std::pair<ir::TypeId, ir::AddressSpace>, std::vector<Cell>> known;
};

struct Location {
  ValueId address;
  ir::AddressSpace space = ir::AddressSpace::Thread;
  /// Whether the indices that led here were in bounds; none when they must be.
  ValueId guard;
  /// Of a row of a column-major matrix: the bytes between its elements.
  uint32_t stride = 0;
  bool isConstant = false;
};

class Storage {
public:
  Storage(Cells& cells, Cells& packed, Builder& out) : cells(cells), packed(packed), layout(cells.layout), out(out) {}

  ValueId allocate(ir::TypeId type) { return out.variable(layout.sizeOf(type)); }
  Values zero(ir::TypeId type);
  Values load(ir::TypeId type, const Location& from);
  /// As `load`, from thread storage that outlives the value unchanged, so that arrays need no copy.
  Values borrow(ir::TypeId type, const Location& from);
  void store(ir::TypeId type, const Location& to, llvm::ArrayRef<ValueId> values);
  void clear(ir::TypeId type, ValueId address);
  void copyArray(ir::TypeId array, const Location& to, const Location& from);

  size_t wordsIn(ir::TypeId type) { return (packed.layout.sizeOf(type, ir::AddressSpace::Device) + 3) / 4; }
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
  layout::Layout& layout;
  Builder& out;
};

} // namespace patois::flat
