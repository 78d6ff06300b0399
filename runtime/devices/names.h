// What users call the devices that `open` knows. The command line, which links none of them, reads this too.
#pragma once

#include <array>
#include <string_view>

namespace patois::devices {

constexpr std::array names{"cpu", "cuda", "vulkan", "webgpu", "interpreter"};

constexpr bool isGpu(std::string_view name) { return name != "cpu" && name != "interpreter"; }

} // namespace patois::devices
