#include "runtime/devices/vulkan/textures.h"

#include "runtime/devices/vulkan/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace patois::devices::vulkan {

using ir::TextureShape;

namespace {

VkImageViewType viewTypeOf(ir::ResourceTraits traits) {
  switch (traits.shape) {
  case TextureShape::Line: return traits.isArray ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  case TextureShape::Volume: return VK_IMAGE_VIEW_TYPE_3D;
  case TextureShape::Cube: return traits.isArray ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  default: return traits.isArray ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

llvm::Error checkSize(const VkPhysicalDeviceLimits& limits, const Texels& texels) {
  const TextureShape shape = texels.traits.shape;
  const uint32_t most = shape == TextureShape::Buffer   ? limits.maxTexelBufferElements
                        : shape == TextureShape::Line   ? limits.maxImageDimension1D
                        : shape == TextureShape::Volume ? limits.maxImageDimension3D
                        : shape == TextureShape::Cube   ? limits.maxImageDimensionCube
                                                        : limits.maxImageDimension2D;
  if (llvm::Error error = checkLimit("texels along an axis", std::ranges::max(texels.header.size), most))
    return error;
  return checkLimit("layers", texels.layers, limits.maxImageArrayLayers);
}

} // namespace

/// Vulkan numbers the formats of one width by their channels, and then by their kind.
VkFormat formatOf(TexelFormat format) {
  if (format.kind == TexelFormat::Depth)
    return VK_FORMAT_D32_SFLOAT;
  // By the number of channels.
  constexpr VkFormat unsignedFormats[][4] = {
      {VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT, VK_FORMAT_R8G8B8_UINT, VK_FORMAT_R8G8B8A8_UINT},
      {VK_FORMAT_R16_UINT, VK_FORMAT_R16G16_UINT, VK_FORMAT_R16G16B16_UINT, VK_FORMAT_R16G16B16A16_UINT},
      {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32A32_UINT},
      {VK_FORMAT_R64_UINT, VK_FORMAT_R64G64_UINT, VK_FORMAT_R64G64B64_UINT, VK_FORMAT_R64G64B64A64_UINT}};
  constexpr int fromUnsigned[] = {2, 0, 1, -4, -3};
  return static_cast<VkFormat>(unsignedFormats[llvm::Log2_32(format.bits / 8)][format.channels - 1] +
                               fromUnsigned[format.kind]);
}

llvm::Expected<Texture> Texture::create(Context& context, const Texels& texels, const data::Image& image,
                                        Cleanups& owner) {
  const VkFormat format = formatOf(texels.format);
  const bool isBuffer = texels.traits.shape == TextureShape::Buffer;
  VkFormatProperties support{};
  PATOIS_VK(context, vkGetPhysicalDeviceFormatProperties, context.physical, format, &support);
  const VkFormatFeatureFlags needed =
      isBuffer ? (texels.traits.isWritable ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                           : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT)
               : (texels.traits.isWritable ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT);
  if (((isBuffer ? support.bufferFeatures : support.optimalTilingFeatures) & needed) == 0 ||
      texels.traits.isMultisampled)
    return llvm::createStringError(texels.traits.isMultisampled ? "a multisampled texture cannot be bound yet"
                                                                : "the device has no format for its texels");
  if (llvm::Error error = checkSize(context.properties.limits, texels))
    return error;

  Texture texture(texels);
  texture.staging = context.createBuffer(texels.packedBytes(), true, owner);
  if (llvm::Error error = context.outcome("the device cannot hold it"))
    return error;
  if (!isBuffer) {
    texture.createImage(context, format, owner);
    texture.upload(context, image);
    return texture;
  }
  texture.buffer = context.createBuffer(std::max<uint64_t>(texels.packedBytes(), texels.format.bytes()), false, owner);
  texture.upload(context, image);
  texture.bufferView =
      context.create<VkBufferView>("BufferView",
                                   VkBufferViewCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                                          .buffer = texture.buffer.handle,
                                                          .format = format,
                                                          .range = VK_WHOLE_SIZE},
                                   owner);
  return texture;
}

VkImageSubresourceRange Texture::everything() const {
  return {texels.format.kind == TexelFormat::Depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
          texels.header.levels, 0, texels.layers};
}

std::vector<VkBufferImageCopy> Texture::levels() const {
  std::vector<VkBufferImageCopy> copies;
  uint64_t offset = 0;
  for (uint32_t level = 0; level < texels.header.levels; ++level) {
    const auto [width, height, depth] = texels.header.sizeAt(level);
    copies.push_back({.bufferOffset = offset,
                      .imageSubresource = {everything().aspectMask, level, 0, texels.layers},
                      .imageExtent = {width, height, depth}});
    offset += texels.countAt(level) * texels.format.bytes();
  }
  return copies;
}

void Texture::createImage(Context& context, VkFormat format, Cleanups& owner) {
  const ir::ResourceTraits traits = texels.traits;
  const auto [width, height, depth] = texels.header.size;
  image = context.createImage(
      VkImageCreateInfo{
          .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .flags = traits.shape == TextureShape::Cube ? VkImageCreateFlags(VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) : 0,
          .imageType = traits.shape == TextureShape::Line     ? VK_IMAGE_TYPE_1D
                       : traits.shape == TextureShape::Volume ? VK_IMAGE_TYPE_3D
                                                              : VK_IMAGE_TYPE_2D,
          .format = format,
          .extent = {width, height, depth},
          .mipLevels = texels.header.levels,
          .arrayLayers = texels.layers,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .usage = VkImageUsageFlags(VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                     (traits.isWritable ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT))},
      everything(), owner);

  VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                             .image = image,
                             .viewType = viewTypeOf(traits),
                             .format = format,
                             .subresourceRange = everything()};
  if (!traits.isArray)
    info.subresourceRange.layerCount = traits.shape == TextureShape::Cube ? 6 : 1;
  if (traits.isWritable)
    info.subresourceRange.levelCount = 1;
  view = context.create<VkImageView>("ImageView", info, owner);
}

void Texture::upload(Context& context, const data::Image& from) const {
  llvm::copy(texels.pack(from), staging.bytes);
  context.runOnce([&](VkCommandBuffer commands) {
    const std::vector<VkBufferImageCopy> copies = levels();
    if (const VkBufferCopy all{.size = texels.packedBytes()}; !image && all.size != 0)
      PATOIS_VK(context, vkCmdCopyBuffer, commands, staging.handle, buffer.handle, 1U, &all);
    else if (image)
      PATOIS_VK(context, vkCmdCopyBufferToImage, commands, staging.handle, image, VK_IMAGE_LAYOUT_GENERAL,
                static_cast<uint32_t>(copies.size()), copies.data());
  });
}

void Texture::download(Context& context, data::Image& into) const {
  context.runOnce([&](VkCommandBuffer commands) {
    const std::vector<VkBufferImageCopy> copies = levels();
    if (const VkBufferCopy all{.size = texels.packedBytes()}; !image && all.size != 0)
      PATOIS_VK(context, vkCmdCopyBuffer, commands, buffer.handle, staging.handle, 1U, &all);
    else if (image)
      PATOIS_VK(context, vkCmdCopyImageToBuffer, commands, image, VK_IMAGE_LAYOUT_GENERAL, staging.handle,
                static_cast<uint32_t>(copies.size()), copies.data());
  });
  texels.unpack(staging.bytes, into);
}

VkSampler createSampler(Context& context, const data::TextureHeader& sampler, bool compares, Cleanups& owner) {
  const bool isPoint = sampler.isPoint != 0;
  const auto edge = static_cast<VkSamplerAddressMode>(sampler.addressing);
  const VkFilter filter = isPoint ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  return context.create<VkSampler>(
      "Sampler",
      VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                          .magFilter = filter,
                          .minFilter = filter,
                          .mipmapMode = isPoint ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
                          .addressModeU = edge,
                          .addressModeV = edge,
                          .addressModeW = edge,
                          .compareEnable = compares ? VK_TRUE : VK_FALSE,
                          .compareOp = static_cast<VkCompareOp>(sampler.comparison),
                          .maxLod = VK_LOD_CLAMP_NONE},
      owner);
}

} // namespace patois::devices::vulkan
