// The layout engine: the size of each concrete type in memory, and where its parts lie.
#pragma once

#include "analysis/ir/types.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>

namespace patois::layout {

struct Extent {
  /// Unless the layout is packed, a multiple of the alignment.
  uint64_t size = 0;
  uint32_t alignment = 1;
};

/// Bytes from one row of a matrix to the next, and from one column to the next.
struct MatrixStrides {
  uint32_t row = 0;
  uint32_t column = 0;
};

/// A buffer, texture or sampler is an address and a count of bytes; a constant buffer or block is an address.
constexpr uint32_t addressBytes = 8;
/// In device memory an interface value has 8 bytes for its type, then 8 for the id of its conformance.
constexpr uint32_t conformanceIdOffset = 8;

inline bool isBlock(const ir::Type& type) {
  return type.kind == ir::TypeKind::Resource &&
         (type.resource == ir::ResourceKind::ConstantBuffer || type.resource == ir::ResourceKind::ParameterBlock);
}

/// Everything is aligned as its widest scalar, as in C. Device memory differs from the rest only in the order of a
/// matrix's elements and in the header of an interface value.
class Layout {
public:
  explicit Layout(const ir::TypeTable& types, bool rowMajorMatrices = false)
      : types(types), rowMajorMatrices(rowMajorMatrices) {}

  Extent extentOf(ir::TypeId type, ir::AddressSpace space);
  uint64_t sizeOf(ir::TypeId type, ir::AddressSpace space = ir::AddressSpace::Thread) {
    return extentOf(type, space).size;
  }
  /// From one element of an array to the next.
  uint64_t strideOf(ir::TypeId element, ir::AddressSpace space);
  /// With the number of fields for `field`, the end of the last one.
  uint64_t offsetOf(ir::TypeId structure, size_t field, ir::AddressSpace space);
  MatrixStrides stridesOf(ir::TypeId matrix, ir::AddressSpace space) const;

  /// The same, but that a field may lie in the padding at the end of the one before. The bits that `bit_cast` sees.
  Layout& packed();

  /// A union's payload holds the value of its case, packed as in device memory.
  static uint32_t payloadOffset(ir::AddressSpace space) { return space == ir::AddressSpace::Device ? 16 : 4; }
  uint64_t payloadWords(ir::TypeId unionType);

  const ir::TypeTable& types;

private:
  Extent compute(ir::TypeId id, ir::AddressSpace space);

  bool rowMajorMatrices;
  bool isPacked = false;
  std::unique_ptr<Layout> packedLayout;
  llvm::DenseMap<std::pair<ir::TypeId, unsigned>, Extent> extents;
};

} // namespace patois::layout
