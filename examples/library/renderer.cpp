#include "renderer.h"

#include <cstring>
#include <stdexcept>
#include <string>

namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageSubresourceRange wholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkRect2D area{{0, 0}, {Renderer::size, Renderer::size}};

void check(VkResult result) {
  if (result < 0)
    throw std::runtime_error("Vulkan failed with " + std::to_string(result));
}

uint32_t countOf(const auto& items) { return static_cast<uint32_t>(items.size()); }

/// All that follows waits for all that came before.
void moveImage(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .image = image,
                                     .subresourceRange = wholeImage};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &barrier);
}

void readBack(VkCommandBuffer commands, VkImage image, VkBuffer buffer) {
  moveImage(commands, image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {Renderer::size, Renderer::size, 1}};
  vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1, &copy);

  const VkMemoryBarrier forHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &forHost, 0, nullptr,
                       0, nullptr);
}

} // namespace

Renderer::Renderer() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
  check(vkCreateInstance(&instanceInfo, nullptr, &instance));
  uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical));
  if (count == 0)
    throw std::runtime_error("there is no Vulkan device");

  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  while ((families.at(family).queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0)
    ++family;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
  const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                  .dynamicRendering = VK_TRUE};
  const VkDeviceCreateInfo deviceInfo{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue};
  check(vkCreateDevice(physical, &deviceInfo, nullptr, &device));
}

Renderer::~Renderer() {
  destroyMade();
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

void Renderer::destroyMade() {
  for (; !made.empty(); made.pop_back())
    made.back()();
}

template <typename Handle, typename Info>
Handle Renderer::make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                      void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                      const std::type_identity_t<Info>& info) {
  Handle handle{};
  check(create(device, &info, nullptr, &handle));
  made.emplace_back([=, this] { destroy(device, handle, nullptr); });
  return handle;
}

VkDeviceMemory Renderer::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type)
    if ((needs.memoryTypeBits >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & properties) == properties)
      return make(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
  throw std::runtime_error("the device has no such memory");
}

Renderer::Buffer Renderer::makeBuffer(VkDeviceSize bytes, VkBufferUsageFlags usage) {
  Buffer buffer{make(vkCreateBuffer, vkDestroyBuffer,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage})};
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  const VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, buffer.handle, memory, 0));
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.bytes));
  return buffer;
}

VkImage Renderer::makeTarget() {
  const VkImage image = make(vkCreateImage, vkDestroyImage,
                             {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {size, size, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image, &needs);
  check(vkBindImageMemory(device, image, allocate(needs, 0), 0));
  return image;
}

VkDescriptorSet Renderer::makeSet(const std::map<uint32_t, Pipeline::Data>& buffers, VkDescriptorSetLayout& layout) {
  constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const auto& [binding, data] : buffers)
    bindings.push_back({binding, type, 1, data.stages});
  layout = make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, countOf(bindings), bindings.data()});

  const VkDescriptorPoolSize room{type, countOf(bindings) + 1};
  const VkDescriptorPool pool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &room});
  const VkDescriptorSetAllocateInfo setInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &layout};
  VkDescriptorSet set{};
  check(vkAllocateDescriptorSets(device, &setInfo, &set));

  for (const auto& [binding, data] : buffers) {
    const Buffer buffer = makeBuffer(data.bytes.size(), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    std::memcpy(buffer.bytes, data.bytes.data(), data.bytes.size());
    const VkDescriptorBufferInfo whole{buffer.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding, 0, 1, type, nullptr, &whole};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
  return set;
}

VkPipeline Renderer::makePipeline(const Pipeline& pipeline, VkPipelineLayout layout) {
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const auto& [stage, code, name] : pipeline.stages) {
    const VkShaderModule module = make(vkCreateShaderModule, vkDestroyShaderModule,
                                       {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size(),
                                        reinterpret_cast<const uint32_t*>(code.data())});
    stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, name});
  }

  const VkViewport viewport{0, 0, size, size, 0, 1};
  const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
  const VkPipelineRenderingCreateInfo targets{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1, &format};
  const VkPipelineVertexInputStateCreateInfo vertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &opaque};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &targets,
                                          .stageCount = countOf(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &vertices,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .layout = layout};
  VkPipeline handle{};
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &handle));
  made.emplace_back([=, this] { vkDestroyPipeline(device, handle, nullptr); });
  return handle;
}

void Renderer::submit(const std::function<void(VkCommandBuffer)>& record) {
  const VkCommandPool pool =
      make(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family});
  const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands = nullptr;
  check(vkAllocateCommandBuffers(device, &one, &commands));
  check(vkBeginCommandBuffer(commands, &begin));
  record(commands);
  check(vkEndCommandBuffer(commands));

  VkQueue queue = nullptr;
  vkGetDeviceQueue(device, family, 0, &queue);
  const VkSubmitInfo work{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(queue));
}

std::vector<uint8_t> Renderer::draw(const Pipeline& pipeline) {
  std::vector<VkDescriptorSetLayout> layouts;
  std::vector<VkDescriptorSet> sets;
  for (const auto& buffers : pipeline.sets)
    sets.push_back(makeSet(buffers, layouts.emplace_back()));
  const VkPushConstantRange pushed{pipeline.pushConstants.stages, 0, countOf(pipeline.pushConstants.bytes)};
  const VkPipelineLayout layout = make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                       {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, countOf(layouts),
                                        layouts.data(), pushed.size != 0 ? 1U : 0U, &pushed});

  const VkImage image = makeTarget();
  const VkRenderingAttachmentInfo target{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = make(
          vkCreateImageView, vkDestroyImageView,
          {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, VK_IMAGE_VIEW_TYPE_2D, format, {}, wholeImage}),
      .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, &target};
  std::vector<uint8_t> pixels(size_t{4} * size * size);
  const Buffer copy = makeBuffer(pixels.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);

  submit([&](VkCommandBuffer commands) {
    moveImage(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, target.imageLayout);
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, makePipeline(pipeline, layout));
    if (!sets.empty())
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, countOf(sets), sets.data(), 0,
                              nullptr);
    if (pushed.size != 0)
      vkCmdPushConstants(commands, layout, pushed.stageFlags, 0, pushed.size, pipeline.pushConstants.bytes.data());
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    readBack(commands, image, copy.handle);
  });
  std::memcpy(pixels.data(), copy.bytes, pixels.size());
  destroyMade();
  return pixels;
}
