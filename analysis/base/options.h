// The options that change what a program means.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/target_options.h"

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace patois {

enum class LanguageVersion : uint16_t { Legacy = 2018, V2025 = 2025, V2026 = 2026, Next = 2027 };

struct EntryPointRequest {
  std::string name;
  /// Empty when the function's attributes or the profile decide.
  std::string stage;
  friend bool operator==(const EntryPointRequest&, const EntryPointRequest&) = default;
};

struct LanguageOptions {
  std::vector<std::string> includeFolders;
  std::vector<std::pair<std::string, std::string>> defines;
  LanguageVersion version = LanguageVersion::Legacy;
  std::vector<EntryPointRequest> entryPoints;
  std::string profile;
  std::vector<std::string> capabilities;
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
