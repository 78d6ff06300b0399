// Acceleration structures, for ray queries.
#pragma once

#include "runtime/devices/vulkan/context.h"

namespace patois::devices::vulkan {

/// One instance of opaque, two-sided triangles, each given as the nine floats of its corners.
VkAccelerationStructureKHR createScene(Context& context, llvm::ArrayRef<uint8_t> corners, Cleanups& owner);

} // namespace patois::devices::vulkan
