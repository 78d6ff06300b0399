// Just enough Vulkan 1.3 to draw one triangle into memory. Nothing here knows of patois.
#pragma once

#include <vulkan/vulkan.h>

#include <cstddef>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

struct Pipeline {
  struct Stage {
    VkShaderStageFlagBits stage;
    std::string_view code;
    const char* name;
  };
  struct Data {
    VkShaderStageFlags stages = 0;
    std::vector<std::byte> bytes;
  };

  std::vector<Stage> stages;
  /// Uniform buffers, by set and binding.
  std::vector<std::map<uint32_t, Data>> sets;
  Data pushConstants;
};

class Renderer {
public:
  static constexpr uint32_t size = 256;

  Renderer();
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  /// Four bytes for each pixel.
  std::vector<uint8_t> draw(const Pipeline& pipeline);

private:
  struct Buffer {
    VkBuffer handle;
    void* bytes;
  };

  /// What it makes lasts until the draw ends.
  template <typename Handle, typename Info>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const std::type_identity_t<Info>& info);
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);
  Buffer makeBuffer(VkDeviceSize bytes, VkBufferUsageFlags usage);
  VkImage makeTarget();
  VkDescriptorSet makeSet(const std::map<uint32_t, Pipeline::Data>& buffers, VkDescriptorSetLayout& layout);
  VkPipeline makePipeline(const Pipeline& pipeline, VkPipelineLayout layout);
  void submit(const std::function<void(VkCommandBuffer)>& record);
  void destroyMade();

  VkInstance instance = nullptr;
  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;
  uint32_t family = 0;
  std::vector<std::function<void()>> made;
};
