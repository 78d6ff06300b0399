// What an entry point needs against what its target, stage and profile give.
#include "analysis/capabilities/check.h"
#include "analysis/capabilities/describe.h"
#include "analysis/flow/report.h"
#include "analysis/language/capabilities.h"

namespace patois::capabilities {

using flow::report;

namespace {

using Text = std::string;
constexpr Message<Text, Text, Text> unavailable{36107, "'{0}' uses what {1} shaders cannot do in '{2}'"};
constexpr Message<Text, Text> exceedsProfile{
    exceedsProfileCode, "'{0}' also needs {1}, which the profile and capabilities do not give", Severity::Warning};
constexpr Message<Text, Text> exceedsStrictProfile{41013, exceedsProfile.format};

/// What the options promise of the target.
CapabilitySet givenBy(const LanguageOptions& options, Language language) {
  const CapabilitySet& profile = setOf(options.profile.version);
  const bool hasVersion = !profile.isFree() && profile.allows(language);

  CapabilitySet given(language);
  if (language == Language::Spirv && !hasVersion)
    given = evaluateCapabilities("spirv+spirv_1_5");
  given = given.refinedBy(profile);
  for (const Capability capability : options.capabilities)
    given = given.refinedBy(setOf(capability));
  return given;
}

} // namespace

void checkEntryPoint(Inference& inference, const sema::EntryPoint& entry, Language language, Diagnostics& diagnostics) {
  const LanguageOptions& options = inference.program.options();
  if (!areChecked(options) || entry.stage == Stage::None)
    return;

  const Decl& function = inference.program[entry.function];
  const Needs& needs = inference.of(entry.function);
  const CapabilitySet stage = evaluateCapabilities(nameOf(entry.stage));
  const Features* needed = needs.set.featuresIn(language, entry.stage);
  if (!needed || !stage.allows(language)) {
    const auto isCause = [&](const CapabilitySet& set) { return !set.featuresIn(language, entry.stage); };
    report(diagnostics, function.place, unavailable, function.name.str(), nameOf(entry.stage).str(),
           nameOf(language).str())
        .notes = inference.trace(entry.function, language, isCause);
    return;
  }
  if (options.profile.version == Capability::none && options.capabilities.empty())
    return;

  const CapabilitySet given = givenBy(options, language).refinedBy(stage).refinedBy(needs.declared);
  const Features* available = given.featuresIn(language, entry.stage);
  const Features missing = available ? *needed & ~*available : Features();
  if (missing.none())
    return;

  const auto level = options.warningLevels.find(exceedsProfileCode);
  const bool isStrict = level != options.warningLevels.end() && level->second == Severity::Error;
  const auto isCause = [&](const CapabilitySet& set) {
    const Features* features = set.featuresIn(language, entry.stage);
    return features && (*features & missing).any();
  };
  report(diagnostics, function.place, isStrict ? exceedsStrictProfile : exceedsProfile, function.name.str(),
         listNames(namesOf(missing), "and"))
      .notes = inference.trace(entry.function, language, isCause);
}

} // namespace patois::capabilities
