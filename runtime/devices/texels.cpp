#include "runtime/devices/texels.h"

#include "analysis/language/image_formats.h"
#include "compiler/layout/image_formats.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace patois::devices {

namespace {

Scalar storedScalar(TexelFormat format) {
  const unsigned size = llvm::Log2_32(format.bits / 8);
  if (format.kind == TexelFormat::Real || format.kind == TexelFormat::Depth)
    return format.bits == 16 ? Scalar::Half : Scalar::Float;
  const bool isSigned = format.kind == TexelFormat::Signed || format.kind == TexelFormat::Snorm;
  return static_cast<Scalar>(static_cast<unsigned>(isSigned ? Scalar::Int8 : Scalar::UInt8) + 2 * size);
}

/// What stands for 1 in a normalised format; 0 in any other.
double unitOf(TexelFormat format) {
  return format.kind == TexelFormat::Unorm   ? static_cast<double>(llvm::maxUIntN(format.bits))
         : format.kind == TexelFormat::Snorm ? static_cast<double>(llvm::maxIntN(format.bits))
                                             : 0;
}

} // namespace

llvm::Expected<TexelFormat> texelFormatOf(const ir::Type& element, uint8_t declared) {
  if (declared == 0)
    return TexelFormat{isReal(element.scalar)     ? TexelFormat::Real
                       : isSigned(element.scalar) ? TexelFormat::Signed
                                                  : TexelFormat::Unsigned,
                       static_cast<uint32_t>(llvm::PowerOf2Ceil(std::max(element.count, 1U))),
                       element.scalar == Scalar::Double ? 32 : bitWidth(element.scalar)};
  llvm::StringRef rest = imageFormats()[declared].name;
  TexelFormat format{.channels = rest.consume_front("rgba") ? 4U
                                 : rest.consume_front("rg") ? 2U
                                 : rest.consume_front("r")  ? 1U
                                                            : 0U};
  const bool hasBits = !rest.consumeInteger(10, format.bits);
  const auto kind = llvm::StringSwitch<std::optional<TexelFormat::Kind>>(rest)
                        .Case("f", TexelFormat::Real)
                        .Case("ui", TexelFormat::Unsigned)
                        .Case("i", TexelFormat::Signed)
                        .Case("", TexelFormat::Unorm)
                        .Case("_snorm", TexelFormat::Snorm)
                        .Default(std::nullopt);
  if (format.channels == 0 || !hasBits || !kind)
    return llvm::createStringError("a texture of the format '" + imageFormats()[declared].name +
                                   "' cannot be bound yet");
  format.kind = *kind;
  return format;
}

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
  const double unit = unitOf(format);
  for (uint64_t texel = 0; texel < count; ++texel)
    for (uint32_t channel = 0; channel < std::min(channels, format.channels); ++channel) {
      const double value =
          data::loadScalar(scalar, &image.bytes[offset + (texel * channels + channel) * bitWidth(scalar) / 8]);
      data::storeScalar(storedScalar(format), unit == 0 ? value : std::round(value * unit),
                        &packed[texel * format.bytes() + channel * format.bits / 8]);
    }
  return packed;
}

void Texels::unpack(const uint8_t* packed, data::Image& image) const {
  const double unit = std::max(unitOf(format), 1.0);
  for (uint64_t texel = 0; texel < count; ++texel)
    for (uint32_t channel = 0; channel < std::min(channels, format.channels); ++channel)
      data::storeScalar(
          scalar,
          data::loadScalar(storedScalar(format), packed + texel * format.bytes() + channel * format.bits / 8) / unit,
          &image.bytes[offset + (texel * channels + channel) * bitWidth(scalar) / 8]);
}

} // namespace patois::devices
