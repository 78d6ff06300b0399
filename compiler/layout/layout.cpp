#include "compiler/layout/layout.h"

#include <llvm/Support/MathExtras.h>

namespace patois::layout {

using ir::AddressSpace;
using ir::TypeId;
using ir::TypeKind;

Extent Layout::extentOf(TypeId type, AddressSpace space) {
  const std::pair key(type, static_cast<unsigned>(space));
  if (const auto known = extents.find(key); known != extents.end())
    return known->second;
  const Extent extent = compute(type, space);
  return extents[key] = extent;
}

Extent Layout::compute(TypeId id, AddressSpace space) {
  const ir::Type& type = types[id];
  switch (type.kind) {
  case TypeKind::Void:
  case TypeKind::Term: return {};
  case TypeKind::Scalar: return {bitWidth(type.scalar) / 8, bitWidth(type.scalar) / 8};
  case TypeKind::String: return {4, 4};
  case TypeKind::Pointer: return {addressBytes, addressBytes};
  case TypeKind::Resource: return {isBlock(type) ? addressBytes : 2 * addressBytes, addressBytes};
  case TypeKind::Vector:
  case TypeKind::Matrix:
  case TypeKind::Array: {
    // Saturates well below overflow, so that callers can refuse an absurd size by comparing it.
    constexpr uint64_t largest = uint64_t(1) << 48;
    const Extent element = extentOf(type.element, space);
    const uint64_t stride = strideOf(type.element, space);
    const uint64_t size = std::min(llvm::SaturatingMultiply<uint64_t>(stride, type.count), largest);
    return {size == 0 ? 0 : size - (stride - element.size), element.alignment};
  }
  case TypeKind::Struct: {
    uint32_t alignment = 1;
    for (const ir::Field& field : type.fields)
      alignment = std::max(alignment, extentOf(field.type, space).alignment);
    return {llvm::alignTo(offsetOf(id, type.fields.size(), space), isPacked ? 1 : alignment), alignment};
  }
  case TypeKind::Union: {
    const uint64_t reserved = space == AddressSpace::Device ? llvm::alignTo(type.count, 4) : 0;
    return {payloadOffset(space) + std::max(4 * payloadWords(id), reserved), 4};
  }
  }
  llvm_unreachable("unknown kind of type");
}

uint64_t Layout::strideOf(TypeId element, AddressSpace space) {
  const Extent extent = extentOf(element, space);
  return llvm::alignTo(extent.size, extent.alignment);
}

Layout& Layout::packed() {
  if (!isPacked && !packedLayout) {
    packedLayout = std::make_unique<Layout>(types, rowMajorMatrices);
    packedLayout->isPacked = true;
  }
  return isPacked ? *this : *packedLayout;
}

uint64_t Layout::offsetOf(TypeId structure, size_t field, AddressSpace space) {
  uint64_t offset = 0;
  const auto& fields = types[structure].fields;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Extent extent = extentOf(fields[i].type, space);
    offset = llvm::alignTo(offset, extent.alignment);
    if (i == field)
      break;
    offset += extent.size;
  }
  return offset;
}

MatrixStrides Layout::stridesOf(TypeId matrix, AddressSpace space) const {
  const ir::Type& type = types[matrix];
  const uint32_t scalar = bitWidth(type.scalar) / 8;
  const bool byRows = type.flavor == ir::DefaultMatrixLayout ? rowMajorMatrices : type.flavor == ir::RowMajor;
  if (byRows || space != AddressSpace::Device)
    return {scalar * types[type.element].count, scalar};
  return {scalar, scalar * type.count};
}

uint64_t Layout::payloadWords(TypeId unionType) {
  uint64_t bytes = 0;
  for (const ir::Field& field : types[unionType].fields)
    bytes = std::max(bytes, packed().sizeOf(field.type, AddressSpace::Device));
  return llvm::divideCeil(bytes, 4);
}

} // namespace patois::layout
