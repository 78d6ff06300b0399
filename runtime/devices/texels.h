// Moves a texture between an image and the format in which a graphics device holds it.
#pragma once

#include "analysis/ir/resources.h"
#include "runtime/data/image.h"
#include "runtime/data/texture.h"

namespace patois::devices {

using data::TexelFormat;

/// A texture, or a texel buffer, in an image.
class Texels {
public:
  Texels(const data::Image& image, uint64_t offset, uint64_t bytes, const ir::TypeTable& types,
         const ir::Type& resource, TexelFormat format);

  /// Each level's layers and rows, without gaps.
  std::vector<uint8_t> pack(const data::Image& image) const;
  void unpack(const uint8_t* packed, data::Image& image) const;
  uint64_t packedBytes() const { return count * format.bytes(); }
  uint64_t countAt(uint32_t level) const;

  ir::ResourceTraits traits;
  data::TextureHeader header;
  /// With a cube's faces.
  uint32_t layers = 1;
  TexelFormat format;
  /// Of the first texel in the image.
  uint64_t offset = 0;

private:
  Scalar scalar;
  uint32_t channels;
  uint64_t count = 0;
};

} // namespace patois::devices
