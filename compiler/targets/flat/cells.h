// How a value of the IR is held as flat values, and where each of them lies in memory.
#pragma once

#include "compiler/targets/flat/kernel.h"
#include "compiler/targets/flat/layouts.h"

namespace patois::flat {

/// One flat value of a type. An array is a single cell, held as the address of thread storage that does not change
/// while the value lives. A union is its tag and then its payload in words.
struct Cell {
  uint64_t offset = 0;
  Type type = Type::Bool;
  /// In memory. It differs only for a `Bool`.
  Type stored = type;
  ir::TypeId array;
  /// The union whose tag this is, where memory holds a conformance's id for it.
  ir::TypeId tagOf;
};

/// The cells of every type under one layout. Their order and their types are the same under all.
class Cells {
public:
  Cells(layout::Layout& layout, ir::AddressSpace space) : layout(layout), space(space) {}

  llvm::ArrayRef<Cell> of(ir::TypeId id);
  /// The width that all scalars of the type have, or 0 when they differ or cannot be moved and cleared as bits.
  unsigned commonWidth(ir::TypeId type);
  /// Whether an array of the type has the same bytes under both.
  bool agreesWith(Cells& other, ir::TypeId type);

  layout::Extent extentOf(ir::TypeId type) { return layout.extentOf(type, space); }
  int64_t sizeOf(ir::TypeId type) { return static_cast<int64_t>(extentOf(type).size); }
  int64_t strideOf(ir::TypeId element) { return static_cast<int64_t>(layout.strideOf(element, space)); }
  int64_t offsetOf(ir::TypeId structure, size_t field) {
    return static_cast<int64_t>(layout.offsetOf(structure, field, space));
  }
  layout::MatrixStrides stridesOf(ir::TypeId matrix) const { return layout.stridesOf(matrix, space); }

  layout::Layout& layout;
  const ir::AddressSpace space;

private:
  Cell scalarAt(uint64_t offset, ir::TypeId scalar);

  std::map<ir::TypeId, std::vector<Cell>> known;
};

/// The cells of each kind of memory.
class Memories {
public:
  /// With `threadsAsDevice`, a thread's storage is laid out as a plain pointer expects.
  Memories(Layouts& layouts, bool threadsAsDevice)
      : layouts(layouts), ownOfThreads(layouts.following(layout::Rules::C), ir::AddressSpace::Thread),
        thread(threadsAsDevice ? within({.kind = ir::TypeKind::Pointer, .space = ir::AddressSpace::Device})
                               : ownOfThreads),
        packed(under(layouts.following(layout::Rules::Scalar))), uniforms(under(layouts.ofUniforms())),
        tables(under(layouts.following(layout::Rules::C))) {}

  /// Of what a resource holds, or a pointer points to.
  Cells& within(const ir::Type& holder) {
    const bool isOwn = holder.kind == ir::TypeKind::Pointer && holder.space != ir::AddressSpace::Device;
    return isOwn ? thread : under(layouts.within(holder));
  }

private:
  Cells& under(layout::Layout& layout) {
    return ofDevice.try_emplace(layout.rules, layout, ir::AddressSpace::Device).first->second;
  }

  Layouts& layouts;
  Cells ownOfThreads;
  std::map<layout::Rules, Cells> ofDevice;

public:
  /// Also of group-shared memory.
  Cells& thread;
  /// What `bit_cast` and a union's payload see.
  Cells& packed;
  Cells& uniforms;
  Cells& tables;
};

} // namespace patois::flat
