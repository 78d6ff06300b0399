// The SPIR-V of one program, with the layout of its descriptors and the pipelines that have been made of it.
#pragma once

#include "runtime/devices/shader_device.h"
#include "runtime/devices/vulkan/context.h"

#include <map>

namespace patois::devices::vulkan {

VkDescriptorType descriptorTypeOf(const Binding& binding, ir::ResourceTraits traits);

/// Another compiler's code comes with bindings for all that the source declares. This leaves those that it has.
llvm::Error keepDeclared(llvm::ArrayRef<uint32_t> words, std::vector<Binding>& bindings);

class Code {
public:
  /// Asks the context for the extensions that it needs, and places its push constants. An error when the
  /// device cannot run it.
  static llvm::Expected<Code> describe(Context& context, const std::vector<uint32_t>& words, const StagePlan& plan,
                                       const ir::TypeTable& types, std::vector<Binding>& bindings);

  /// On the context's present device.
  void create(Context& context, Cleanups& owner);
  /// Those of the plan's entries, and then its partners.
  std::vector<VkPipelineShaderStageCreateInfo> stages(const VkSpecializationInfo& constants) const;

  std::vector<VkDescriptorPoolSize> poolSizes;
  std::vector<VkDescriptorSetLayout> setLayouts;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  /// Of all its descriptors and push constants.
  VkShaderStageFlags stageFlags = 0;
  bool readsCorners = false;
  /// By the values of the specialisation constants that are set, and the state of a draw.
  std::map<std::vector<uint64_t>, VkPipeline> pipelines;

private:
  struct Part {
    Stage stage = Stage::Compute;
    std::string name;
    std::vector<uint32_t> words;
    VkShaderModule module = VK_NULL_HANDLE;
  };

  llvm::Error require(Context& context, llvm::ArrayRef<uint32_t> words);
  void placePushConstants(const StagePlan& plan, std::vector<Binding>& bindings);
  llvm::Error describeSets(const Context& context, const ir::TypeTable& types, llvm::ArrayRef<Binding> bindings);

  std::vector<Part> parts;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
};

/// "the device cannot run the kernel: ...".
llvm::Error refusal(llvm::Error cause);

} // namespace patois::devices::vulkan
