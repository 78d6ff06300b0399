// draw SIZE TEXTURE_SIZE UNIFORM_BINDING TEXTURE_BINDING SAMPLER_BINDING: draws triangles off screen on the first
// Vulkan device, under the validation layer, any message of which is a failure.
//
// It reads from the current folder `module.spv` (entry points `vertexMain` and `fragmentMain`), `vertices` (position,
// normal and texture coordinates, as eight floats), `uniforms` and `texels` (RGBA, 8 bits), and writes `pixels`.
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <vulkan/vulkan.h>

#include <cstring>
#include <vector>

namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageSubresourceRange wholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr uint32_t vertexBytes = 32;

[[noreturn]] void fail(const llvm::Twine& message) {
  llvm::errs() << message << "\n";
  std::_Exit(1);
}

void check(VkResult result) {
  if (result != VK_SUCCESS)
    fail("Vulkan gives the error " + llvm::Twine(result));
}

std::string read(const char* path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? (*file)->getBuffer().str() : (fail(llvm::Twine("cannot read ") + path), "");
}

VkBool32 onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                   const VkDebugUtilsMessengerCallbackDataEXT* data, void*) {
  fail(data->pMessage);
}

/// With its memory mapped, and its rows in order.
struct Image {
  VkImage image = {};
  VkImageView view = {};
  char* bytes = nullptr;
  VkDeviceSize pitch = 0;
};

class Gpu {
public:
  Gpu() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = 1,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &extension};
    VkInstance instance = {};
    check(vkCreateInstance(&info, nullptr, &instance));
    const VkDebugUtilsMessengerCreateInfoEXT listen{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                    .pfnUserCallback = onMessage};
    VkDebugUtilsMessengerEXT messenger = {};
    check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &listen, nullptr, &messenger));

    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0)
      fail("there is no Vulkan device");
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo create{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &features,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue};
    check(vkCreateDevice(physical, &create, nullptr, &device));
  }

  template <typename Info, typename Object>
  Object make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
              const std::type_identity_t<Info>& info) const {
    Object object = {};
    check(create(device, &info, nullptr, &object));
    return object;
  }

  VkBuffer buffer(const std::string& contents, VkBufferUsageFlags usage) const {
    VkBuffer made =
        make(vkCreateBuffer, {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = contents.size(), .usage = usage});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made, &needs);
    const auto [memory, bytes] = allocate(needs);
    check(vkBindBufferMemory(device, made, memory, 0));
    contents.copy(bytes, contents.size());
    return made;
  }

  Image image(uint32_t size, VkImageUsageFlags usage) const {
    Image made{make(vkCreateImage, {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {size, size, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .tiling = VK_IMAGE_TILING_LINEAR,
                                    .usage = usage,
                                    .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED})};
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made.image, &needs);
    const auto [memory, bytes] = allocate(needs);
    check(vkBindImageMemory(device, made.image, memory, 0));
    const VkImageSubresource first{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
    VkSubresourceLayout layout;
    vkGetImageSubresourceLayout(device, made.image, &first, &layout);
    made.bytes = bytes + layout.offset;
    made.pitch = layout.rowPitch;
    made.view = make(vkCreateImageView, {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = made.image,
                                         .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                         .format = format,
                                         .subresourceRange = wholeImage});
    return made;
  }

  VkPipeline pipeline(const std::string& code, VkPipelineLayout layout, uint32_t size) const {
    std::vector<uint32_t> words(code.size() / 4);
    std::memcpy(words.data(), code.data(), 4 * words.size());
    VkShaderModule shaders =
        make(vkCreateShaderModule,
             {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size(), .pCode = words.data()});
    const VkPipelineShaderStageCreateInfo stages[] = {{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                       .stage = VK_SHADER_STAGE_VERTEX_BIT,
                                                       .module = shaders,
                                                       .pName = "vertexMain"},
                                                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                       .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
                                                       .module = shaders,
                                                       .pName = "fragmentMain"}};
    const VkVertexInputBindingDescription binding{0, vertexBytes, VK_VERTEX_INPUT_RATE_VERTEX};
    const VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
                                                            {1, 0, VK_FORMAT_R32G32B32_SFLOAT, 12},
                                                            {2, 0, VK_FORMAT_R32G32_SFLOAT, 24}};
    const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     .vertexBindingDescriptionCount = 1,
                                                     .pVertexBindingDescriptions = &binding,
                                                     .vertexAttributeDescriptionCount = 3,
                                                     .pVertexAttributeDescriptions = attributes};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, static_cast<float>(size), static_cast<float>(size), 0, 1};
    const VkRect2D scissor{{}, {size, size}};
    const VkPipelineViewportStateCreateInfo view{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                 .viewportCount = 1,
                                                 .pViewports = &viewport,
                                                 .scissorCount = 1,
                                                 .pScissors = &scissor};
    const VkPipelineRasterizationStateCreateInfo raster{.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                        .cullMode = VK_CULL_MODE_BACK_BIT,
                                                        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                       .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &opaque};
    const VkPipelineRenderingCreateInfo target{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               .colorAttachmentCount = 1,
                                               .pColorAttachmentFormats = &format};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &target,
                                            .stageCount = 2,
                                            .pStages = stages,
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &view,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blend,
                                            .layout = layout};
    VkPipeline made = {};
    check(vkCreateGraphicsPipelines(device, {}, 1, &info, nullptr, &made));
    return made;
  }

  VkDevice device = {};

private:
  std::pair<VkDeviceMemory, char*> allocate(const VkMemoryRequirements& needs) const {
    constexpr VkMemoryPropertyFlags shared = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    uint32_t kind = 0;
    while (kind < kinds.memoryTypeCount &&
           ((needs.memoryTypeBits >> kind & 1) == 0 || (kinds.memoryTypes[kind].propertyFlags & shared) != shared))
      ++kind;
    VkDeviceMemory memory =
        make(vkAllocateMemory,
             {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = kind});
    void* bytes = nullptr;
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    return {memory, static_cast<char*>(bytes)};
  }

  VkPhysicalDevice physical = {};
};

struct Descriptors {
  VkPipelineLayout layout = {};
  VkDescriptorSet set = {};
};

Descriptors bind(const Gpu& gpu, const uint32_t (&slots)[3], const Image& texture) {
  constexpr VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                        VK_DESCRIPTOR_TYPE_SAMPLER};
  VkDescriptorSetLayoutBinding bindings[3];
  VkDescriptorPoolSize sizes[3];
  for (int i = 0; i < 3; ++i) {
    bindings[i] = {slots[i], types[i], 1, VK_SHADER_STAGE_ALL_GRAPHICS};
    sizes[i] = {types[i], 1};
  }
  VkDescriptorSetLayout setLayout = gpu.make(
      vkCreateDescriptorSetLayout,
      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 3, .pBindings = bindings});
  const VkDescriptorSetAllocateInfo wanted{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = gpu.make(vkCreateDescriptorPool, {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                          .maxSets = 1,
                                                          .poolSizeCount = 3,
                                                          .pPoolSizes = sizes}),
      .descriptorSetCount = 1,
      .pSetLayouts = &setLayout};
  Descriptors made{gpu.make(
      vkCreatePipelineLayout,
      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &setLayout})};
  check(vkAllocateDescriptorSets(gpu.device, &wanted, &made.set));
  const VkDescriptorBufferInfo uniforms{gpu.buffer(read("uniforms"), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT), 0,
                                        VK_WHOLE_SIZE};
  const VkDescriptorImageInfo sampled{gpu.make(vkCreateSampler, {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}),
                                      texture.view, VK_IMAGE_LAYOUT_GENERAL};
  for (int i = 0; i < 3; ++i) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = made.set,
                                     .dstBinding = slots[i],
                                     .descriptorCount = 1,
                                     .descriptorType = types[i],
                                     .pImageInfo = &sampled,
                                     .pBufferInfo = &uniforms};
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, nullptr);
  }
  return made;
}

void transition(VkCommandBuffer commands, const Image& image, VkImageLayout from) {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     .oldLayout = from,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .image = image.image,
                                     .subresourceRange = wholeImage};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 0, nullptr, 0, nullptr, 1,
                       &barrier);
}

} // namespace

int main(int argc, char** argv) {
  if (argc != 6)
    fail("draw takes five numbers");
  const auto number = [&](int index) { return static_cast<uint32_t>(std::strtoul(argv[index], nullptr, 10)); };
  const uint32_t size = number(1);
  const size_t texelRow = size_t(4) * number(2);
  const Gpu gpu;
  const Image target = gpu.image(size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
  const Image texture = gpu.image(number(2), VK_IMAGE_USAGE_SAMPLED_BIT);
  const std::string texels = read("texels");
  for (size_t row = 0; row < number(2); ++row)
    texels.copy(texture.bytes + row * texture.pitch, texelRow, row * texelRow);
  const Descriptors descriptors = bind(gpu, {number(3), number(4), number(5)}, texture);
  const std::string vertices = read("vertices");
  VkBuffer vertexBuffer = gpu.buffer(vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);

  const VkCommandBufferAllocateInfo wanted{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = gpu.make(vkCreateCommandPool, {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
      .commandBufferCount = 1};
  VkCommandBuffer commands = {};
  check(vkAllocateCommandBuffers(gpu.device, &wanted, &commands));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin));
  transition(commands, target, VK_IMAGE_LAYOUT_PREINITIALIZED);
  transition(commands, texture, VK_IMAGE_LAYOUT_PREINITIALIZED);
  const VkRenderingAttachmentInfo attachment{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = target.view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, {size, size}},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &attachment};
  vkCmdBeginRendering(commands, &rendering);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                    gpu.pipeline(read("module.spv"), descriptors.layout, size));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, descriptors.layout, 0, 1, &descriptors.set, 0,
                          nullptr);
  const VkDeviceSize start = 0;
  vkCmdBindVertexBuffers(commands, 0, 1, &vertexBuffer, &start);
  vkCmdDraw(commands, vertices.size() / vertexBytes, 1, 0, 0);
  vkCmdEndRendering(commands);
  transition(commands, target, VK_IMAGE_LAYOUT_GENERAL);
  check(vkEndCommandBuffer(commands));
  VkQueue queue = {};
  vkGetDeviceQueue(gpu.device, 0, 0, &queue);
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &submit, {}));
  check(vkQueueWaitIdle(queue));

  llvm::cantFail(llvm::writeToOutput("pixels", [&](llvm::raw_ostream& out) {
    for (size_t row = 0; row < size; ++row)
      out.write(target.bytes + row * target.pitch, size_t(4) * size);
    return llvm::Error::success();
  }));
  std::_Exit(0);
}
