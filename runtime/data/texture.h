// A texture in an image, as the library's `texture_memory.slang` reads it: a header, then each level's layers and rows.
#pragma once

#include "runtime/data/texel_format.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace patois::data {

/// When a comparison sampler's reference passes a texel, by Vulkan's numbers: bits for less, equal and greater.
constexpr std::array<llvm::StringLiteral, 8> comparisonNames{"never",   "less",     "equal",        "lessEqual",
                                                             "greater", "notEqual", "greaterEqual", "always"};

/// What a sampler finds past a texture's edge, by Vulkan's numbers. A border is all zeros.
constexpr std::array<llvm::StringLiteral, 4> addressingNames{"wrap", "mirror", "clamp", "border"};

/// A sampler is a header alone.
struct TextureHeader {
  std::array<uint32_t, 3> size{1, 1, 1};
  /// Whole cubes, not faces.
  uint32_t layers = 1;
  uint32_t levels = 1;
  uint32_t isPoint = 0;
  /// Its samples lie as levels of one size would.
  uint32_t isMultisampled = 0;
  uint32_t isDepth = 0;
  uint32_t comparison = 1;
  /// Every level has the same texel everywhere, so it does not matter which is sampled.
  uint32_t isOneColor = 0;
  /// An index into `addressingNames`.
  uint32_t addressing = 0;
  uint32_t unused = 0;
  /// None unless it holds less than the texel's type, in which the image has the texels either way.
  TexelFormat format;
  uint32_t padding = 0;

  std::array<uint32_t, 3> sizeAt(uint32_t level) const {
    if (isMultisampled != 0)
      return size;
    return {std::max(size[0] >> level, 1U), std::max(size[1] >> level, 1U), std::max(size[2] >> level, 1U)};
  }
};

} // namespace patois::data
