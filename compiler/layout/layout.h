// The layout engine: the size of each concrete type in memory, and where its parts lie.
#pragma once

#include "analysis/ir/types.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>

namespace patois::layout {

struct Extent {
  /// A multiple of the alignment under the rules of C, and not always under others.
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

/// The flavor of an array whose count of 0 means that it is empty, not unsized.
constexpr uint32_t emptyArray = 1;

inline bool isBlock(const ir::Type& type) {
  return type.kind == ir::TypeKind::Resource &&
         (type.resource == ir::ResourceKind::ConstantBuffer || type.resource == ir::ResourceKind::ParameterBlock);
}

enum class Rules : uint8_t {
  /// Everything is aligned as its widest scalar.
  C,
  /// The same, but that a field may lie in the padding at the end of the one before.
  Scalar,
  /// A vector is aligned as its size, rounded up to a power of two. WGSL's rules for storage buffers.
  Std430,
  /// Besides, structs and the elements of arrays are aligned to 16 bytes. WGSL's uniform buffers follow it too.
  Std140,
  /// Direct3D's constant buffers: structs and array elements start a 16-byte register, and no vector straddles two.
  Dx,
};

/// Whether a resource is an address in memory, or a descriptor that is bound apart and takes no room.
enum class Resources : uint8_t { Addresses, Descriptors };

/// What a host sees of a transparent struct.
ir::TypeId heldBy(const ir::TypeTable& types, ir::TypeId wrapper);

/// Device memory differs from the rest only in the order of a matrix's elements and in the header of an interface
/// value.
class Layout {
public:
  explicit Layout(const ir::TypeTable& types, bool rowMajorMatrices = false, Rules rules = Rules::C,
                  Resources resources = Resources::Addresses)
      : types(types), rules(rules), rowMajorMatrices(rowMajorMatrices), resources(resources) {}

  Extent extentOf(ir::TypeId type, ir::AddressSpace space);
  uint64_t sizeOf(ir::TypeId type, ir::AddressSpace space = ir::AddressSpace::Thread) {
    return extentOf(type, space).size;
  }
  /// From one element of an array to the next.
  uint64_t strideOf(ir::TypeId element, ir::AddressSpace space);
  /// With the number of fields for `field`, the end of the last one.
  uint64_t offsetOf(ir::TypeId structure, size_t field, ir::AddressSpace space);
  MatrixStrides stridesOf(ir::TypeId matrix, ir::AddressSpace space) const;

  bool isRowMajor(ir::TypeId matrix) const;
  /// The scalar whose room it takes: a `bool` is a word, but a byte in C's device memory.
  Scalar storedAs(Scalar scalar, ir::AddressSpace space = ir::AddressSpace::Device) const;

  /// The bits that `bit_cast` sees: scalar rules, with room for resources.
  Layout& packed();

  /// A union's payload holds the value of its case, packed as in device memory.
  static uint32_t payloadOffset(ir::AddressSpace space) { return space == ir::AddressSpace::Device ? 16 : 4; }
  uint64_t payloadWords(ir::TypeId unionType);

  const ir::TypeTable& types;
  const Rules rules;

private:
  Extent compute(ir::TypeId id, ir::AddressSpace space);

  Extent vectorOf(Scalar scalar, uint32_t count) const;
  Extent asElement(Extent extent) const;
  Extent arrayOf(Extent element, uint32_t count) const;

  bool rowMajorMatrices;
  Resources resources;
  std::unique_ptr<Layout> packedLayout;
  llvm::DenseMap<std::pair<ir::TypeId, unsigned>, Extent> extents;
};

} // namespace patois::layout
