// NumPy's broadcasting, over the leading axes of arrays: each position along them is a thread.
#pragma once

#include "compiler/mapping/streams.h"
#include "runtime/functions/arrays.h"

namespace patois::functions {

class Broadcast {
public:
  /// Widens the shape to take in the array's leading axes.
  void include(const Array& array, const Leaf& leaf, llvm::StringRef role = "");
  const Shape& shape() const { return whole; }
  int64_t count() const;

  /// Once all are included. It drops the axes of one element, and joins those that every array steps through evenly.
  void simplify(llvm::ArrayRef<std::pair<const Array*, const Leaf*>> arrays);
  /// Of the simplified axes.
  const Shape& sizes() const { return merged; }

  /// Along the simplified axes, and then the leaf's own.
  Shape stridesOf(const Array& array, const Leaf& leaf) const;
  mapping::Access accessOf(const Array& array, const Leaf& leaf) const;

private:
  int64_t strideAlong(size_t axis, const Array& array, const Leaf& leaf) const;

  Shape whole;
  /// What made it as it is, for a message.
  const Leaf* widest = nullptr;
  Shape merged;
  /// For each simplified axis, the fastest of those that it joins.
  llvm::SmallVector<size_t, 6> origins;
};

} // namespace patois::functions
