#include "runtime/devices/vulkan/scenes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace patois::devices::vulkan {

namespace {

/// The greatest that a device may ask of scratch memory.
constexpr uint64_t scratchAlignment = 256;

/// `VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_KHR`, which is newer than the headers.
constexpr VkBuildAccelerationStructureFlagsKHR allowsDataAccess = 0x800;
constexpr uint32_t cornerBytes = 3 * sizeof(float);

uint64_t send(Context& context, llvm::ArrayRef<uint8_t> bytes, Cleanups& owner) {
  constexpr uint64_t instanceAlignment = 16;
  return context.send(bytes, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR, instanceAlignment,
                      owner);
}

/// For each triangle, the least of each coordinate and then the greatest.
std::vector<float> boxesAround(llvm::ArrayRef<uint8_t> corners) {
  std::vector<float> boxes;
  for (std::array<float, 9> at{}; corners.size() >= sizeof at; corners = corners.drop_front(sizeof at)) {
    std::memcpy(at.data(), corners.data(), sizeof at);
    for (size_t axis = 0; axis < 3; ++axis)
      boxes.push_back(std::min({at[axis], at[3 + axis], at[6 + axis]}));
    for (size_t axis = 0; axis < 3; ++axis)
      boxes.push_back(std::max({at[axis], at[3 + axis], at[6 + axis]}));
  }
  return boxes;
}

VkAccelerationStructureGeometryKHR geometryOf(Context& context, llvm::ArrayRef<uint8_t> corners, SceneKind kind,
                                              Cleanups& owner) {
  VkAccelerationStructureGeometryKHR geometry{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
      .geometryType = kind.hasBoxes ? VK_GEOMETRY_TYPE_AABBS_KHR : VK_GEOMETRY_TYPE_TRIANGLES_KHR,
      .flags = kind.isOpaque ? VK_GEOMETRY_OPAQUE_BIT_KHR : VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR};
  if (kind.hasBoxes) {
    const std::vector<float> boxes = boxesAround(corners);
    const llvm::ArrayRef bytes(reinterpret_cast<const uint8_t*>(boxes.data()), boxes.size() * sizeof(float));
    geometry.geometry.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                               .data = {send(context, bytes, owner)},
                               .stride = sizeof(VkAabbPositionsKHR)};
    return geometry;
  }

  geometry.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                 .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                 .vertexData = {send(context, corners, owner)},
                                 .vertexStride = cornerBytes,
                                 .maxVertex = static_cast<uint32_t>(corners.size() / cornerBytes) - 1,
                                 .indexType = VK_INDEX_TYPE_NONE_KHR};
  return geometry;
}

VkAccelerationStructureKHR build(Context& context, VkAccelerationStructureTypeKHR level,
                                 VkBuildAccelerationStructureFlagsKHR flags,
                                 const VkAccelerationStructureGeometryKHR& geometry, uint32_t count, Cleanups& owner) {
  VkAccelerationStructureBuildGeometryInfoKHR info{.sType =
                                                       VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                                                   .type = level,
                                                   .flags = flags,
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

VkAccelerationStructureKHR createScene(Context& context, llvm::ArrayRef<uint8_t> corners, SceneKind kind,
                                       Cleanups& owner) {
  Cleanups passing;
  VkAccelerationStructureGeometryKHR geometry = geometryOf(context, corners, kind, passing);
  const VkAccelerationStructureDeviceAddressInfoKHR triangles{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr,
      build(context, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, kind.keepsCorners ? allowsDataAccess : 0,
            geometry, corners.size() / cornerBytes / 3, owner)};

  const VkAccelerationStructureInstanceKHR instance{.transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                                    .mask = UINT8_MAX,
                                                    .flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR,
                                                    .accelerationStructureReference = context.addressOf(triangles)};
  geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
  geometry.geometry.instances = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
      .data = {send(context, {reinterpret_cast<const uint8_t*>(&instance), sizeof instance}, passing)}};
  return build(context, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, 0, geometry, 1, owner);
}

} // namespace patois::devices::vulkan
