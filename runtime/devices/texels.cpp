#include "runtime/devices/texels.h"

#include "runtime/data/scalars.h"

#include <cmath>

namespace patois::devices {

Texels::Texels(const data::Image& image, uint64_t start, uint64_t bytes, const ir::TypeTable& types,
               const ir::Type& resource, TexelFormat given)
    : traits(ir::traitsOf(resource)), format(given), offset(start), scalar(types[resource.element].scalar),
      channels(std::max(types[resource.element].count, 1U)) {
  if (resource.resource == ir::ResourceKind::TexelBuffer) {
    header.size[0] = bytes / (channels * bitWidth(scalar) / 8);
    count = header.size[0];
    return;
  }
  header = image.read<data::TextureHeader>(start);
  offset += sizeof header;
  layers = header.layers * (traits.shape == ir::TextureShape::Cube ? 6 : 1);
  if ((header.isDepth != 0 || traits.isShadow) && !traits.isWritable)
    format = {TexelFormat::Depth, 1, 32};
  for (uint32_t level = 0; level < header.levels; ++level)
    count += countAt(level);
}

uint64_t Texels::countAt(uint32_t level) const {
  const auto [width, height, depth] = header.sizeAt(level);
  return uint64_t{width} * height * depth * layers;
}

std::vector<uint8_t> Texels::pack(const data::Image& image) const {
  std::vector<uint8_t> packed(packedBytes());
  const double unit = format.unit();
  for (uint64_t texel = 0; texel < count; ++texel)
    for (uint32_t channel = 0; channel < std::min(channels, format.channels); ++channel) {
      const double value =
          data::loadScalar(scalar, &image.bytes[offset + (texel * channels + channel) * bitWidth(scalar) / 8]);
      data::storeScalar(format.storedScalar(), unit == 0 ? value : std::round(value * unit),
                        &packed[texel * format.bytes() + channel * format.bits / 8]);
    }
  return packed;
}

void Texels::unpack(const uint8_t* packed, data::Image& image) const {
  const double unit = std::max(format.unit(), 1.0);
  for (uint64_t texel = 0; texel < count; ++texel)
    for (uint32_t channel = 0; channel < std::min(channels, format.channels); ++channel)
      data::storeScalar(
          scalar,
          data::loadScalar(format.storedScalar(), packed + texel * format.bytes() + channel * format.bits / 8) / unit,
          &image.bytes[offset + (texel * channels + channel) * bitWidth(scalar) / 8]);
}

} // namespace patois::devices
