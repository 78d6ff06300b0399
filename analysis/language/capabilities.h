// The names that `[require]`, `__target_switch`, `-capability` and `-profile` may use, and what each stands for.
#pragma once

#include "analysis/base/options.h"
#include "analysis/language/capability_set.h"
#include "analysis/language/targets.h"

namespace patois {

/// A name of capabilities.def.
enum class Capability : uint16_t { none };

std::optional<Capability> findCapability(llvm::StringRef name);
llvm::StringRef nameOf(Capability capability);
std::vector<Capability> allCapabilities();
/// Worked out on first use, once for the process.
const CapabilitySet& setOf(Capability capability);

/// Of names joined by `+` and `|`, as the tables write them.
CapabilitySet evaluateCapabilities(llvm::StringRef definition);

/// As a user writes them, without those that the others imply.
std::vector<llvm::StringRef> namesOf(const Features& features);
std::vector<llvm::StringRef> namesOf(StageBits stages);

std::optional<Language> findLanguage(llvm::StringRef name);
Language languageOf(Target target);

/// The least minor version of SPIR-V that has it; nothing when it is not for SPIR-V.
std::optional<unsigned> spirvVersionOf(Capability capability);

/// `cs_6_6`, `lib_6_3`, `glsl_450`, `glsl_fragment`, `spirv_1_4`...
std::optional<Profile> findProfile(llvm::StringRef name);

/// Whether the target itself, or one of the options' capabilities, is the one of that name.
bool hasCapability(Target target, const LanguageOptions& options, llvm::StringRef name);

/// Two options stand in `LanguageOptions::warningLevels`. `-ignore-capabilities` silences the first number, and with
/// it every check of capabilities. `-restrictive-capability-check` makes the second an error.
constexpr uint32_t capabilityConflictCode = 36100;
constexpr uint32_t exceedsProfileCode = 41012;

} // namespace patois
