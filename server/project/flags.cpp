#include "server/project/flags.h"

#include "analysis/base/disk_files.h"
#include "analysis/lint/lint.h"
#include "analysis/preprocess/expanded.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::project {
namespace {

using Text = llvm::StringRef;
/// False when the value is not one that the option takes.
using Setter = bool (*)(Text value, LanguageOptions& options);

template <bool LanguageOptions::* Member, bool Value = true>
bool setSwitch(Text, LanguageOptions& options) {
  options.*Member = Value;
  return true;
}

template <std::vector<std::string> LanguageOptions::* Member>
bool appendValue(Text value, LanguageOptions& options) {
  (options.*Member).push_back(value.str());
  return !value.empty();
}

bool setWarnings(Text list, std::optional<Severity> level, LanguageOptions& options) {
  for (Text item : llvm::split(list, ',')) {
    uint32_t code = 0;
    if (const lint::Lint* named = lint::findLint(item))
      code = named->code;
    else if (item.ltrim("EW").getAsInteger(10, code))
      return false;
    options.warningLevels[code] = level;
  }
  return true;
}

bool setDefine(Text value, LanguageOptions& options) {
  const auto [name, text] = value.split('=');
  options.defines.emplace_back(name, text);
  return !name.empty() && !value.contains('\n');
}

bool setVersion(Text value, LanguageOptions& options) {
  const auto version = preprocess::parseLanguageVersion(value);
  options.version = version.value_or(options.version);
  return version.has_value();
}

/// `-stage` belongs to the `-entry` before it, or to the next one when it comes first.
bool setEntry(Text value, LanguageOptions& options) {
  if (options.entryPoints.empty() || !options.entryPoints.back().name.empty())
    options.entryPoints.emplace_back();
  options.entryPoints.back().name = value;
  return !value.empty();
}

bool setStage(Text value, LanguageOptions& options) {
  if (options.entryPoints.empty())
    options.entryPoints.emplace_back();
  options.entryPoints.back().stage = value;
  return llvm::is_contained({"vertex",     "hull",     "domain",        "geometry",     "fragment",
                             "pixel",      "compute",  "raygeneration", "intersection", "anyhit",
                             "closesthit", "miss",     "callable",      "mesh",         "amplification",
                             "task",       "dispatch", "node",          "tesscontrol",  "tesseval"},
                            value);
}

bool setProfile(Text value, LanguageOptions& options) {
  options.profile = value;
  return !value.empty();
}

bool setCapabilities(Text value, LanguageOptions& options) {
  for (const Text name : llvm::split(value, '+'))
    options.capabilities.push_back(name.str());
  return !value.empty();
}

bool setWarningsAsErrors(Text value, LanguageOptions& options) {
  options.warningsAsErrors |= value == "all";
  return value == "all" || setWarnings(value, Severity::Error, options);
}

bool disableWarnings(Text value, LanguageOptions& options) { return setWarnings(value, std::nullopt, options); }

bool toggleWarning(Text value, LanguageOptions& options) {
  return value.consume_front("no-") ? disableWarnings(value, options) : setWarnings(value, Severity::Warning, options);
}

/// Buffer layouts that only SPIR-V and GLSL have: neither checking nor any of our targets depends on them.
bool acceptVulkanLayout(Text, LanguageOptions&) { return true; }

struct FlagSpec {
  Text name;
  /// Empty for a switch. The value of a one-letter option may be joined to it.
  Text valueName;
  Setter set;
  Text help;
};

constexpr Text vulkanOnly = "Accepted; it affects Vulkan buffers only";

constexpr FlagSpec specs[] = {
    {"-I", "FOLDER", appendValue<&LanguageOptions::includeFolders>, "Look for imports and includes there"},
    {"-D", "NAME[=VALUE]", setDefine, "Define a macro"},
    {"-std", "VERSION", setVersion, "The language version: legacy, 2025, 2026 or latest"},
    {"-entry", "NAME", setEntry, "An entry point"},
    {"-stage", "STAGE", setStage, "That entry point's stage"},
    {"-profile", "PROFILE", setProfile, "The target's profile, such as sm_6_6"},
    {"-capability", "A[+B...]", setCapabilities, "Capabilities that the target has"},
    {"-conformance", "TYPE:INTERFACE[=ID]", appendValue<&LanguageOptions::conformances>,
     "A type that interface values may hold"},
    {"-matrix-layout-row-major", "", setSwitch<&LanguageOptions::rowMajorMatrices>, "Store matrices by rows"},
    {"-matrix-layout-column-major", "", setSwitch<&LanguageOptions::rowMajorMatrices, false>,
     "Store matrices by columns (the default)"},
    {"-allow-glsl", "", setSwitch<&LanguageOptions::allowGlsl>, "Accept GLSL's syntax and names"},
    {"-unscoped-enum", "", setSwitch<&LanguageOptions::unscopedEnums>, "Put enum cases in the enclosing scope"},
    {"-experimental-feature", "", setSwitch<&LanguageOptions::experimentalFeatures>, "Allow experimental features"},
    {"-zero-initialize", "", setSwitch<&LanguageOptions::zeroInitialize>, "Start variables at zero"},
    {"-W", "[no-]NUMBER|LINT", toggleWarning, "Turn a warning or a lint on or off"},
    {"-warnings-disable", "NUMBER[,...]", disableWarnings, "Turn warnings off"},
    {"-warnings-as-errors", "all|NUMBER[,...]", setWarningsAsErrors, "Make warnings errors"},
    {"-force-glsl-scalar-layout", "", acceptVulkanLayout, vulkanOnly},
    {"-fvk-use-scalar-layout", "", acceptVulkanLayout, vulkanOnly},
    {"-fvk-use-gl-layout", "", acceptVulkanLayout, vulkanOnly},
    {"-fvk-use-dx-layout", "", acceptVulkanLayout, vulkanOnly},
    {"-fvk-use-c-layout", "", acceptVulkanLayout, vulkanOnly},
    {"-disable-short-circuit", "", setSwitch<&LanguageOptions::shortCircuits, false>,
     "Evaluate both sides of && and ||"},
    {"-msvc-style-bitfield-packing", "", setSwitch<&LanguageOptions::msvcBitFields>,
     "Pack bit fields from the highest bit down"},
    {"-O0", "", setSwitch<&LanguageOptions::optimizes, false>, "Compile quickly, to a slow kernel"},
    {"-O1", "", setSwitch<&LanguageOptions::optimizes>, "Optimise (the default)"},
    {"-O2", "", setSwitch<&LanguageOptions::optimizes>, "The same"},
    {"-O3", "", setSwitch<&LanguageOptions::optimizes>, "The same"},
};

const FlagSpec* specOf(Text word) {
  const auto* found = llvm::find_if(specs, [&](const FlagSpec& spec) {
    return spec.name == word || (spec.name.size() == 2 && word.starts_with(spec.name));
  });
  return found == std::end(specs) ? nullptr : found;
}

} // namespace

llvm::Expected<CompilerFlags> takeCompilerFlags(std::vector<std::string>& arguments) {
  CompilerFlags flags;
  std::vector<std::string> rest;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Text word = arguments[i];
    const FlagSpec* spec = specOf(word);
    if (!spec && word.size() > 2 && word.front() == '-' && llvm::isAlpha(word[1]))
      return llvm::createStringError("the option '" + word + "' is not supported; see 'patois --help'");
    if (!spec) {
      rest.push_back(word.str());
      continue;
    }
    const bool takesNext = !spec->valueName.empty() && word == spec->name;
    if (takesNext && ++i == arguments.size())
      return llvm::createStringError("'" + word + "' needs a value: " + spec->valueName);
    flags.push_back({spec->name.str(), takesNext ? arguments[i] : word.drop_front(spec->name.size()).str()});
  }
  arguments = std::move(rest);
  return flags;
}

llvm::Error applyCompilerFlags(llvm::ArrayRef<CompilerFlag> flags, Text base, LanguageOptions& options) {
  for (const auto& [name, given] : flags) {
    llvm::SmallString<256> value(given);
    if (name == "-I") {
      llvm::sys::fs::make_absolute(base, value);
      value = normalPath(value);
    }
    const FlagSpec& spec = *specOf(name);
    if (!spec.set(value, options))
      return llvm::createStringError("'" + name + "' takes " + spec.valueName + ", not '" + given + "'");
  }
  return llvm::Error::success();
}

std::string describeCompilerFlags() {
  std::string text = "Options of every command that reads source, as slangc spells them:";
  for (const FlagSpec& spec : specs)
    text += llvm::formatv("\n  {0,-38} {1}", (spec.name + " " + spec.valueName).str(), spec.help).str();
  return text;
}

} // namespace patois::project
