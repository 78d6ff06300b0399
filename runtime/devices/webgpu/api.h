// The part of `webgpu.h` that kernels need, as wgpu-native has it from version 24 to 27.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>

namespace patois::devices::webgpu {

using Handle = void*;

struct Text {
  Text() = default;
  explicit Text(llvm::StringRef text) : data(text.data()), length(text.size()) {}
  std::string str() const { return data ? std::string(data, length) : ""; }

  const char* data = nullptr;
  size_t length = SIZE_MAX;
};

/// How every descriptor starts.
struct Labelled {
  const void* next = nullptr;
  Text label;
};

template <typename Function>
struct Callback {
  const void* next = nullptr;
  /// `AllowProcessEvents`.
  uint32_t mode = 2;
  Function* function = nullptr;
  void* first = nullptr;
  void* second = nullptr;
};
using Requested = void(uint32_t status, Handle object, Text message, void* first, void* second);
using Mapped = void(uint32_t status, Text message, void* first, void* second);
using Failed = void(const Handle* device, uint32_t type, Text message, void* first, void* second);
constexpr uint32_t success = 1;

/// wgpu's own. Its later fields differ by version, and zero is the default of each.
struct InstanceExtras {
  const void* next = nullptr;
  uint64_t type = 0x30006;
  /// Vulkan, Metal and Direct3D 12. Looking for OpenGL makes noise where there is no display.
  uint64_t backends = 1 | 4 | 8;
  std::array<uint64_t, 32> rest{};
};

struct InstanceDescriptor {
  const InstanceExtras* extras = nullptr;
  std::array<uint64_t, 3> features{};
};

struct AdapterOptions {
  const void* next = nullptr;
  uint32_t featureLevel = 0;
  /// `HighPerformance`.
  uint32_t powerPreference = 2;
  uint32_t forcesFallback = 0;
  uint32_t backend = 0;
  Handle surface = nullptr;
};

struct AdapterInfo {
  void* next = nullptr;
  Text vendor, architecture, device, description;
  std::array<uint32_t, 4> numbers{};
};

struct Limits {
  void* next = nullptr;
  std::array<uint32_t, 14> counts{};
  uint64_t uniformBindingBytes = 0;
  uint64_t storageBindingBytes = 0;
  std::array<uint32_t, 3> alignments{};
  uint64_t bufferBytes = 0;
  std::array<uint32_t, 5> forDrawing{};
  uint32_t sharedBytes = 0;
  std::array<uint32_t, 4> groupSizes{};
  uint32_t groupsAlongAxis = 0;
};

/// `ShaderF16`, `Float32Filterable`; and wgpu's own for formats, `double`, waves and 64-bit integers.
constexpr uint32_t wantedFeatures[] = {10, 13, 0x30002, 0x3001D, 0x30021, 0x30026};

struct DeviceDescriptor {
  Labelled head;
  size_t featureCount = 0;
  const uint32_t* features = nullptr;
  const Limits* limits = nullptr;
  Labelled queue;
  Callback<Failed> lost;
  struct {
    const void* next = nullptr;
    Failed* function = nullptr;
    void* first = nullptr;
    void* second = nullptr;
  } uncaptured;
};

enum BufferUsage : uint8_t { MapRead = 1, CopySource = 4, CopyDestination = 8, Uniform = 0x40, Storage = 0x80 };
struct BufferDescriptor {
  Labelled head;
  uint64_t usage = 0;
  uint64_t bytes = 0;
  uint32_t isMapped = 0;
};

struct WgslSource {
  const void* next = nullptr;
  uint32_t type = 2;
  Text code;
};

struct Constant {
  const void* next = nullptr;
  Text key;
  double value = 0;
};

struct PipelineDescriptor {
  Labelled head;
  /// Null for the one that the shader implies.
  Handle layout = nullptr;
  const void* next = nullptr;
  Handle module = nullptr;
  Text entryPoint;
  size_t constantCount = 0;
  const Constant* constants = nullptr;
};

struct GroupEntry {
  const void* next = nullptr;
  uint32_t binding = 0;
  Handle buffer = nullptr;
  uint64_t offset = 0;
  uint64_t bytes = 0;
  Handle sampler = nullptr;
  Handle view = nullptr;
};

struct GroupDescriptor {
  Labelled head;
  Handle layout = nullptr;
  size_t entryCount = 0;
  const GroupEntry* entries = nullptr;
};

using Extent = std::array<uint32_t, 3>;

enum TextureUsage : uint8_t { CopiedFromAndTo = 3, Sampled = 4, Stored = 8 };
struct TextureDescriptor {
  Labelled head;
  uint64_t usage = 0;
  /// Its number of axes.
  uint32_t dimension = 0;
  Extent size{};
  uint32_t format = 0;
  uint32_t levels = 1;
  uint32_t samples = 1;
  size_t viewFormatCount = 0;
  const uint32_t* viewFormats = nullptr;
};

enum class ViewDimension : uint8_t { Line = 1, Plane, PlaneArray, Cube, CubeArray, Volume };
struct ViewDescriptor {
  Labelled head;
  uint32_t format = 0;
  uint32_t dimension = 0;
  uint32_t firstLevel = 0;
  uint32_t levels = 1;
  uint32_t firstLayer = 0;
  uint32_t layers = 1;
  /// `All`.
  uint32_t aspect = 1;
  uint64_t usage = 0;
};

struct SamplerDescriptor {
  Labelled head;
  /// `Repeat`.
  std::array<uint32_t, 3> addressModes{2, 2, 2};
  /// 1 for the nearest, 2 for linear.
  std::array<uint32_t, 3> filters{};
  float leastLevel = 0;
  float mostLevel = 32;
  /// One more than Vulkan's number for it; 0 for none.
  uint32_t comparison = 0;
  uint16_t anisotropy = 1;
};

struct TextureLevel {
  Handle texture = nullptr;
  uint32_t level = 0;
  Extent origin{};
  uint32_t aspect = 1;
};

struct Rows {
  uint64_t offset = 0;
  uint32_t bytesInRow = 0;
  uint32_t rowsInLayer = 0;
  /// When they are in one.
  Handle buffer = nullptr;
};

} // namespace patois::devices::webgpu
