// The Vulkan loader, the best device that it has, and the plain things made on it.
#pragma once

#include "runtime/devices/vulkan/extensions.h"

#include <llvm/ADT/FunctionExtras.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <vector>

/// Calls a Vulkan command through the context, which remembers the first failure and does nothing after it.
#define PATOIS_VK(context, name, ...) (context).call<PFN_##name>(#name __VA_OPT__(, ) __VA_ARGS__)

namespace patois::devices::vulkan {

/// Destroys what it is given in reverse order.
class Cleanups {
public:
  Cleanups() = default;
  Cleanups(const Cleanups&) = delete;
  Cleanups& operator=(const Cleanups&) = delete;
  ~Cleanups() { run(); }

  void add(llvm::unique_function<void()> action) { actions.push_back(std::move(action)); }
  void run() {
    for (; !actions.empty(); actions.pop_back())
      actions.back()();
  }

private:
  std::vector<llvm::unique_function<void()>> actions;
};

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  /// Of one that the host sees.
  uint8_t* bytes = nullptr;
};

/// A chain that starts at `core`. Those of an extension that the device lacks stay false.
struct Features {
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT moreAtomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT};
  VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT imageAtomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT};
  VkPhysicalDeviceShaderClockFeaturesKHR clock{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR sharedLayout{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR};
  VkPhysicalDeviceVulkan13Features version13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features version12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &version13};
  VkPhysicalDeviceVulkan11Features version11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &version12};
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &version11};
};

class Context {
public:
  llvm::Error open();
  /// Has the next device enable what that extension of SPIR-V needs. An error when the driver lacks it.
  llvm::Error want(llvm::StringRef spirvExtension);
  /// Whether more is wanted than the device was created with.
  bool isOutdated() const { return enabledCount != wanted.size(); }
  /// Replaces the device. All that was made on the old one must be gone.
  void createDevice();

  template <typename Function, typename... Arguments>
  void call(const char* name, Arguments... arguments) {
    if (status != VK_SUCCESS)
      return;
    const auto function = reinterpret_cast<Function>(lookUp(instance, name));
    if constexpr (std::is_same_v<decltype(function(arguments...)), VkResult>) {
      status = std::min(function(arguments...), VK_SUCCESS);
      failedCall = name;
    } else {
      function(arguments...);
    }
  }

  /// Calls `vkCreate...`, and leaves `vkDestroy...` to the cleanups.
  template <typename Handle, typename Info>
  Handle create(llvm::StringRef object, const Info& info, Cleanups& owner) {
    Handle handle = VK_NULL_HANDLE;
    call<VkResult (*)(VkDevice, const Info*, const void*, Handle*)>(("vkCreate" + object).str().c_str(), device, &info,
                                                                    nullptr, &handle);
    destroyLater(("vkDestroy" + object).str(), handle, owner);
    return handle;
  }
  template <typename Handle>
  void destroyLater(std::string command, Handle handle, Cleanups& owner) {
    owner.add([this, command = std::move(command), handle] {
      call<void (*)(VkDevice, Handle, const void*)>(command.c_str(), device, handle, nullptr);
    });
  }

  /// Fills in a structure of properties whose extension the device has.
  template <typename Properties>
  Properties propertiesOf(VkStructureType type) {
    Properties own{type};
    VkPhysicalDeviceProperties2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &own};
    PATOIS_VK(*this, vkGetPhysicalDeviceProperties2, physical, &chain);
    return own;
  }

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, bool isForHost, Cleanups& owner);
  /// One for the host is only copied to and from.
  Buffer createBuffer(uint64_t bytes, bool isForHost, Cleanups& owner, VkBufferUsageFlags moreUses = 0);
  /// Copies the bytes into a new buffer, `alignment` apart from its start at most, and gives their address.
  uint64_t send(llvm::ArrayRef<uint8_t> bytes, VkBufferUsageFlags use, uint64_t alignment, Cleanups& owner);
  /// In the general layout.
  VkImage createImage(const VkImageCreateInfo& info, const VkImageSubresourceRange& all, Cleanups& owner);
  uint64_t addressOf(VkBuffer buffer);
  uint64_t addressOf(const VkAccelerationStructureDeviceAddressInfoKHR& structure);

  VkCommandBuffer record(llvm::function_ref<void(VkCommandBuffer)> commands, Cleanups& owner);
  /// Waits for the end.
  void submit(llvm::ArrayRef<VkCommandBuffer> buffers);
  void runOnce(llvm::function_ref<void(VkCommandBuffer)> commands);
  /// Orders all that is before it and all that follows.
  void barrier(VkCommandBuffer commands);

  /// The first failure so far, after those words.
  llvm::Error outcome(llvm::StringRef failure) const;

  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  uint64_t mostBufferBytes = 0;
  VkDevice device = VK_NULL_HANDLE;
  /// All are enabled.
  Features features;
  /// 0 when the queue has no clock.
  uint32_t timestampBits = 0;
  bool hasGraphics = false;

private:
  bool isAvailable(llvm::StringRef extension) const;

  PFN_vkGetInstanceProcAddr lookUp = nullptr;
  VkResult status = VK_SUCCESS;
  std::string failedCall;
  VkInstance instance = VK_NULL_HANDLE;
  uint32_t family = 0;
  VkQueue queue = VK_NULL_HANDLE;
  VkCommandPool pool = VK_NULL_HANDLE;
  bool hasAddresses = false;
  std::vector<VkExtensionProperties> available;
  std::vector<const Extension*> wanted;
  size_t enabledCount = 0;
  Cleanups cleanups;
  Cleanups ofDevice;
};

} // namespace patois::devices::vulkan
