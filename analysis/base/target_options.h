// The options that only shader targets depend on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace patois {

/// The rules for buffers whose types name none.
enum class BufferLayout : uint8_t { Default, Scalar, Dx, C, Gl };

enum class DebugLevel : uint8_t { None, Lines, Variables };

/// `-fvk-t-shift 8 0`: what is added to the `register`s of one class and space to give their bindings.
struct RegisterShift {
  char registerClass = 't';
  uint32_t shift = 0;
  /// -1 for all.
  int32_t space = -1;
  friend bool operator==(const RegisterShift&, const RegisterShift&) = default;
};

struct TargetOptions {
  BufferLayout bufferLayout = BufferLayout::Default;
  std::vector<RegisterShift> shifts;
  /// Of the block that holds the global uniforms: its binding and set, or nothing.
  std::vector<uint32_t> globalsBinding;
  /// The first set that bindless descriptors may take.
  uint32_t bindlessSet = 0;
  bool invertsY = false;
  /// A fragment's `SV_Position.w` is the reciprocal of Vulkan's, as in Direct3D.
  bool usesDxPositionW = false;
  /// Otherwise a module's only entry point is named `main`.
  bool keepsEntryPointName = false;
  bool leavesImageFormatsUnknown = false;
  DebugLevel debugLevel = DebugLevel::None;
  /// As `-line-directive-mode` and `-fp-mode` spell them; empty for the default.
  std::string lineDirectives;
  std::string floatingPoint;
  /// For 16, 32 and 64 bits: `preserve`, `ftz`, or anything else for the device's choice.
  std::array<std::string, 3> denormals;
  friend bool operator==(const TargetOptions&, const TargetOptions&) = default;
};

} // namespace patois
