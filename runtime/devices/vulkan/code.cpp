#include "runtime/devices/vulkan/code.h"

#include "runtime/devices/vulkan/limits.h"
#include "runtime/devices/vulkan/modules.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::devices::vulkan {

using llvm::createStringError;

namespace {

VkShaderStageFlagBits flagOf(Stage stage) {
  switch (stage) {
  case Stage::Vertex: return VK_SHADER_STAGE_VERTEX_BIT;
  case Stage::Hull: return VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
  case Stage::Domain: return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
  case Stage::Geometry: return VK_SHADER_STAGE_GEOMETRY_BIT;
  case Stage::Fragment: return VK_SHADER_STAGE_FRAGMENT_BIT;
  case Stage::Amplification: return VK_SHADER_STAGE_TASK_BIT_EXT;
  case Stage::Mesh: return VK_SHADER_STAGE_MESH_BIT_EXT;
  case Stage::RayGeneration: return VK_SHADER_STAGE_RAYGEN_BIT_KHR;
  case Stage::Intersection: return VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
  case Stage::AnyHit: return VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
  case Stage::ClosestHit: return VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
  case Stage::Miss: return VK_SHADER_STAGE_MISS_BIT_KHR;
  case Stage::Callable: return VK_SHADER_STAGE_CALLABLE_BIT_KHR;
  default: return VK_SHADER_STAGE_COMPUTE_BIT;
  }
}

/// The block that the module names, else the entry point's own, else a global one. Null when there is none.
Binding* pushedBy(const StagePlan::Entry& entry, llvm::StringRef name, std::vector<Binding>& bindings) {
  Binding* best = nullptr;
  const auto rank = [&](const Binding* binding) {
    if (!binding || binding->kind != Binding::PushConstants || (binding->scope != 0 && binding->scope != entry.scope))
      return 0;
    return !name.empty() && binding->name == name ? 3 : binding->scope != 0 ? 2 : 1;
  };
  for (Binding& binding : bindings)
    best = rank(&binding) > rank(best) ? &binding : best;
  return best;
}

} // namespace

VkDescriptorType descriptorTypeOf(const Binding& binding, ir::ResourceTraits traits) {
  switch (binding.kind) {
  case Binding::Uniform: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  case Binding::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
  case Binding::Scene: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
  case Binding::TexelBuffer:
    return binding.isWritable ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  case Binding::Texture:
    return binding.isWritable  ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
           : traits.isCombined ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                               : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

llvm::Error refusal(llvm::Error cause) {
  return createStringError("the device cannot run the kernel: " + llvm::toString(std::move(cause)));
}

llvm::Error keepDeclared(llvm::ArrayRef<uint32_t> words, std::vector<Binding>& bindings) {
  const auto declared = descriptorsOf(words);
  auto unknown = declared;
  llvm::erase_if(bindings, [&](const Binding& binding) {
    if (binding.kind >= Binding::PushConstants)
      return false;
    unknown.erase({binding.slot.set, binding.slot.binding});
    return !declared.contains({binding.slot.set, binding.slot.binding});
  });
  if (unknown.empty())
    return llvm::Error::success();
  return createStringError("the code has a descriptor at binding " + llvm::Twine(unknown.begin()->second) + " of set " +
                           llvm::Twine(unknown.begin()->first) + ", which patois cannot bind for it");
}

llvm::Expected<Code> Code::describe(Context& context, const std::vector<uint32_t>& words, const StagePlan& plan,
                                    const ir::TypeTable& types, std::vector<Binding>& bindings) {
  if (plan.kind == StagePlan::Raster && !context.hasGraphics)
    return createStringError("the device cannot draw: it only runs kernels");

  Code code;
  for (const StagePlan::Entry& entry : plan.entries)
    code.parts.push_back({entry.stage, entry.name, words});
  if (!plan.vertexPartner.empty())
    code.parts.push_back({Stage::Vertex, "main", plan.vertexPartner});
  if (!plan.fragmentPartner.empty())
    code.parts.push_back({Stage::Fragment, "main", plan.fragmentPartner});

  for (const Part& part : code.parts) {
    code.stageFlags |= flagOf(part.stage);
    if (llvm::Error error = code.require(context, part.words))
      return refusal(std::move(error));
  }

  code.placePushConstants(plan, bindings);
  if (llvm::Error error = code.describeSets(context, types, bindings))
    return error;
  return code;
}

llvm::Error Code::require(Context& context, llvm::ArrayRef<uint32_t> words) {
  if (llvm::Error error = checkCode(context, words))
    return error;
  for (const std::string& extension : extensionsOf(words)) {
    readsCorners |= extension == "SPV_KHR_ray_tracing_position_fetch";
    if (llvm::Error error = context.want(extension))
      return error;
  }
  return checkPrimitives(context, words);
}

/// Every block starts at the first byte, and all stages see the same bytes. So several blocks become buffers.
void Code::placePushConstants(const StagePlan& plan, std::vector<Binding>& bindings) {
  std::vector<Binding*> pushed;
  for (const auto [entry, part] : llvm::zip(plan.entries, parts))
    pushed.push_back(pushedBy(entry, pushedBlockName(part.words, part.name), bindings));
  std::set<Binding*> blocks(pushed.begin(), pushed.end());
  blocks.erase(nullptr);

  if (blocks.size() > 1) {
    uint32_t free = 0;
    for (const Binding& binding : bindings)
      if (binding.kind < Binding::PushConstants && binding.slot.set == 0)
        free = std::max(free, binding.slot.binding + 1);
    for (Binding* block : blocks) {
      block->kind = Binding::Storage;
      block->slot = {0, free++};
    }
    for (const auto [block, part] : llvm::zip(pushed, parts))
      part.words = withPushedBuffer(part.words, block ? block->slot.binding : free);
  }

  std::vector<Binding> kept;
  for (Binding& binding : bindings)
    if (binding.kind != Binding::PushConstants || blocks.contains(&binding))
      kept.push_back(std::move(binding));
  bindings = std::move(kept);
}

llvm::Error Code::describeSets(const Context& context, const ir::TypeTable& types, llvm::ArrayRef<Binding> bindings) {
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  std::map<std::pair<uint32_t, uint32_t>, std::string> names;
  for (const Binding& binding : bindings) {
    if (binding.kind >= Binding::PushConstants)
      continue;
    if (binding.slot.set >= limits.maxBoundDescriptorSets)
      return createStringError("'" + binding.name + "' is in set " + llvm::Twine(binding.slot.set) +
                               ", and the device has only " + llvm::Twine(limits.maxBoundDescriptorSets));
    if (const auto [first, isNew] = names.try_emplace({binding.slot.set, binding.slot.binding}, binding.name); !isNew)
      return createStringError("'" + first->second + "' and '" + binding.name +
                               "' have the same binding, which can hold only one of them");
    sets.resize(std::max<size_t>(sets.size(), binding.slot.set + 1));
    const VkDescriptorType type = descriptorTypeOf(binding, ir::traitsOf(types[binding.type]));
    sets[binding.slot.set].push_back({binding.slot.binding, type, binding.count, stageFlags});
    poolSizes.push_back({type, binding.count});
  }
  if (llvm::Error error = checkDescriptors(context, poolSizes))
    return refusal(std::move(error));
  return llvm::Error::success();
}

void Code::create(Context& context, Cleanups& owner) {
  if (parts.empty())
    return;

  pipelines.clear();
  setLayouts.clear();
  for (Part& part : parts)
    part.module =
        context.create<VkShaderModule>("ShaderModule",
                                       VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                                .codeSize = part.words.size() * sizeof(uint32_t),
                                                                .pCode = part.words.data()},
                                       owner);

  for (const auto& set : sets)
    setLayouts.push_back(context.create<VkDescriptorSetLayout>(
        "DescriptorSetLayout",
        VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                        .bindingCount = static_cast<uint32_t>(set.size()),
                                        .pBindings = set.data()},
        owner));

  const VkPushConstantRange pushed{stageFlags, 0, context.properties.limits.maxPushConstantsSize};
  layout = context.create<VkPipelineLayout>(
      "PipelineLayout",
      VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                 .setLayoutCount = static_cast<uint32_t>(sets.size()),
                                 .pSetLayouts = setLayouts.data(),
                                 .pushConstantRangeCount = 1,
                                 .pPushConstantRanges = &pushed},
      owner);
}

std::vector<VkPipelineShaderStageCreateInfo> Code::stages(const VkSpecializationInfo& constants) const {
  std::vector<VkPipelineShaderStageCreateInfo> infos;
  for (const Part& part : parts)
    infos.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                     .stage = flagOf(part.stage),
                     .module = part.module,
                     .pName = part.name.c_str(),
                     .pSpecializationInfo = &constants});
  return infos;
}

} // namespace patois::devices::vulkan
