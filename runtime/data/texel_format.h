// The formats in which a texture holds its texels.
#pragma once

#include "analysis/ir/types.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace patois::data {

struct TexelFormat {
  /// The library's `__ChannelKind` has the same numbers.
  enum Kind : uint32_t { Real, Unsigned, Signed, Unorm, Snorm, Depth };
  Kind kind = Real;
  uint32_t channels = 1;
  /// Of each channel: 8, 16, 32 or 64. 0 stands for no format.
  uint32_t bits = 0;

  explicit operator bool() const { return bits != 0; }
  bool isInteger() const { return kind == Unsigned || kind == Signed; }
  uint32_t bytes() const { return channels * bits / 8; }
  Scalar storedScalar() const;
  /// What stands for 1 in a normalised format; 0 in any other.
  double unit() const;
  /// Whether it holds every value of a texel's type.
  bool holdsAll(const ir::Type& element) const;
  friend bool operator==(const TexelFormat&, const TexelFormat&) = default;
};

/// The one that `imageFormats` has at that index; for 0, the one that a graphics device holds the element in.
llvm::Expected<TexelFormat> texelFormatOf(const ir::Type& element, uint8_t declared);
/// By its channels, their bits and their kind, as `[format]` or a `//TEST_INPUT` line has them: `rg16f`, `RG16Float`.
llvm::Expected<TexelFormat> texelFormatNamed(llvm::StringRef name);

/// Makes each texel, which is of the element's type, the nearest that the format can hold.
void narrowTexels(TexelFormat format, const ir::Type& element, llvm::MutableArrayRef<uint8_t> texels);

} // namespace patois::data
