// What users call the devices that `open` knows. The command line, which links none of them, reads this too.
#pragma once

#include <array>

namespace patois::devices {

constexpr std::array names{"cpu", "cuda", "vulkan", "webgpu"};

} // namespace patois::devices
