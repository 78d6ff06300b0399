// The targets that patois compiles for, and what each can be asked.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/language/stages.h"

#include <llvm/ADT/Twine.h>

#include <array>

namespace patois {

enum class Target : uint8_t { Spirv, Wgsl, Hlsl, Cuda, Cpu };

struct TargetInfo {
  /// For messages and the manual.
  llvm::StringLiteral title;
  /// The capabilities that name it, as in the cases of `__target_switch`.
  std::array<llvm::StringRef, 2> capabilities;
  /// Those that patois compiles for it.
  StageSet stages;
  /// It prints the legal form, and binds resources as descriptors. The others print the flat form.
  bool isShader = false;
};

constexpr std::array allTargets{Target::Spirv, Target::Wgsl, Target::Hlsl, Target::Cuda, Target::Cpu};

constexpr std::array<TargetInfo, allTargets.size()> targetInfos{{
    {"SPIR-V", {"spirv"}, stages::Drawing | stages::Compute | stages::Rays | stages::Patch, true},
    {"WGSL", {"wgsl"}, stages::Vertex | stages::Fragment | stages::Compute, true},
    {"HLSL", {"hlsl"}, stages::Drawing | stages::Compute | stages::Rays | stages::Patch, true},
    {"CUDA", {"cuda"}, stages::Compute},
    {"the CPU", {"cpp", "llvm"}, stages::Compute},
}};

constexpr const TargetInfo& infoOf(Target target) { return targetInfos[static_cast<size_t>(target)]; }

/// "{what} is not supported in SPIR-V".
Diagnostic notSupportedIn(Target target, Place place, const llvm::Twine& what);

} // namespace patois
