// The intrinsic table of intrinsics.def, as an enum and a look-up.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace patois::ir {

enum class Intrinsic : uint16_t {
#define INTRINSIC(name, effect, derivative, cuda, llvm) name,
#include "analysis/ir/intrinsics.def"
#undef INTRINSIC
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
  llvm::StringRef name;
  Effect effect;
  Derivative derivative;
  llvm::StringRef cuda;
  llvm::StringRef llvm;
};

const IntrinsicInfo& infoOf(Intrinsic intrinsic);
std::optional<Intrinsic> findIntrinsic(llvm::StringRef name);

} // namespace patois::ir
