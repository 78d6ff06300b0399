// Acceleration structures.
#pragma once

#include "runtime/devices/vulkan/context.h"

namespace patois::devices::vulkan {

struct SceneKind {
  bool isOpaque = true;
  /// In place of each triangle stands the box around it, for an intersection shader.
  bool hasBoxes = false;
  /// Shaders may read the corners.
  bool keepsCorners = false;
};

/// One instance of two-sided triangles, each given as the nine floats of its corners.
VkAccelerationStructureKHR createScene(Context& context, llvm::ArrayRef<uint8_t> corners, SceneKind kind,
                                       Cleanups& owner);

} // namespace patois::devices::vulkan
