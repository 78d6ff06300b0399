// Fills a variant's launch block from a host's arrays.
#pragma once

#include "runtime/functions/model.h"

namespace patois::functions {

class Block {
public:
  Block(const Variant& variant, const Settings& settings)
      : image(variant.block), variant(variant), settings(settings) {}

  /// An input that all threads share. `derivative` is that of a tensor, if it is given.
  void setUniform(size_t input, const Array& array, const Array* derivative);
  /// An array of the host's is copied into the block when the kernel runs elsewhere.
  void setStream(const mapping::Stream& stream, const Array& array, llvm::ArrayRef<int64_t> strides);

  template <typename Number>
  void set(ir::GlobalId parameter, Number value) {
    image.write(variant.kernel->parameterOffsets[parameter.index], value);
  }

  data::Image image;

private:
  void setNumbers(const Leaf& leaf, const Variant::Slots& slots, const Array& array);
  void setBuffer(const Leaf& leaf, const Variant::Slots& slots, const Array& array);
  void setTensor(const Leaf& leaf, llvm::ArrayRef<uint64_t> offsets, const Array& array, llvm::StringRef role);

  const Variant& variant;
  const Settings& settings;
};

} // namespace patois::functions
