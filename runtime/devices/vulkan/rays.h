// Ray tracing pipelines. The nth closest-hit, any-hit and intersection shaders make the nth hit group, and miss and
// callable shaders are numbered in their order.
#pragma once

#include "runtime/devices/stage_plan.h"
#include "runtime/devices/vulkan/context.h"

namespace patois::devices::vulkan {

/// For the ray generation shader, the miss shaders, the hit groups and the callable shaders.
using ShaderTables = std::array<VkStridedDeviceAddressRegionKHR, 4>;

/// `stages` are beside the plan's entries.
VkPipeline createRayPipeline(Context& context, const StagePlan& plan,
                             llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages, VkPipelineLayout layout);

/// `records` are the bytes of each entry's shader record.
llvm::Expected<ShaderTables> createShaderTables(Context& context, const StagePlan& plan, VkPipeline pipeline,
                                                llvm::ArrayRef<llvm::ArrayRef<uint8_t>> records, Cleanups& owner);

} // namespace patois::devices::vulkan
