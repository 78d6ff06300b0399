#include "runtime/data/scalars.h"

#include "analysis/ir/walk.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/bit.h>

#include <array>
#include <cmath>
#include <cstring>

namespace patois::data {

namespace {

void append(layout::Layout& layout, ir::TypeId id, uint64_t offset, std::vector<PlacedScalar>& scalars) {
  constexpr ir::AddressSpace space = ir::AddressSpace::Device;
  const ir::Type& type = layout.types[id];
  if (type.kind == ir::TypeKind::Scalar)
    return scalars.push_back({type.scalar, offset});
  for (uint64_t i = 0; type.kind <= ir::TypeKind::Struct && i < ir::elementCount(type); ++i) {
    if (type.kind == ir::TypeKind::Struct) {
      append(layout, type.fields[i].type, offset + layout.offsetOf(id, i, space), scalars);
    } else if (type.kind == ir::TypeKind::Matrix) {
      const layout::MatrixStrides strides = layout.stridesOf(id, space);
      for (uint64_t column = 0; column < layout.types[type.element].count; ++column)
        scalars.push_back({type.scalar, offset + i * strides.row + column * strides.column});
    } else {
      const uint64_t stride =
          type.kind == ir::TypeKind::Vector ? layout.sizeOf(type.element, space) : layout.strideOf(type.element, space);
      append(layout, type.element, offset + i * stride, scalars);
    }
  }
}

} // namespace

double loadScalar(Scalar scalar, const uint8_t* bytes) {
  const unsigned width = bitWidth(scalar);
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, bytesOf(scalar));
  switch (scalar) {
  case Scalar::Half: return llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(width, bits)).convertToDouble();
  case Scalar::Float: return llvm::bit_cast<float>(static_cast<uint32_t>(bits));
  case Scalar::Double: return llvm::bit_cast<double>(bits);
  default: return isSigned(scalar) ? static_cast<double>(llvm::SignExtend64(bits, width)) : static_cast<double>(bits);
  }
}

void storeScalar(Scalar scalar, double value, uint8_t* bytes) {
  auto bits = llvm::bit_cast<uint64_t>(value);
  bool isInexact = false;
  if (scalar == Scalar::Float) {
    bits = llvm::bit_cast<uint32_t>(static_cast<float>(value));
  } else if (scalar == Scalar::Half) {
    llvm::APFloat half(value);
    half.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
    bits = half.bitcastToAPInt().getZExtValue();
  } else if (scalar != Scalar::Double) {
    llvm::APSInt whole(bitWidth(scalar), !isSigned(scalar));
    llvm::APFloat(value).convertToInteger(whole, llvm::APFloat::rmTowardZero, &isInexact);
    bits = whole.getZExtValue();
  }
  std::memcpy(bytes, &bits, bytesOf(scalar));
}

bool overflows(Scalar real, double value) {
  std::array<uint8_t, sizeof(double)> held{};
  storeScalar(real, value, held.data());
  return std::isfinite(value) && !std::isfinite(loadScalar(real, held.data()));
}

std::vector<PlacedScalar> scalarsOf(layout::Layout& layout, ir::TypeId type) {
  std::vector<PlacedScalar> scalars;
  append(layout, type, 0, scalars);
  return scalars;
}

} // namespace patois::data
