// Textures, texel buffers and samplers on a Vulkan device.
#pragma once

#include "runtime/devices/texels.h"
#include "runtime/devices/vulkan/context.h"

namespace patois::devices::vulkan {

VkFormat formatOf(TexelFormat format);

class Texture {
public:
  /// Uploads the texels. An error when the device lacks their format.
  static llvm::Expected<Texture> create(Context& context, const Texels& texels, const data::Image& image,
                                        Cleanups& owner);
  void upload(Context& context, const data::Image& from) const;
  void download(Context& context, data::Image& into) const;

  Texels texels;
  /// One or the other.
  VkImageView view = VK_NULL_HANDLE;
  VkBufferView bufferView = VK_NULL_HANDLE;

private:
  explicit Texture(const Texels& texels) : texels(texels) {}
  void createImage(Context& context, VkFormat format, Cleanups& owner);
  VkImageSubresourceRange everything() const;
  std::vector<VkBufferImageCopy> levels() const;

  Buffer staging;
  VkImage image = VK_NULL_HANDLE;
  Buffer buffer;
};

VkSampler createSampler(Context& context, const data::TextureHeader& sampler, bool compares, Cleanups& owner);

} // namespace patois::devices::vulkan
