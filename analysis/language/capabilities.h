// The names that `[require]`, `__target_switch`, `-capability` and `-profile` may use.
#pragma once

#include "analysis/base/options.h"
#include "analysis/language/targets.h"

namespace patois {

enum class Capability : uint16_t {
  none,
#define CAPABILITY(name, ...) name,
#include "analysis/language/capabilities.def"
#undef CAPABILITY
};

/// The languages that capabilities speak of, which are more than patois has targets.
namespace languages {
enum : uint16_t { Hlsl = 1, Glsl = 2, Spirv = 4, Cuda = 8, Cpp = 16, Metal = 32, Wgsl = 64, Llvm = 128, Other = 256 };
constexpr uint16_t Any = 2 * Other - 1;
} // namespace languages

struct CapabilityInfo {
  llvm::StringLiteral name;
  /// Those in which it can hold.
  uint16_t languages = languages::Any;
  /// The least minor version of SPIR-V that has it.
  uint8_t spirvVersion = 0;
};

const CapabilityInfo& infoOf(Capability capability);
std::optional<Capability> findCapability(llvm::StringRef name);

/// `cs_6_6`, `lib_6_3`, `glsl_450`, `glsl_fragment`, `spirv_1_4`...
std::optional<Profile> findProfile(llvm::StringRef name);

/// Whether the target itself, or one of the options' capabilities, is the one of that name.
bool hasCapability(Target target, const LanguageOptions& options, llvm::StringRef name);

} // namespace patois
