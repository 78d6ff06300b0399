// A texture in an image, as the library's `texture_memory.slang` reads it: a header, then each level's layers and rows.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace patois::data {

struct TextureHeader {
  std::array<uint32_t, 3> size{1, 1, 1};
  /// Whole cubes, not faces.
  uint32_t layers = 1;
  uint32_t levels = 1;
  uint32_t isPoint = 0;
  /// Its samples lie as levels of one size would.
  uint32_t isMultisampled = 0;
  uint32_t isDepth = 0;

  std::array<uint32_t, 3> sizeAt(uint32_t level) const {
    if (isMultisampled != 0)
      return size;
    return {std::max(size[0] >> level, 1U), std::max(size[1] >> level, 1U), std::max(size[2] >> level, 1U)};
  }
};

} // namespace patois::data
