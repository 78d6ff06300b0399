#include "analysis/options/flags.h"

#include "analysis/base/disk_files.h"
#include "analysis/language/capabilities.h"
#include "analysis/lint/lint.h"
#include "analysis/preprocess/expanded.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois {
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

/// The one warning that `-Wpedantic` turns on.
constexpr uint32_t pedanticCode = 38052;

bool setWarnings(Text list, std::optional<Severity> level, LanguageOptions& options) {
  for (Text item : llvm::split(list, ',')) {
    uint32_t code = 0;
    if (const lint::Lint* named = lint::findLint(item))
      code = named->code;
    else if (item == "pedantic")
      code = pedanticCode;
    else if (item.ltrim("EW").getAsInteger(10, code))
      return false;
    options.warningLevels[code] = level;
  }
  return true;
}

template <uint32_t Code, bool IsError>
bool setLevel(Text, LanguageOptions& options) {
  options.warningLevels[Code] = IsError ? std::optional(Severity::Error) : std::nullopt;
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
  const std::optional<Stage> stage = findStage(value);
  options.entryPoints.back().stage = stage.value_or(Stage::None);
  return stage.has_value();
}

bool setCapabilities(Text value, LanguageOptions& options) {
  for (const Text name : llvm::split(value, '+')) {
    const std::optional<Capability> capability = findCapability(name);
    if (!capability)
      return false;
    options.capabilities.push_back(*capability);
  }
  return true;
}

/// A profile's stage is that of the `-entry` before it, and of any other that has none.
bool setProfile(Text value, LanguageOptions& options) {
  const auto [name, capabilities] = value.split('+');
  const std::optional<Profile> profile = findProfile(name);
  if (!profile)
    return false;

  options.profile = *profile;
  if (!options.entryPoints.empty() && options.entryPoints.back().stage == Stage::None)
    options.entryPoints.back().stage = profile->stage;
  return name == value || setCapabilities(capabilities, options);
}

template <DebugLevel Level>
bool setDebugLevel(Text, LanguageOptions& options) {
  options.target.debugLevel = Level;
  return true;
}

bool setWarningsAsErrors(Text value, LanguageOptions& options) {
  options.warningsAsErrors |= value == "all";
  return value == "all" || setWarnings(value, Severity::Error, options);
}

bool disableWarnings(Text value, LanguageOptions& options) { return setWarnings(value, std::nullopt, options); }

bool toggleWarning(Text value, LanguageOptions& options) {
  return value.consume_front("no-") ? disableWarnings(value, options) : setWarnings(value, Severity::Warning, options);
}

template <bool TargetOptions::* Member, bool Value = true>
bool setTargetSwitch(Text, LanguageOptions& options) {
  options.target.*Member = Value;
  return true;
}

template <BufferLayout Layout>
bool setLayout(Text, LanguageOptions& options) {
  options.target.bufferLayout = Layout;
  return true;
}

template <char RegisterClass>
bool addShift(Text value, LanguageOptions& options) {
  RegisterShift& shift = options.target.shifts.emplace_back(RegisterShift{RegisterClass});
  const auto [amount, space] = value.split(' ');
  return !amount.getAsInteger(10, shift.shift) && (space == "all" || !space.getAsInteger(10, shift.space));
}

bool bindGlobals(Text value, LanguageOptions& options) {
  std::vector<uint32_t>& numbers = options.target.globalsBinding = {0, 0};
  return !value.split(' ').first.getAsInteger(10, numbers[0]) && !value.split(' ').second.getAsInteger(10, numbers[1]);
}

bool setBindlessSet(Text value, LanguageOptions& options) {
  return !value.getAsInteger(10, options.target.bindlessSet);
}

bool setLineDirectives(Text value, LanguageOptions& options) {
  options.target.lineDirectives = value;
  return llvm::is_contained({"none", "default", "standard"}, value);
}

bool setFloatingPoint(Text value, LanguageOptions& options) {
  options.target.floatingPoint = value;
  return llvm::is_contained({"precise", "fast", "default"}, value);
}

template <size_t Index>
bool setDenormals(Text value, LanguageOptions& options) {
  options.target.denormals[Index] = value;
  return llvm::is_contained({"any", "preserve", "ftz"}, value);
}

/// It is for the linker: see `constantsIn`.
bool checkConstant(Text value, LanguageOptions&) {
  const auto [name, text] = value.split('=');
  return !name.empty() && !text.empty() && value.find_first_of(";\n") == Text::npos;
}

/// For an option that asks for what is always so.
bool accept(Text, LanguageOptions&) { return true; }

struct FlagSpec {
  Text name;
  /// Empty for a switch. The value of a one-letter option may be joined to it.
  Text valueName;
  Setter set;
  Text help;
};

constexpr FlagSpec specs[] = {
    {"-I", "FOLDER", appendValue<&LanguageOptions::includeFolders>, "Look for imports and includes there"},
    {"-D", "NAME[=VALUE]", setDefine, "Define a macro"},
    {"-std", "VERSION", setVersion, "The language version: legacy, 2025, 2026 or latest"},
    {"-entry", "NAME", setEntry, "An entry point"},
    {"-stage", "STAGE", setStage, "That entry point's stage"},
    {"-profile", "PROFILE[+CAPABILITY...]", setProfile, "The target's profile, such as sm_6_6"},
    {"-capability", "CAPABILITY[+...]", setCapabilities, "Capabilities that the target has"},
    {"-restrictive-capability-check", "", setLevel<exceedsProfileCode, true>,
     "Make it an error to need more than those"},
    {"-ignore-capabilities", "", setLevel<capabilityConflictCode, false>, "Check no capabilities"},
    {"-conformance", "TYPE:INTERFACE[=ID]", appendValue<&LanguageOptions::conformances>,
     "A type that interface values may hold"},
    {"-constant", "NAME=VALUE", checkConstant, "Give an extern constant its value; slangc has no such option"},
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
    {"-force-glsl-scalar-layout", "", setLayout<BufferLayout::Scalar>,
     "Align what is in SPIR-V's buffers as its scalars"},
    {"-fvk-use-scalar-layout", "", setLayout<BufferLayout::Scalar>, "The same"},
    {"-fvk-use-gl-layout", "", setLayout<BufferLayout::Gl>,
     "Lay them out by std140 and std430, byte address buffers too"},
    {"-fvk-use-dx-layout", "", setLayout<BufferLayout::Dx>, "Lay them out as Direct3D does"},
    {"-fvk-use-c-layout", "", setLayout<BufferLayout::C>, "Lay them out as C does"},
    {"-fvk-b-shift", "SHIFT SPACE|all", addShift<'b'>, "Bind the b registers of a space that much higher"},
    {"-fvk-t-shift", "SHIFT SPACE|all", addShift<'t'>, "The same for t"},
    {"-fvk-u-shift", "SHIFT SPACE|all", addShift<'u'>, "The same for u"},
    {"-fvk-s-shift", "SHIFT SPACE|all", addShift<'s'>, "The same for s"},
    {"-fvk-bind-globals", "BINDING SET", bindGlobals, "Bind the block of global uniforms there"},
    {"-bindless-space-index", "SET", setBindlessSet, "The first set that bindless descriptors may take"},
    {"-fvk-invert-y", "", setTargetSwitch<&TargetOptions::invertsY>, "Negate the y of each SV_Position output"},
    {"-fvk-use-dx-position-w", "", setTargetSwitch<&TargetOptions::usesDxPositionW>,
     "Give a fragment the w that Direct3D does"},
    {"-fvk-use-entrypoint-name", "", setTargetSwitch<&TargetOptions::keepsEntryPointName>,
     "Do not rename the only entry point to main"},
    {"-default-image-format-unknown", "", setTargetSwitch<&TargetOptions::leavesImageFormatsUnknown>,
     "Infer no format from a texture's type"},
    {"-denorm-mode-fp16", "any|preserve|ftz", setDenormals<0>, "What SPIR-V does with denormal halves"},
    {"-denorm-mode-fp32", "any|preserve|ftz", setDenormals<1>, "The same for floats"},
    {"-denorm-mode-fp64", "any|preserve|ftz", setDenormals<2>, "The same for doubles"},
    {"-fp-mode", "precise|fast|default", setFloatingPoint, "Whether a driver may fuse operations on reals"},
    {"-g0", "", setDebugLevel<DebugLevel::None>, "No debug information (the default)"},
    {"-g1", "", setDebugLevel<DebugLevel::Lines>, "Put the source and its lines into SPIR-V"},
    {"-g2", "", setDebugLevel<DebugLevel::Variables>, "Also its functions, scopes and variables"},
    {"-g3", "", setDebugLevel<DebugLevel::Variables>, "The same"},
    {"-g", "", setDebugLevel<DebugLevel::Variables>, "The same"},
    {"-line-directive-mode", "none|default|standard", setLineDirectives, "Whether text targets have #line"},
    {"-emit-spirv-directly", "", accept, "Always so"},
    {"-skip-spirv-validation", "", accept, "Always so"},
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
    return spec.name == word || (spec.name.size() == 2 && !spec.valueName.empty() && word.starts_with(spec.name));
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
    const size_t count = !spec->valueName.empty() && word == spec->name ? 1 + spec->valueName.count(' ') : 0;
    if (i + count >= arguments.size())
      return llvm::createStringError("'" + word + "' needs a value: " + spec->valueName);
    flags.push_back({spec->name.str(), count != 0 ? llvm::join(llvm::ArrayRef(arguments).slice(i + 1, count), " ")
                                                  : word.drop_front(spec->name.size()).str()});
    i += count;
  }
  arguments = std::move(rest);
  return flags;
}

llvm::Expected<CompilerFlags> parseCompilerFlags(std::vector<std::string> words) {
  llvm::Expected<CompilerFlags> flags = takeCompilerFlags(words);
  if (flags && !words.empty())
    return llvm::createStringError("'" + words.front() + "' is not an option of the compiler");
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

std::map<std::string, std::string> constantsIn(llvm::ArrayRef<CompilerFlag> flags) {
  std::map<std::string, std::string> constants;
  for (const auto& [name, value] : flags)
    if (name == "-constant")
      constants[Text(value).split('=').first.str()] = Text(value).split('=').second;
  return constants;
}

std::vector<FlagDescription> compilerFlagDescriptions() {
  std::vector<FlagDescription> descriptions;
  for (const FlagSpec& spec : specs)
    descriptions.push_back({std::string(spec.name), std::string(spec.valueName), std::string(spec.help)});
  return descriptions;
}

std::string describeCompilerFlags() {
  std::string text = "Options of every command that reads source, as slangc spells them:";
  for (const FlagSpec& spec : specs)
    text += llvm::formatv("\n  {0,-38} {1}", (spec.name + " " + spec.valueName).str(), spec.help).str();
  return text;
}

} // namespace patois
