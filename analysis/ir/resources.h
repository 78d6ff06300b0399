// What the `flavor` of a resource or pointer type says, and the constant operands of the graphics intrinsics.
#pragma once

#include "analysis/ir/types.h"

#include <bit>

namespace patois::ir {

/// As the library numbers them.
enum class TextureShape : uint8_t { None, Line, Plane, Volume, Cube, Buffer };

/// The layout argument of a buffer or pointer.
enum class DataLayout : uint8_t { Default, DefaultPushConstant, Std140, Std430, Scalar, C };

/// Tells apart the resources of one `ResourceKind`.
enum class ResourceRole : uint8_t {
  Plain,
  /// A sampler.
  Comparison,
  /// An append or consume buffer.
  Counted,
  /// A constant buffer in kind only: `TextureBuffer`, `GLSLShaderStorageBuffer`.
  StorageBlock,
  // Of the kind `Other`.
  AccelerationStructure,
  Subpass,
  /// `__DynamicResource`: a descriptor whose type each use decides.
  Dynamic,
  Heap,
  RayQuery,
  HitObject,
  // Of the kind `Other`, with an element, and but for streams a count.
  InputPatch,
  OutputPatch,
  PointStream,
  LineStream,
  TriangleStream,
  MeshVertices,
  MeshIndices,
  MeshPrimitives,
};

struct ResourceTraits {
  bool isWritable : 1 = false;
  bool isWriteOnly : 1 = false;
  bool isRasterizerOrdered : 1 = false;
  bool isFeedback : 1 = false;
  bool isArray : 1 = false;
  bool isMultisampled : 1 = false;
  bool isShadow : 1 = false;
  /// A texture with its own sampler.
  bool isCombined : 1 = false;
  TextureShape shape : 4 = TextureShape::None;
  DataLayout layout : 4 = DataLayout::Default;
  ResourceRole role = ResourceRole::Plain;
  /// An index into `imageFormats`; 0 for none.
  uint8_t format = 0;

  uint32_t flavor() const { return std::bit_cast<uint32_t>(*this); }
};

inline ResourceTraits traitsOf(const Type& type) { return std::bit_cast<ResourceTraits>(type.flavor); }

/// Which operands of `TextureSample`, `TextureGather` and `TextureLoad` count. The library has the same numbers.
enum TextureOption : uint8_t {
  HasReference = 1,
  HasBias = 2,
  HasLevel = 4,
  HasGradients = 8,
  HasOffset = 16,
  HasLeastLevel = 32,
};

/// The positions of the operands of `TextureSample`. `TextureGather` has a channel and an offset after the reference.
namespace sampling {
enum : uint8_t { Texture, Sampler, Options, Location, Reference, Level, GradientX, GradientY, Offset, LeastLevel };
constexpr uint8_t Channel = Level;
} // namespace sampling

/// The first operand of `WaveFold`, as the library's `__Fold`.
enum class Fold : uint8_t { Sum, Product, Min, Max, BitAnd, BitOr, BitXor };
/// The operand of `MemoryBarrier` is a sum of these.
enum BarrierOption : uint8_t { OrdersGroupShared = 1, OrdersDevice = 2, WaitsForGroup = 4, WaitsForWave = 8 };

} // namespace patois::ir
