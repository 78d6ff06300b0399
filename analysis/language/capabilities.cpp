#include "analysis/language/capabilities.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <deque>
#include <mutex>

namespace patois {
namespace {

using Text = llvm::StringRef;

struct Row {
  enum class Kind : uint8_t { Language, Stage, Feature, Counterpart, Union, Alias };

  Kind kind = Kind::Alias;
  Text name;
  Text definition;
  Stage stage = Stage::None;
  mutable std::once_flag evaluated;
  mutable CapabilitySet set;
};

struct Table {
  /// By `Capability`.
  std::deque<Row> rows{1};
  llvm::StringMap<Capability> byName;

  Table() {
    using enum Row::Kind;
    for (const Text name : languageNames)
      add(Language, "", name);
#define STAGE(which, name) add(Stage, "", name).stage = patois::Stage::which;
#define VERSIONS(base, names) addVersions(base, names);
#define FEATURES(base, names) add(Feature, base, names);
#define COUNTERPARTS(definition, names) add(Counterpart, definition, names);
#define UNIONS(names) add(Union, "", names);
#define ALIASES(definition, names) add(Alias, definition, names);
#include "analysis/language/capabilities.def"
  }

  /// Gives the last row.
  Row& add(Row::Kind kind, Text definition, Text names) {
    for (const Text name : llvm::split(names, ' ')) {
      byName[name] = static_cast<Capability>(rows.size());
      Row& row = rows.emplace_back();
      row.kind = kind;
      row.name = name;
      row.definition = definition;
    }
    return rows.back();
  }

  void addVersions(Text base, Text names) {
    for (const Text name : llvm::split(names, ' '))
      add(Row::Kind::Feature, std::exchange(base, name), name);
  }
};

const Table& table() {
  static const Table built;
  return built;
}

const Row& rowOf(Capability capability) { return table().rows[static_cast<size_t>(capability)]; }

/// Nowhere for an unknown name, which a test of the tables then finds.
CapabilitySet setNamed(Text name) {
  const std::optional<Capability> found = findCapability(name);
  return found ? setOf(*found) : CapabilitySet::nowhere();
}

CapabilitySet evaluate(Capability capability) {
  const Row& row = rowOf(capability);
  switch (row.kind) {
  case Row::Kind::Language: return CapabilitySet(*findLanguage(row.name));
  case Row::Kind::Stage: return CapabilitySet(row.stage);
  case Row::Kind::Counterpart: return setNamed(("_" + row.name).str()) | evaluateCapabilities(row.definition);
  case Row::Kind::Union: return evaluateCapabilities(llvm::join(llvm::to_vector(llvm::split(row.name, '_')), "|"));
  case Row::Kind::Alias: return row.name.empty() ? CapabilitySet() : evaluateCapabilities(row.definition);
  case Row::Kind::Feature: break;
  }

  std::vector<CapabilitySet::Case> cases = evaluateCapabilities(row.definition).cases();
  for (CapabilitySet::Case& each : cases)
    each.features.set(static_cast<size_t>(capability));
  return CapabilitySet(std::move(cases));
}

/// A profile is a prefix and a version, which with the family's own prefix is a capability.
struct ProfileFamily {
  llvm::StringLiteral prefix;
  llvm::StringLiteral capabilityPrefix;
  Stage stage;
  llvm::StringLiteral oldest;
  llvm::StringLiteral newest;
};

constexpr ProfileFamily families[] = {
    {"sm_", "sm_", Stage::None, "4_0", "6_10"},
    {"lib_", "sm_", Stage::None, "6_1", "6_10"},
    {"vs_", "sm_", Stage::Vertex, "4_0", "6_10"},
    {"hs_", "sm_", Stage::Hull, "5_0", "6_10"},
    {"ds_", "sm_", Stage::Domain, "5_0", "6_10"},
    {"gs_", "sm_", Stage::Geometry, "4_0", "6_10"},
    {"ps_", "sm_", Stage::Fragment, "4_0", "6_10"},
    {"cs_", "sm_", Stage::Compute, "4_0", "6_10"},
    {"as_", "sm_", Stage::Amplification, "6_5", "6_10"},
    {"ms_", "sm_", Stage::Mesh, "6_5", "6_10"},
    {"spirv_", "spirv_", Stage::None, "1_0", "1_6"},
    {"metallib_", "metallib_", Stage::None, "2_3", "2_4"},
    {"glsl_", "GLSL_", Stage::None, "150", "460"},
    {"glsl_vertex_", "GLSL_", Stage::Vertex, "150", "450"},
    {"glsl_tess_control_", "GLSL_", Stage::Hull, "400", "450"},
    {"glsl_tess_eval_", "GLSL_", Stage::Domain, "400", "450"},
    {"glsl_geometry_", "GLSL_", Stage::Geometry, "150", "450"},
    {"glsl_fragment_", "GLSL_", Stage::Fragment, "150", "450"},
    {"glsl_compute_", "GLSL_", Stage::Compute, "430", "450"},
    {"glsl_task_", "GLSL_", Stage::Amplification, "450", "450"},
    {"glsl_mesh_", "GLSL_", Stage::Mesh, "450", "450"},
};

} // namespace

std::optional<Capability> findCapability(Text name) {
  const auto found = table().byName.find(name);
  return found == table().byName.end() ? std::nullopt : std::optional(found->second);
}

Text nameOf(Capability capability) { return rowOf(capability).name; }

std::vector<Capability> allCapabilities() {
  std::vector<Capability> all;
  for (size_t index = 1; index < table().rows.size(); ++index)
    all.push_back(static_cast<Capability>(index));
  return all;
}

const CapabilitySet& setOf(Capability capability) {
  const Row& row = rowOf(capability);
  std::call_once(row.evaluated, [&] { row.set = evaluate(capability); });
  return row.set;
}

CapabilitySet evaluateCapabilities(Text definition) {
  std::optional<CapabilitySet> alternatives;
  for (const Text alternative : llvm::split(definition, '|')) {
    CapabilitySet together;
    for (const Text name : llvm::split(alternative, '+'))
      together = together & setNamed(name);
    alternatives = alternatives ? *alternatives | together : together;
  }
  return *alternatives;
}

std::vector<Text> namesOf(const Features& features) {
  const auto isListed = [&](Capability each) { return features[static_cast<size_t>(each)]; };
  const std::vector<Capability> all = allCapabilities();

  Features implied;
  for (const Capability each : llvm::make_filter_range(all, isListed))
    implied |= Features(setOf(each).cases().front().features).reset(static_cast<size_t>(each));

  std::vector<Text> names;
  for (const Capability each : llvm::make_filter_range(all, isListed))
    if (!implied[static_cast<size_t>(each)])
      names.push_back(nameOf(each).ltrim('_'));
  return names;
}

std::vector<Text> namesOf(StageBits stages) {
  std::vector<Text> names;
  for (unsigned index = 0; index < static_cast<unsigned>(Stage::Patch); ++index)
    if (const auto stage = static_cast<Stage>(index); (stages & bitOf(stage)) != 0)
      names.push_back(nameOf(stage));
  return names;
}

std::optional<Language> findLanguage(Text name) {
  const auto* found = llvm::find(languageNames, name);
  return found == std::end(languageNames) ? std::nullopt : std::optional(static_cast<Language>(found - languageNames));
}

Language languageOf(Target target) { return *findLanguage(infoOf(target).capabilities[0]); }

std::optional<unsigned> spirvVersionOf(Capability capability) {
  const auto first = static_cast<size_t>(*findCapability("_spirv_1_0"));
  const auto last = static_cast<size_t>(*findCapability("_spirv_1_6"));

  std::optional<unsigned> least;
  for (const CapabilitySet::Case& each : setOf(capability).cases()) {
    unsigned version = 0;
    while (first + version < last && each.features[first + version + 1])
      ++version;
    if (each.language == Language::Spirv)
      least = std::min(version, least.value_or(version));
  }
  return least;
}

std::optional<Profile> findProfile(Text name) {
  for (const ProfileFamily& family : families) {
    const bool isGlslStage = family.capabilityPrefix == "GLSL_" && family.stage != Stage::None;
    Text number = name;
    if (isGlslStage && name == family.prefix.drop_back())
      number = family.newest;
    else if (!number.consume_front(family.prefix) || !number.ltrim("0123456789_").empty())
      continue;

    const std::optional<Capability> version = findCapability((family.capabilityPrefix + number).str());
    if (version && number.compare_numeric(family.oldest) >= 0 && number.compare_numeric(family.newest) <= 0)
      return Profile{family.stage, *version};
  }
  return std::nullopt;
}

bool hasCapability(Target target, const LanguageOptions& options, Text name) {
  return llvm::is_contained(infoOf(target).capabilities, name) ||
         llvm::any_of(options.capabilities, [&](Capability given) { return nameOf(given) == name; });
}

} // namespace patois
