// The system values of semantics.def, as an enum and a look-up.
#pragma once

#include "analysis/base/scalar.h"
#include "analysis/language/stages.h"

#include <llvm/ADT/ArrayRef.h>

namespace patois {

enum class SystemValue : uint8_t {
#define SYSTEM_VALUE(name, ...) name,
#include "analysis/language/semantics.def"
#undef SYSTEM_VALUE
};

enum class ValueShape : uint8_t {
  Single,
  Two,
  Three,
  Four,
  /// An integer in the source, and a `bool` in Vulkan.
  Flag,
  // Vulkan keeps these in arrays.
  Mask,
  OuterFactors,
  InnerFactors,
  Distances,
  /// Any type will do.
  Anything,
};

struct SystemValueInfo {
  SystemValue value;
  llvm::StringLiteral semantic;
  Scalar element;
  ValueShape shape;
  StageSet readers;
  StageSet writers;

  /// Its `BuiltIn`, and another for when a fragment shader reads it.
  llvm::StringLiteral spirv = "";
  llvm::StringLiteral spirvInFragment = "";
  /// The `BuiltIn` that Vulkan counts in, and the language does not.
  llvm::StringLiteral spirvOrigin = "";
  /// It is part of a vertex, so every stage that takes vertices may find it in its inputs.
  bool passesBetweenStages = false;
  /// A mesh shader gives it for each primitive, not for each vertex.
  bool isOfPrimitive = false;
  llvm::StringLiteral wgsl = "";
  bool isInHlsl = false;
};

llvm::ArrayRef<SystemValueInfo> allSystemValues();
inline const SystemValueInfo& infoOf(SystemValue value) { return allSystemValues()[static_cast<size_t>(value)]; }
/// In any case, and with any number after it.
std::optional<SystemValue> findSystemValue(llvm::StringRef semantic);

} // namespace patois
