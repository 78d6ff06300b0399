#include "runtime/functions/arrays.h"

#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>
#include <numeric>

namespace patois::functions {
namespace {

std::string deviceName(int device) { return device == onHost ? "the CPU" : "cuda:" + std::to_string(device); }

} // namespace

int64_t Array::count() const { return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies()); }

bool Array::isDenseFrom(size_t first) const {
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > first; stride *= shape[axis])
    if (shape[axis] != 1 && strides[axis] != stride)
      return count() == 0;
  return true;
}

void Array::copyTo(llvm::function_ref<uint8_t*(int64_t)> placeOf) const {
  const int64_t bytes = data::bytesOf(scalar);
  for (int64_t index = 0, total = count(); index < total; ++index) {
    int64_t offset = 0;
    int64_t rest = index;
    for (size_t axis = shape.size(); axis-- > 0; rest /= shape[axis])
      offset += rest % shape[axis] * strides[axis];
    std::memcpy(placeOf(index), static_cast<const uint8_t*>(data) + offset * bytes, bytes);
  }
}

Array denseArray(Scalar scalar, Shape shape) {
  Array array{.scalar = scalar, .shape = std::move(shape)};
  array.strides.resize(array.shape.size());
  int64_t stride = 1;
  for (size_t axis = array.shape.size(); axis-- > 0; stride *= array.shape[axis])
    array.strides[axis] = stride;
  return array;
}

const char* dtypeName(Scalar scalar) {
  constexpr const char* names[] = {"bool",   "int8",  "uint8",  "int16",   "uint16",  "int32",
                                   "uint32", "int64", "uint64", "float16", "float32", "float64"};
  return names[static_cast<int>(scalar)];
}

std::string shapeText(llvm::ArrayRef<int64_t> shape) {
  std::string text;
  for (const int64_t size : shape)
    text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

void refuse(Failure::Kind kind, const Leaf& leaf, const llvm::Twine& why, llvm::StringRef role) {
  throw Failure(kind, role + "'" + leaf.name + "' (" + leaf.type + ") " + why);
}

void requireScalar(const Array& array, Scalar scalar, const Leaf& leaf, llvm::StringRef role) {
  if (array.scalar != scalar) {
    const bool isWider = isReal(scalar) && array.scalar == Scalar::Double;
    refuse(Failure::Type, leaf,
           llvm::Twine("takes ") + dtypeName(scalar) + ", not " + dtypeName(array.scalar) +
               (isWider ? "; convert it, or load with double=True" : ""),
           role);
  }
  if (reinterpret_cast<uintptr_t>(array.data) % data::bytesOf(scalar) != 0)
    refuse(Failure::Value, leaf, "is not aligned in memory; copy it", role);
}

void requireDevice(const Array& array, int device, const Leaf& leaf, llvm::StringRef role) {
  if (array.device != device)
    refuse(Failure::Type, leaf, "must be on " + deviceName(device) + ", and is on " + deviceName(array.device), role);
}

llvm::ArrayRef<int64_t> leadingAxes(const Array& array, const Leaf& leaf, llvm::StringRef role) {
  const llvm::ArrayRef<int64_t> shape = array.shape;
  if (shape.take_back(leaf.shape.size()) != llvm::ArrayRef(leaf.shape))
    refuse(Failure::Value, leaf, "needs a shape that ends in " + shapeText(leaf.shape) + ", not " + shapeText(shape),
           role);
  return shape.drop_back(leaf.shape.size());
}

} // namespace patois::functions
