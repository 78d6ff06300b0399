// The options that change what a program means.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/target_options.h"
#include "analysis/language/stages.h"

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace patois {

enum class LanguageVersion : uint16_t { Legacy = 2018, V2025 = 2025, V2026 = 2026, Next = 2027 };

enum class Capability : uint16_t;

struct Profile {
  Stage stage = Stage::None;
  /// Such as `sm_6_6` or `spirv_1_4`; `none` without a profile.
  Capability version{};
  friend bool operator==(const Profile&, const Profile&) = default;
};

struct EntryPointRequest {
  std::string name;
  /// None when the function's attributes or the profile decide.
  Stage stage = Stage::None;
  friend bool operator==(const EntryPointRequest&, const EntryPointRequest&) = default;
};

struct LanguageOptions {
  std::vector<std::string> includeFolders;
  std::vector<std::pair<std::string, std::string>> defines;
  LanguageVersion version = LanguageVersion::Legacy;
  std::vector<EntryPointRequest> entryPoints;
  Profile profile;
  std::vector<Capability> capabilities;
  /// `Type:IInterface` or `Type:IInterface=ID`, as `-conformance` spells them.
  std::vector<std::string> conformances;
  bool rowMajorMatrices = false;
  bool allowGlsl = false;
  bool unscopedEnums = false;
  bool experimentalFeatures = false;
  bool zeroInitialize = false;
  bool shortCircuits = true;
  bool msvcBitFields = false;
  /// `-O0` gives up the speed of a kernel for that of compiling it.
  bool optimizes = true;
  /// By warning number: its new severity, or nothing to silence it.
  std::map<uint32_t, std::optional<Severity>> warningLevels;
  bool warningsAsErrors = false;
  TargetOptions target;
  friend bool operator==(const LanguageOptions&, const LanguageOptions&) = default;
};

} // namespace patois
