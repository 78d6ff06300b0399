#include "runtime/devices/vulkan/rays.h"

#include "runtime/devices/vulkan/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::devices::vulkan {
namespace {

enum Table : uint8_t { Generation, Misses, Hits, Callables };

/// Behind each table, so that a ray whose shader the file lacks runs none.
constexpr uint64_t emptyRecords = 16;

struct Group {
  Table table = Generation;
  VkRayTracingShaderGroupCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                                            .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                                            .generalShader = VK_SHADER_UNUSED_KHR,
                                            .closestHitShader = VK_SHADER_UNUSED_KHR,
                                            .anyHitShader = VK_SHADER_UNUSED_KHR,
                                            .intersectionShader = VK_SHADER_UNUSED_KHR};
};

std::vector<Group> groupsOf(const StagePlan& plan) {
  std::vector<Group> groups;
  std::map<Stage, std::vector<uint32_t>> hits;
  size_t hitGroups = 0;
  for (const auto [index, entry] : llvm::enumerate(plan.entries)) {
    if (stages::Hits.has(entry.stage)) {
      hits[entry.stage].push_back(index);
      hitGroups = std::max(hitGroups, hits[entry.stage].size());
      continue;
    }
    groups.push_back({entry.stage == Stage::Miss ? Misses : entry.stage == Stage::Callable ? Callables : Generation});
    groups.back().info.generalShader = index;
  }

  for (size_t index = 0; index < hitGroups; ++index) {
    const auto shaderOf = [&](Stage stage) {
      return index < hits[stage].size() ? hits[stage][index] : VK_SHADER_UNUSED_KHR;
    };
    VkRayTracingShaderGroupCreateInfoKHR& info = groups.emplace_back(Group{Hits}).info;
    info.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR;
    info.closestHitShader = shaderOf(Stage::ClosestHit);
    info.anyHitShader = shaderOf(Stage::AnyHit);

    // With one, the whole scene is boxes, and so every group needs one.
    if (const std::vector<uint32_t>& intersections = hits[Stage::Intersection]; !intersections.empty()) {
      info.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
      info.intersectionShader = intersections[std::min(index, intersections.size() - 1)];
    }
  }
  return groups;
}

VkPhysicalDeviceRayTracingPipelinePropertiesKHR limitsOf(Context& context) {
  return context.propertiesOf<VkPhysicalDeviceRayTracingPipelinePropertiesKHR>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
}

/// The shaders of a group share one record, so what each takes must start as the longest does.
llvm::Expected<llvm::ArrayRef<uint8_t>> recordOf(const Group& group, const StagePlan& plan,
                                                 llvm::ArrayRef<llvm::ArrayRef<uint8_t>> records) {
  llvm::ArrayRef<uint8_t> longest;
  for (const uint32_t shader : {group.info.generalShader, group.info.closestHitShader, group.info.anyHitShader,
                                group.info.intersectionShader}) {
    const llvm::ArrayRef<uint8_t> own = shader == VK_SHADER_UNUSED_KHR ? llvm::ArrayRef<uint8_t>() : records[shader];
    if (own.take_front(longest.size()) != longest.take_front(own.size()))
      return llvm::createStringError(
          "'" + plan.entries[shader].name +
          "' has other uniform values than the rest of its hit group, whose record it shares");
    longest = own.size() > longest.size() ? own : longest;
  }
  return longest;
}

} // namespace

VkPipeline createRayPipeline(Context& context, const StagePlan& plan,
                             llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages, VkPipelineLayout layout) {
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  for (const Group& group : groupsOf(plan))
    groups.push_back(group.info);

  const VkRayTracingPipelineCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                               .stageCount = static_cast<uint32_t>(stages.size()),
                                               .pStages = stages.data(),
                                               .groupCount = static_cast<uint32_t>(groups.size()),
                                               .pGroups = groups.data(),
                                               .maxPipelineRayRecursionDepth = limitsOf(context).maxRayRecursionDepth,
                                               .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  PATOIS_VK(context, vkCreateRayTracingPipelinesKHR, context.device, VkDeferredOperationKHR(VK_NULL_HANDLE),
            VkPipelineCache(VK_NULL_HANDLE), 1U, &info, nullptr, &pipeline);
  return pipeline;
}

llvm::Expected<ShaderTables> createShaderTables(Context& context, const StagePlan& plan, VkPipeline pipeline,
                                                llvm::ArrayRef<llvm::ArrayRef<uint8_t>> records, Cleanups& owner) {
  if (llvm::Error error = context.outcome("the device cannot compile the shaders"))
    return error;

  const auto limits = limitsOf(context);
  const uint64_t handleBytes = limits.shaderGroupHandleSize;
  uint64_t stride = handleBytes;
  for (const llvm::ArrayRef<uint8_t> record : records)
    stride = std::max<uint64_t>(stride, handleBytes + record.size());
  stride = llvm::alignTo(stride, limits.shaderGroupHandleAlignment);
  if (llvm::Error error = checkLimit("bytes in a shader record", stride, limits.maxShaderGroupStride))
    return error;

  std::array<std::vector<uint8_t>, std::tuple_size_v<ShaderTables>> contents;
  for (const auto [index, group] : llvm::enumerate(groupsOf(plan))) {
    llvm::Expected<llvm::ArrayRef<uint8_t>> record = recordOf(group, plan, records);
    if (!record)
      return record.takeError();

    std::vector<uint8_t>& bytes = contents.at(group.table);
    bytes.resize(bytes.size() + stride);
    uint8_t* const start = &bytes[bytes.size() - stride];
    PATOIS_VK(context, vkGetRayTracingShaderGroupHandlesKHR, context.device, pipeline, static_cast<uint32_t>(index), 1U,
              static_cast<size_t>(handleBytes), start);
    llvm::copy(*record, start + handleBytes);
  }

  ShaderTables tables{};
  for (const auto [index, bytes, table] : llvm::enumerate(contents, tables)) {
    bytes.resize(bytes.size() + (index == Generation ? 0 : emptyRecords * stride));
    table = {context.send(bytes, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR, limits.shaderGroupBaseAlignment, owner),
             stride, bytes.size()};
  }
  return tables;
}

} // namespace patois::devices::vulkan
