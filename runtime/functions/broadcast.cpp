#include "runtime/functions/broadcast.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::functions {

using mapping::Access;

void Broadcast::include(const Array& array, const Leaf& leaf, llvm::StringRef role) {
  const llvm::ArrayRef<int64_t> leading = leadingAxes(array, leaf, role);
  const Shape before = whole;
  if (leading.size() > whole.size())
    whole.insert(whole.begin(), leading.size() - whole.size(), 1);

  for (const auto [size, own] : llvm::zip(llvm::reverse(whole), llvm::reverse(leading))) {
    if (size != own && size != 1 && own != 1)
      refuse(Failure::Value, leaf,
             "has the leading axes " + shapeText(leading) + ", which do not broadcast with " + shapeText(before) +
                 ", as '" + widest->name + "' made them",
             role);
    size = size == 1 ? own : size;
  }
  if (whole != before)
    widest = &leaf;
}

int64_t Broadcast::count() const {
  uint64_t product = 1;
  for (const int64_t size : whole)
    product = llvm::SaturatingMultiply<uint64_t>(product, size);
  return static_cast<int64_t>(std::min<uint64_t>(product, INT64_MAX));
}

int64_t Broadcast::strideAlong(size_t axis, const Array& array, const Leaf& leaf) const {
  const size_t missing = whole.size() - (array.shape.size() - leaf.shape.size());
  return axis < missing || array.shape[axis - missing] == 1 ? 0 : array.strides[axis - missing];
}

void Broadcast::simplify(llvm::ArrayRef<std::pair<const Array*, const Leaf*>> arrays) {
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    if (whole[axis] == 1)
      continue;
    const auto isEven = [&](const auto& each) {
      const auto& [array, leaf] = each;
      return strideAlong(origins.back(), *array, *leaf) == strideAlong(axis, *array, *leaf) * whole[axis];
    };
    if (!origins.empty() && llvm::all_of(arrays, isEven)) {
      merged.back() *= whole[axis];
      origins.back() = axis;
    } else {
      merged.push_back(whole[axis]);
      origins.push_back(axis);
    }
  }
}

Shape Broadcast::stridesOf(const Array& array, const Leaf& leaf) const {
  Shape strides;
  for (const size_t axis : origins)
    strides.push_back(strideAlong(axis, array, leaf));
  llvm::append_range(strides, llvm::ArrayRef(array.strides).take_back(leaf.shape.size()));
  return strides;
}

Access Broadcast::accessOf(const Array& array, const Leaf& leaf) const {
  const size_t leading = array.shape.size() - leaf.shape.size();
  int64_t values = 1;
  for (const int64_t size : llvm::ArrayRef(array.shape).take_front(leading))
    values *= size;
  if (values == count() && array.isDenseFrom(0))
    return Access::Dense;

  const bool isShared = llvm::all_of(origins, [&](size_t axis) { return strideAlong(axis, array, leaf) == 0; });
  return isShared && array.isDenseFrom(leading) ? Access::Shared : Access::Strided;
}

} // namespace patois::functions
