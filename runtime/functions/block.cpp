#include "runtime/functions/block.h"

#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::functions {
namespace {

constexpr size_t tensorAxes = 5;
/// Its address, its strides, its sizes and its rank.
constexpr size_t tensorFields = 2 * tensorAxes + 2;

/// A buffer without an address would pass for one that nothing binds.
uint64_t addressOf(const Array& array) {
  return array.data ? reinterpret_cast<uintptr_t>(array.data) : data::Image::alignment;
}

} // namespace

void Block::setNumbers(const Leaf& leaf, const Variant::Slots& slots, const Array& array) {
  requireScalar(array, leaf.scalar, leaf);
  requireDevice(array, onHost, leaf);
  if (array.shape != leaf.shape)
    refuse(Failure::Value, leaf,
           "is the same for all threads, so its shape is " + shapeText(leaf.shape) + ", not " + shapeText(array.shape));
  array.copyTo([&](int64_t index) { return &image.bytes[slots.offsets[index]]; });
}

void Block::setBuffer(const Leaf& leaf, const Variant::Slots& slots, const Array& array) {
  const uint64_t bytes = array.count() * data::bytesOf(array.scalar);
  if (slots.stride != 0 && !slots.scalar && array.scalar != Scalar::UInt8)
    refuse(Failure::Type, leaf,
           "has elements of mixed or padded numbers, so it takes their bytes as uint8, " + llvm::Twine(slots.stride) +
               " for each");
  requireScalar(array, slots.scalar.value_or(array.scalar), leaf);
  requireDevice(array, settings.device, leaf);
  if (slots.scalar && array.shape.size() > 1)
    std::ignore = leadingAxes(array, leaf);
  if (slots.stride != 0 && bytes % slots.stride != 0)
    refuse(Failure::Value, leaf,
           "has elements of " + llvm::Twine(slots.stride) + " bytes, which the shape " + shapeText(array.shape) +
               " does not fill");
  if (!array.isDenseFrom(0))
    refuse(Failure::Value, leaf, "needs a contiguous array");
  if (!slots.scalar && addressOf(array) % sizeof(uint64_t) != 0)
    refuse(Failure::Value, leaf, "is not aligned in memory; copy it");

  image.write(slots.offsets[0], addressOf(array));
  if (slots.offsets.size() > 1)
    image.write(slots.offsets[1], bytes);
}

void Block::setTensor(const Leaf& leaf, llvm::ArrayRef<uint64_t> offsets, const Array& array, llvm::StringRef role) {
  requireDevice(array, settings.device, leaf, role);
  if (!array.isDenseFrom(leadingAxes(array, leaf, role).size()))
    refuse(Failure::Value, leaf, "needs the numbers of each element side by side", role);
  if (array.shape.size() > tensorAxes)
    refuse(Failure::Value, leaf, "has at most five axes, not " + shapeText(array.shape), role);

  image.write(offsets.front(), addressOf(array));
  image.write(offsets.back(), static_cast<uint32_t>(array.shape.size()));
  for (size_t axis = 0; axis < tensorAxes; ++axis) {
    const bool exists = axis < array.shape.size();
    const int64_t size = exists ? array.shape[axis] : 1;
    const int64_t stride = exists ? array.strides[axis] * data::bytesOf(array.scalar) : 0;
    if (!llvm::isUInt<32>(size) || (size > 1 && !llvm::isUInt<32>(stride)))
      refuse(Failure::Value, leaf, "needs sizes, and strides in bytes, from 0 to 2^32 - 1", role);
    image.write(offsets[1 + axis], static_cast<uint32_t>(stride));
    image.write(offsets[1 + tensorAxes + axis], static_cast<uint32_t>(size));
  }
}

void Block::setUniform(size_t input, const Array& array, const Array* derivative) {
  const Leaf& leaf = variant.signature.inputs[input];
  const Variant::Slots& slots = variant.slots[input];
  if (leaf.kind == Leaf::Numbers)
    return setNumbers(leaf, slots, array);
  if (leaf.kind == Leaf::Buffer)
    return setBuffer(leaf, slots, array);

  requireScalar(array, leaf.scalar, leaf);
  setTensor(leaf, llvm::ArrayRef(slots.offsets).take_front(tensorFields), array, "");
  if (leaf.derivative != Leaf::Carried || (!derivative && !variant.mapping.mode))
    return;

  constexpr llvm::StringLiteral role = "the derivative of ";
  if (!derivative)
    refuse(Failure::Type, leaf, "takes a pair: its values and their derivatives");
  if (derivative->shape != array.shape)
    refuse(Failure::Value, leaf, "needs the shape " + shapeText(array.shape) + ", not " + shapeText(derivative->shape),
           role);
  requireScalar(*derivative, settings.widens ? Scalar::Double : Scalar::Float, leaf, role);
  setTensor(leaf, llvm::ArrayRef(slots.offsets).drop_front(tensorFields), *derivative, role);
}

void Block::setStream(const mapping::Stream& stream, const Array& array, llvm::ArrayRef<int64_t> strides) {
  if (!stream.address)
    return;
  for (const auto [parameter, stride] : llvm::zip(stream.strides, strides))
    set(parameter, stride);
  if (array.device == settings.device)
    return set(stream.address, addressOf(array));

  const uint64_t start = llvm::alignTo(image.bytes.size(), sizeof(uint64_t));
  const uint64_t bytes = data::bytesOf(array.scalar);
  image.bytes.resize(start + array.count() * bytes);
  array.copyTo([&](int64_t index) { return &image.bytes[start + index * bytes]; });
  set(stream.address, start);
  image.addresses.insert(variant.kernel->parameterOffsets[stream.address.index]);
}

} // namespace patois::functions
