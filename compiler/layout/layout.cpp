#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

namespace patois::layout {

using ir::AddressSpace;
using ir::TypeId;
using ir::TypeKind;

namespace {

constexpr uint32_t registerBytes = 16;

bool padsEnds(Rules rules) { return rules != Rules::Scalar && rules != Rules::Dx; }

/// The scalar whose room it takes: in C's device memory a `bool` is a byte.
Scalar storedAs(Scalar scalar, Rules rules, Resources resources, AddressSpace space) {
  const bool isC = rules == Rules::C && resources == Resources::Addresses && space == AddressSpace::Device;
  return scalar == Scalar::Bool && isC ? Scalar::UInt8 : scalar;
}

/// From `[vk::offset(20)]` or `packoffset(c1.y)`.
std::optional<uint64_t> explicitOffset(const ir::Field& field) {
  if (const auto offset = field.attributes.number("vk_offset"))
    return *offset;
  uint64_t number = 0;
  if (field.attributes.word("packoffset").substr(1).getAsInteger(10, number))
    return std::nullopt;
  return registerBytes * number + 4 * llvm::StringRef("xyzw").find(field.attributes.word("packoffset", 1));
}

} // namespace

Extent Layout::extentOf(TypeId type, AddressSpace space) {
  const std::pair key(type, static_cast<unsigned>(space));
  if (const auto known = extents.find(key); known != extents.end())
    return known->second;
  const Extent extent = compute(type, space);
  return extents[key] = extent;
}

Extent Layout::vectorOf(Scalar scalar, uint32_t count) const {
  const uint32_t bytes = bitWidth(scalar) / 8;
  const bool isWhole = rules == Rules::Std140 || rules == Rules::Std430;
  return {uint64_t(bytes) * count, isWhole ? llvm::bit_ceil(bytes * count) : bytes};
}

Extent Layout::asElement(Extent extent) const {
  if (extent.size != 0 && (rules == Rules::Std140 || rules == Rules::Dx))
    extent.alignment = std::max(extent.alignment, registerBytes);
  return extent;
}

Extent Layout::arrayOf(Extent element, uint32_t count) const {
  // Saturates well below overflow, so that callers can refuse an absurd size by comparing it.
  constexpr uint64_t largest = uint64_t(1) << 48;
  element = asElement(element);
  const uint64_t stride = llvm::alignTo(element.size, element.alignment);
  const uint64_t size = std::min(llvm::SaturatingMultiply<uint64_t>(stride, count), largest);
  return {size == 0 || padsEnds(rules) ? size : size - (stride - element.size), element.alignment};
}

Extent Layout::compute(TypeId id, AddressSpace space) {
  const ir::Type& type = types[id];
  const Scalar scalar = storedAs(type.scalar, rules, resources, space);
  switch (type.kind) {
  case TypeKind::Void:
  case TypeKind::Term: return {};
  case TypeKind::Scalar: return vectorOf(scalar, 1);
  case TypeKind::Vector: return vectorOf(scalar, type.count);
  case TypeKind::String: return {4, 4};
  case TypeKind::Pointer: return {addressBytes, addressBytes};
  case TypeKind::Resource:
    return resources == Resources::Descriptors ? Extent()
                                               : Extent{isBlock(type) ? addressBytes : 2 * addressBytes, addressBytes};
  case TypeKind::Matrix: {
    const uint32_t columns = types[type.element].count;
    return isRowMajor(id) ? arrayOf(vectorOf(scalar, columns), type.count)
                          : arrayOf(vectorOf(scalar, type.count), columns);
  }
  case TypeKind::Array:
    return type.flavor == emptyArray ? Extent() : arrayOf(extentOf(type.element, space), type.count);
  case TypeKind::Struct: {
    Extent extent;
    for (const auto [index, field] : llvm::enumerate(type.fields)) {
      const Extent part = extentOf(field.type, space);
      extent.alignment = std::max(extent.alignment, part.alignment);
      if (explicitOffset(field))
        extent.size = std::max(extent.size, offsetOf(id, index, space) + part.size);
    }
    extent.size = std::max(extent.size, offsetOf(id, type.fields.size(), space));
    extent = asElement(extent);
    return {llvm::alignTo(extent.size, padsEnds(rules) ? extent.alignment : 1), extent.alignment};
  }
  case TypeKind::Union: {
    const uint64_t reserved = space == AddressSpace::Device ? llvm::alignTo(type.count, 4) : 0;
    const Extent extent = asElement(
        {payloadOffset(space) + std::max(4 * payloadWords(id), reserved), vectorOf(Scalar::UInt32, 2).alignment});
    return {llvm::alignTo(extent.size, padsEnds(rules) ? extent.alignment : 1), extent.alignment};
  }
  }
  llvm_unreachable("unknown kind of type");
}

uint64_t Layout::strideOf(TypeId element, AddressSpace space) {
  const Extent extent = asElement(extentOf(element, space));
  return llvm::alignTo(extent.size, extent.alignment);
}

Layout& Layout::packed() {
  if (rules == Rules::Scalar && resources == Resources::Addresses)
    return *this;
  if (!packedLayout)
    packedLayout = std::make_unique<Layout>(types, rowMajorMatrices, Rules::Scalar);
  return *packedLayout;
}

uint64_t Layout::offsetOf(TypeId structure, size_t field, AddressSpace space) {
  uint64_t offset = 0;
  const auto& fields = types[structure].fields;
  const size_t first = !fields.empty() && fields[0].attributes.has(comesLast) ? 1 : 0;
  for (size_t n = 0; n < fields.size(); ++n) {
    const size_t i = (first + n) % fields.size();
    const Extent extent = extentOf(fields[i].type, space);
    offset = llvm::alignTo(offset, extent.alignment);
    if (rules == Rules::Dx && offset % registerBytes + extent.size > registerBytes)
      offset = llvm::alignTo(offset, registerBytes);
    offset = explicitOffset(fields[i]).value_or(offset);
    if (i == field)
      break;
    offset += extent.size;
  }
  return offset;
}

bool Layout::isRowMajor(TypeId matrix) const {
  return types[matrix].flavor == ir::DefaultMatrixLayout ? rowMajorMatrices : types[matrix].flavor == ir::RowMajor;
}

MatrixStrides Layout::stridesOf(TypeId matrix, AddressSpace space) const {
  const ir::Type& type = types[matrix];
  const Scalar stored = storedAs(type.scalar, rules, resources, space);
  const uint32_t scalar = bitWidth(stored) / 8;
  const bool byRows = isRowMajor(matrix) || space != AddressSpace::Device;
  const Extent line = asElement(vectorOf(stored, byRows ? types[type.element].count : type.count));
  const auto stride = static_cast<uint32_t>(llvm::alignTo(line.size, line.alignment));
  return byRows ? MatrixStrides{stride, scalar} : MatrixStrides{scalar, stride};
}

uint64_t Layout::payloadWords(TypeId unionType) {
  uint64_t bytes = 0;
  for (const ir::Field& field : types[unionType].fields)
    bytes = std::max(bytes, packed().sizeOf(field.type, AddressSpace::Device));
  return llvm::divideCeil(bytes, 4);
}

} // namespace patois::layout
