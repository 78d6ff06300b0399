// The intrinsic table of intrinsics.def, as an enum and a look-up.
#pragma once

#include "analysis/ir/ops.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>

namespace patois::ir {

enum class Intrinsic : uint16_t {
#define INTRINSIC(name, ...) name,
#include "analysis/ir/intrinsics.def"
#undef INTRINSIC
};

/// Intrinsics that targets treat alike.
enum class Family : uint8_t {
  /// The operators that a driver might fuse or reorder.
  Arithmetic,
  Shift,
  /// On each bit, and on `bool`s.
  Bitwise,
  Logical,
  Ordering,
  Equality,
  /// Exact, and as cheap as an operator.
  Simple,
  /// The identity on integers.
  Rounding,
  /// Only on reals, and rounded correctly.
  Root,
  /// Only on reals, and approximated.
  Transcendental,
  Bits,
  /// Differences between neighbouring threads.
  Quad,
  /// Its first operand is a pointer to a scalar that other threads share.
  Atomic,
  Wave,
  /// Its first operands are a texture and a sampler.
  Sampling,
  /// Its first operand is a texture.
  Texture,
  /// Each has code of its own.
  Other,
};

enum class Effect : uint8_t {
  /// Pure, and applied to each element.
  Elementwise,
  Pure,
  Reads,
  Writes,
  /// Involves other threads: never moved, removed or replayed.
  Collective,
};

enum class Derivative : uint8_t {
  None,
  Linear,
  /// Elementwise, with one partial for each operand in the library's `__partials` namespace.
  Partials,
};

struct IntrinsicInfo {
  Intrinsic intrinsic;
  llvm::StringLiteral name;
  Family family;
  int8_t operands;
  Effect effect;
  Derivative derivative;
  /// The last that may hold it.
  Form form;

  llvm::StringLiteral cuda = "";
  llvm::StringLiteral llvm = "";
  /// The instruction for reals, then signed integers, unsigned ones and `bool`s; `-` where there is none, and where
  /// the list ends, unsigned integers have that of signed ones. A name without `Op` is of GLSL.std.450. A wave
  /// intrinsic has one for all types.
  llvm::StringLiteral spirv = "";
};

llvm::ArrayRef<IntrinsicInfo> allIntrinsics();
const IntrinsicInfo& infoOf(Intrinsic intrinsic);
std::optional<Intrinsic> findIntrinsic(llvm::StringRef name);

inline Family familyOf(Intrinsic intrinsic) { return infoOf(intrinsic).family; }
inline bool compares(Intrinsic intrinsic) {
  return familyOf(intrinsic) == Family::Ordering || familyOf(intrinsic) == Family::Equality;
}
inline bool takesTexture(Intrinsic intrinsic) {
  return familyOf(intrinsic) == Family::Sampling || familyOf(intrinsic) == Family::Texture;
}

} // namespace patois::ir
