// What a launch of graphics or ray tracing stages needs in place of a count of groups. The command line reads this too.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace patois::devices {

/// In the order of Vulkan's numbers.
constexpr std::array topologyNames{"points", "lines", "lineStrip", "triangles", "triangleStrip"};

constexpr uint32_t largestTargetSide = 16384;

struct Drawing {
  /// Of the targets, and of the grid of rays.
  uint32_t width = 0;
  uint32_t height = 0;
  /// Negative for as many as are bound.
  int64_t vertices = -1;
  uint32_t instances = 1;
  /// Empty for what the stages take, and otherwise triangles.
  std::string topology;
  /// One of `data::comparisonNames`, of a fragment's depth with the one that is there.
  std::string depthTest = "lessEqual";

  /// What the depth is cleared to.
  float farthest() const { return depthTest.starts_with("greater") ? 0 : 1; }
};

} // namespace patois::devices
