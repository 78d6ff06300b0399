#include "runtime/devices/vulkan/scenes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::devices::vulkan {

namespace {

/// The greatest that a device may ask of scratch memory.
constexpr uint64_t scratchAlignment = 256;

/// Gives the copy's address.
uint64_t send(Context& context, llvm::ArrayRef<uint8_t> bytes, Cleanups& owner) {
  const Buffer staging = context.createBuffer(bytes.size(), true, owner);
  const Buffer sent = context.createBuffer(bytes.size(), false, owner,
                                           VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
  if (staging.bytes)
    llvm::copy(bytes, staging.bytes);

  const VkBufferCopy region{0, 0, bytes.size()};
  context.runOnce([&](VkCommandBuffer commands) {
    PATOIS_VK(context, vkCmdCopyBuffer, commands, staging.handle, sent.handle, 1U, &region);
  });
  return context.addressOf(sent.handle);
}

VkAccelerationStructureKHR build(Context& context, VkAccelerationStructureTypeKHR level,
                                 const VkAccelerationStructureGeometryKHR& geometry, uint32_t count, Cleanups& owner) {
  VkAccelerationStructureBuildGeometryInfoKHR info{.sType =
                                                       VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                                                   .type = level,
                                                   .geometryCount = 1,
                                                   .pGeometries = &geometry};
  VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  PATOIS_VK(context, vkGetAccelerationStructureBuildSizesKHR, context.device,
            VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &count, &sizes);

  const Buffer storage = context.createBuffer(sizes.accelerationStructureSize, false, owner,
                                              VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
  info.dstAccelerationStructure = context.create<VkAccelerationStructureKHR>(
      "AccelerationStructureKHR",
      VkAccelerationStructureCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                           .buffer = storage.handle,
                                           .size = sizes.accelerationStructureSize,
                                           .type = level},
      owner);

  Cleanups passing;
  const Buffer scratch = context.createBuffer(sizes.buildScratchSize + scratchAlignment, false, passing);
  info.scratchData.deviceAddress = llvm::alignTo(context.addressOf(scratch.handle), scratchAlignment);
  const VkAccelerationStructureBuildRangeInfoKHR range{count};
  const auto* ranges = &range;
  context.runOnce([&](VkCommandBuffer commands) {
    PATOIS_VK(context, vkCmdBuildAccelerationStructuresKHR, commands, 1U, &info, &ranges);
  });
  return info.dstAccelerationStructure;
}

} // namespace

VkAccelerationStructureKHR createScene(Context& context, llvm::ArrayRef<uint8_t> corners, Cleanups& owner) {
  constexpr uint32_t cornerBytes = 3 * sizeof(float);
  const auto cornerCount = static_cast<uint32_t>(corners.size() / cornerBytes);
  Cleanups passing;
  VkAccelerationStructureGeometryKHR geometry{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                              .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
                                              .flags = VK_GEOMETRY_OPAQUE_BIT_KHR};
  geometry.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                 .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                 .vertexData = {send(context, corners, passing)},
                                 .vertexStride = cornerBytes,
                                 .maxVertex = cornerCount - 1,
                                 .indexType = VK_INDEX_TYPE_NONE_KHR};
  const VkAccelerationStructureDeviceAddressInfoKHR triangles{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr,
      build(context, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, geometry, cornerCount / 3, owner)};

  const VkAccelerationStructureInstanceKHR instance{.transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                                    .mask = UINT8_MAX,
                                                    .flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR,
                                                    .accelerationStructureReference = context.addressOf(triangles)};
  geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
  geometry.geometry.instances = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
      .data = {send(context, {reinterpret_cast<const uint8_t*>(&instance), sizeof instance}, passing)}};
  return build(context, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, geometry, 1, owner);
}

} // namespace patois::devices::vulkan
