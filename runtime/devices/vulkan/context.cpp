#include "runtime/devices/vulkan/context.h"

#include "runtime/devices/library.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <map>

namespace patois::devices::vulkan {

namespace {

/// Each is enabled where the device has it, with all its features.
constexpr const char* usualExtensions[] = {"VK_EXT_shader_atomic_float", "VK_EXT_shader_atomic_float2",
                                           "VK_EXT_shader_image_atomic_int64", "VK_KHR_shader_clock",
                                           "VK_KHR_workgroup_memory_explicit_layout"};

/// Any structure of features: the driver fills in as many as it has.
struct AnyFeatures {
  int32_t type = 0;
  void* next = nullptr;
  std::array<VkBool32, 32> features{};
};

int rankOf(VkPhysicalDeviceType type) {
  return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ? 2 : 1;
}

} // namespace

llvm::Error Context::open() {
  Library loader({"libvulkan.so.1", "vulkan-1.dll", "libvulkan.1.dylib"});
  lookUp = loader.find<PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr");
  if (!lookUp)
    return llvm::createStringError("there is no Vulkan device: the Vulkan loader is not installed");
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "patois", .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  PATOIS_VK(*this, vkCreateInstance, &info, nullptr, &instance);
  cleanups.add([this] { PATOIS_VK(*this, vkDestroyInstance, instance, nullptr); });

  uint32_t count = 0;
  PATOIS_VK(*this, vkEnumeratePhysicalDevices, instance, &count, nullptr);
  std::vector<VkPhysicalDevice> all(count);
  PATOIS_VK(*this, vkEnumeratePhysicalDevices, instance, &count, all.data());
  for (VkPhysicalDevice each : all) {
    VkPhysicalDeviceProperties own{};
    PATOIS_VK(*this, vkGetPhysicalDeviceProperties, each, &own);
    if (own.apiVersion >= VK_API_VERSION_1_3 && (!physical || rankOf(own.deviceType) > rankOf(properties.deviceType))) {
      physical = each;
      properties = own;
    }
  }
  if (!physical)
    return llvm::createStringError(
        "there is no Vulkan device: no installed driver has Vulkan 1.3; Mesa's lavapipe needs no GPU");
  mostBufferBytes =
      propertiesOf<VkPhysicalDeviceVulkan13Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES)
          .maxBufferSize;

  PATOIS_VK(*this, vkEnumerateDeviceExtensionProperties, physical, nullptr, &count, nullptr);
  available.resize(count);
  PATOIS_VK(*this, vkEnumerateDeviceExtensionProperties, physical, nullptr, &count, available.data());
  createDevice();
  return outcome("there is no usable Vulkan device");
}

bool Context::isAvailable(llvm::StringRef extension) const {
  return llvm::any_of(available, [&](const VkExtensionProperties& each) { return extension == each.extensionName; });
}

llvm::Error Context::want(llvm::StringRef spirvExtension) {
  const Extension* extension = extensionFor(spirvExtension);
  if (!extension)
    return llvm::createStringError("it uses " + spirvExtension + ", which patois cannot enable for a kernel");
  if (!extension->name)
    return llvm::Error::success();
  if (!isAvailable(extension->name) && !extension->successor.empty())
    return want(extension->successor);
  if (!isAvailable(extension->name))
    return llvm::createStringError("it uses " + spirvExtension + ", and the device lacks " + extension->name);

  if (!llvm::is_contained(usualExtensions, llvm::StringRef(extension->name)) && !llvm::is_contained(wanted, extension))
    wanted.push_back(extension);
  return extension->needs.empty() ? llvm::Error::success() : want(extension->needs);
}

void Context::createDevice() {
  ofDevice.run();
  uint32_t count = 0;
  PATOIS_VK(*this, vkGetPhysicalDeviceQueueFamilyProperties, physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  PATOIS_VK(*this, vkGetPhysicalDeviceQueueFamilyProperties, physical, &count, families.data());
  const auto rank = [&](uint32_t index) {
    const VkQueueFlags flags = families[index].queueFlags;
    return (flags & VK_QUEUE_COMPUTE_BIT) == 0 ? 0 : (flags & VK_QUEUE_GRAPHICS_BIT) == 0 ? 1 : 2;
  };
  for (uint32_t index = 1; index < count; ++index)
    family = rank(index) > rank(family) ? index : family;
  hasGraphics = family < count && rank(family) == 2;
  timestampBits = family < count ? families[family].timestampValidBits : 0;

  std::vector<const char*> extensions;
  const std::array<void*, std::size(usualExtensions)> ownFeatures{
      &features.atomics, &features.moreAtomics, &features.imageAtomics, &features.clock, &features.sharedLayout};
  for (const auto [name, own] : llvm::zip(usualExtensions, ownFeatures)) {
    if (!isAvailable(name))
      continue;
    extensions.push_back(name);
    static_cast<VkBaseOutStructure*>(own)->pNext =
        static_cast<VkBaseOutStructure*>(std::exchange(features.core.pNext, own));
  }
  // Two extensions may share a structure, which the chain must have once.
  std::map<int32_t, AnyFeatures> further;
  for (const Extension* extension : wanted) {
    extensions.push_back(extension->name);
    if (extension->features == 0 || further.contains(extension->features))
      continue;
    AnyFeatures& own = further[extension->features];
    own = {extension->features, std::exchange(features.core.pNext, &own)};
  }
  enabledCount = wanted.size();
  PATOIS_VK(*this, vkGetPhysicalDeviceFeatures2, physical, &features.core);
  features.version12.bufferDeviceAddressCaptureReplay = VK_FALSE;
  // This one of the mesh features needs another extension.
  constexpr size_t ratePerPrimitive = 3;
  if (const auto mesh = further.find(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT);
      mesh != further.end() && !further.contains(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR))
    mesh->second.features[ratePerPrimitive] = VK_FALSE;
  hasAddresses = features.version12.bufferDeviceAddress != VK_FALSE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queueInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = family,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.core,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queueInfo,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  PATOIS_VK(*this, vkCreateDevice, physical, &info, nullptr, &device);
  features.core.pNext = &features.version11;
  ofDevice.add([this] { PATOIS_VK(*this, vkDestroyDevice, device, nullptr); });
  PATOIS_VK(*this, vkGetDeviceQueue, device, family, 0U, &queue);
  pool = create<VkCommandPool>(
      "CommandPool",
      VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family},
      ofDevice);
}

VkDeviceMemory Context::allocate(const VkMemoryRequirements& needs, bool isForHost, Cleanups& owner) {
  VkPhysicalDeviceMemoryProperties memories{};
  PATOIS_VK(*this, vkGetPhysicalDeviceMemoryProperties, physical, &memories);
  const VkMemoryPropertyFlags needed = isForHost
                                           ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                           : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, hasAddresses && !isForHost ? &flags : nullptr,
                            needs.size};
  // A discrete GPU lists uncached memory first, which the host reads very slowly.
  const VkMemoryPropertyFlags best = needed | (isForHost ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0);
  const auto rank = [&](uint32_t type) {
    const VkMemoryPropertyFlags has = memories.memoryTypes[type].propertyFlags;
    return (needs.memoryTypeBits >> type & 1) == 0 ? 0 : (has & best) == best ? 3 : (has & needed) == needed ? 2 : 1;
  };
  for (uint32_t type = 1; type < memories.memoryTypeCount; ++type)
    if (rank(type) > rank(info.memoryTypeIndex))
      info.memoryTypeIndex = type;
  if (status == VK_SUCCESS &&
      needs.size > memories.memoryHeaps[memories.memoryTypes[info.memoryTypeIndex].heapIndex].size)
    status = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  PATOIS_VK(*this, vkAllocateMemory, device, &info, nullptr, &memory);
  destroyLater("vkFreeMemory", memory, owner);
  return memory;
}

Buffer Context::createBuffer(uint64_t bytes, bool isForHost, Cleanups& owner, VkBufferUsageFlags moreUses) {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = std::max<uint64_t>(bytes, 4),
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | moreUses};
  if (!isForHost)
    info.usage |= VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                  VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                  VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                  (hasAddresses ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
  Buffer buffer{create<VkBuffer>("Buffer", info, owner)};
  VkMemoryRequirements needs{};
  PATOIS_VK(*this, vkGetBufferMemoryRequirements, device, buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs, isForHost, owner);
  PATOIS_VK(*this, vkBindBufferMemory, device, buffer.handle, memory, 0U);
  if (isForHost)
    PATOIS_VK(*this, vkMapMemory, device, memory, 0U, VK_WHOLE_SIZE, 0U, reinterpret_cast<void**>(&buffer.bytes));
  return buffer;
}

uint64_t Context::send(llvm::ArrayRef<uint8_t> bytes, VkBufferUsageFlags use, uint64_t alignment, Cleanups& owner) {
  Cleanups passing;
  const Buffer staging = createBuffer(bytes.size(), true, passing);
  const Buffer sent = createBuffer(bytes.size() + alignment, false, owner, use);
  if (staging.bytes)
    llvm::copy(bytes, staging.bytes);

  const uint64_t start = addressOf(sent.handle);
  const VkBufferCopy region{0, llvm::alignTo(start, alignment) - start, bytes.size()};
  runOnce([&](VkCommandBuffer commands) {
    PATOIS_VK(*this, vkCmdCopyBuffer, commands, staging.handle, sent.handle, 1U, &region);
  });
  return start + region.dstOffset;
}

VkImage Context::createImage(const VkImageCreateInfo& info, const VkImageSubresourceRange& all, Cleanups& owner) {
  auto* image = create<VkImage>("Image", info, owner);
  VkMemoryRequirements needs{};
  PATOIS_VK(*this, vkGetImageMemoryRequirements, device, image, &needs);
  PATOIS_VK(*this, vkBindImageMemory, device, image, allocate(needs, false, owner), 0U);

  runOnce([&](VkCommandBuffer commands) {
    const VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .image = image,
                                         .subresourceRange = all};
    PATOIS_VK(*this, vkCmdPipelineBarrier, commands, VkPipelineStageFlags(VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT),
              VkPipelineStageFlags(VK_PIPELINE_STAGE_TRANSFER_BIT), 0U, 0U, nullptr, 0U, nullptr, 1U, &toGeneral);
  });
  return image;
}

uint64_t Context::addressOf(VkBuffer buffer) {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
  return hasAddresses && status == VK_SUCCESS ? reinterpret_cast<PFN_vkGetBufferDeviceAddress>(
                                                    lookUp(instance, "vkGetBufferDeviceAddress"))(device, &info)
                                              : 0;
}

uint64_t Context::addressOf(const VkAccelerationStructureDeviceAddressInfoKHR& structure) {
  return status == VK_SUCCESS ? reinterpret_cast<PFN_vkGetAccelerationStructureDeviceAddressKHR>(
                                    lookUp(instance, "vkGetAccelerationStructureDeviceAddressKHR"))(device, &structure)
                              : 0;
}

VkCommandBuffer Context::record(llvm::function_ref<void(VkCommandBuffer)> commands, Cleanups& owner) {
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
  VkCommandBuffer buffer = VK_NULL_HANDLE;
  PATOIS_VK(*this, vkAllocateCommandBuffers, device, &info, &buffer);
  owner.add([this, buffer] { PATOIS_VK(*this, vkFreeCommandBuffers, device, pool, 1U, &buffer); });
  PATOIS_VK(*this, vkBeginCommandBuffer, buffer, &begin);
  commands(buffer);
  barrier(buffer);
  PATOIS_VK(*this, vkEndCommandBuffer, buffer);
  return buffer;
}

void Context::submit(llvm::ArrayRef<VkCommandBuffer> buffers) {
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = static_cast<uint32_t>(buffers.size()),
                          .pCommandBuffers = buffers.data()};
  PATOIS_VK(*this, vkQueueSubmit, queue, 1U, &info, VkFence(VK_NULL_HANDLE));
  PATOIS_VK(*this, vkQueueWaitIdle, queue);
}

void Context::runOnce(llvm::function_ref<void(VkCommandBuffer)> commands) {
  Cleanups owner;
  submit(record(commands, owner));
}

void Context::barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  PATOIS_VK(*this, vkCmdPipelineBarrier, commands, VkPipelineStageFlags(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT),
            VkPipelineStageFlags(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT), 0U, 1U, &all, 0U,
            nullptr, 0U, nullptr);
}

llvm::Error Context::outcome(llvm::StringRef failure) const {
  if (status == VK_SUCCESS)
    return llvm::Error::success();
  const bool isFull = status == VK_ERROR_OUT_OF_DEVICE_MEMORY || status == VK_ERROR_OUT_OF_HOST_MEMORY;
  return llvm::createStringError(failure + ": " +
                                 (isFull ? "it is out of memory"
                                  : status == VK_ERROR_DEVICE_LOST
                                      ? "the device was lost; a kernel may have crashed or run too long"
                                      : failedCall + " gave the error " + std::to_string(status)));
}

} // namespace patois::devices::vulkan
