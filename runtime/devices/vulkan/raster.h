// One draw of a graphics pipeline. Its targets are buffers, which are copied to attachments and back.
#pragma once

#include "runtime/devices/shader_device.h"
#include "runtime/devices/vulkan/context.h"

namespace patois::devices::vulkan {

class Raster {
public:
  /// `ranges` are those of the plan's ports in `memory`; one that nothing binds has the offset 0.
  static llvm::Expected<Raster> prepare(Context& context, const StagePlan& plan, const Launch& launch,
                                        llvm::ArrayRef<Range> ranges, VkBuffer memory, Cleanups& owner);

  /// All that the pipeline depends on, besides the stages.
  std::vector<uint64_t> state() const;
  VkPipeline createPipeline(Context& context, llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages,
                            VkPipelineLayout layout) const;
  /// The pipeline and its descriptors are bound.
  void issue(Context& context, VkCommandBuffer commands) const;

private:
  struct Attachment {
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    VkColorComponentFlags channels = 0;
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    /// Without one it is cleared, and nothing is kept.
    Range range;
  };

  Raster(const StagePlan& plan, const Launch& launch, VkBuffer memory)
      : plan(&plan), drawing(launch.drawing), groups(launch.groups), memory(memory) {}

  llvm::Error chooseTopology();
  llvm::Error checkLimits(Context& context) const;
  llvm::Error addAttribute(Context& context, const PlannedPort& port, Range range);
  llvm::Error addAttachment(Context& context, const PlannedPort& port, Range range, Cleanups& owner);
  llvm::Error countVertices(llvm::ArrayRef<Range> ranges);
  void copy(Context& context, VkCommandBuffer commands, bool isBack) const;
  VkRenderingAttachmentInfo describe(const Attachment& attachment) const;
  void draw(Context& context, VkCommandBuffer commands) const;

  const StagePlan* plan;
  Drawing drawing;
  Groups groups;
  VkBuffer memory;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  std::vector<VkVertexInputBindingDescription> streams;
  std::vector<VkDeviceSize> streamOffsets;
  std::vector<VkVertexInputAttributeDescription> attributes;
  Range indices;
  uint32_t vertices = 0;
  /// By location.
  std::vector<Attachment> targets;
  Attachment depth;
};

} // namespace patois::devices::vulkan
