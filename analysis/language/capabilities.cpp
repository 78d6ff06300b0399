#include "analysis/language/capabilities.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois {
namespace {

using namespace languages;

constexpr CapabilityInfo capabilities[] = {
    {""},
#define CAPABILITY(name, ...) {#name, __VA_ARGS__},
#include "analysis/language/capabilities.def"
#undef CAPABILITY
};

/// A profile is a prefix and a version, which with the family's own prefix is a capability.
struct ProfileFamily {
  llvm::StringLiteral prefix;
  llvm::StringLiteral capabilityPrefix;
  Stage stage;
  Capability oldest;
  Capability newest;
};

using C = Capability;
constexpr ProfileFamily families[] = {
    {"sm_", "sm_", Stage::None, C::sm_4_0, C::sm_6_10},
    {"lib_", "sm_", Stage::None, C::sm_6_1, C::sm_6_10},
    {"vs_", "sm_", Stage::Vertex, C::sm_4_0, C::sm_6_10},
    {"hs_", "sm_", Stage::Hull, C::sm_5_0, C::sm_6_10},
    {"ds_", "sm_", Stage::Domain, C::sm_5_0, C::sm_6_10},
    {"gs_", "sm_", Stage::Geometry, C::sm_4_0, C::sm_6_10},
    {"ps_", "sm_", Stage::Fragment, C::sm_4_0, C::sm_6_10},
    {"cs_", "sm_", Stage::Compute, C::sm_4_0, C::sm_6_10},
    {"as_", "sm_", Stage::Amplification, C::sm_6_5, C::sm_6_10},
    {"ms_", "sm_", Stage::Mesh, C::sm_6_5, C::sm_6_10},
    {"spirv_", "spirv_", Stage::None, C::spirv_1_0, C::spirv_1_6},
    {"metallib_", "metallib_", Stage::None, C::metallib_2_3, C::metallib_2_4},
    {"glsl_", "GLSL_", Stage::None, C::GLSL_150, C::GLSL_460},
    {"glsl_vertex_", "GLSL_", Stage::Vertex, C::GLSL_150, C::GLSL_450},
    {"glsl_tess_control_", "GLSL_", Stage::Hull, C::GLSL_400, C::GLSL_450},
    {"glsl_tess_eval_", "GLSL_", Stage::Domain, C::GLSL_400, C::GLSL_450},
    {"glsl_geometry_", "GLSL_", Stage::Geometry, C::GLSL_150, C::GLSL_450},
    {"glsl_fragment_", "GLSL_", Stage::Fragment, C::GLSL_150, C::GLSL_450},
    {"glsl_compute_", "GLSL_", Stage::Compute, C::GLSL_430, C::GLSL_450},
    {"glsl_task_", "GLSL_", Stage::Amplification, C::GLSL_450, C::GLSL_450},
    {"glsl_mesh_", "GLSL_", Stage::Mesh, C::GLSL_450, C::GLSL_450},
};

} // namespace

const CapabilityInfo& infoOf(Capability capability) { return capabilities[static_cast<size_t>(capability)]; }

std::optional<Capability> findCapability(llvm::StringRef name) {
  const auto* found = llvm::find_if(capabilities, [&](const CapabilityInfo& row) { return row.name == name; });
  if (name.empty() || found == std::end(capabilities))
    return std::nullopt;
  return static_cast<Capability>(found - capabilities);
}

std::optional<Profile> findProfile(llvm::StringRef name) {
  for (const ProfileFamily& family : families) {
    const bool isGlslStage = family.capabilityPrefix == "GLSL_" && family.stage != Stage::None;
    if (isGlslStage && name == family.prefix.drop_back())
      return Profile{family.stage, family.newest};

    llvm::StringRef number = name;
    if (!number.consume_front(family.prefix) || !number.ltrim("0123456789_").empty())
      continue;
    const std::optional<Capability> version = findCapability((family.capabilityPrefix + number).str());
    if (version && *version >= family.oldest && *version <= family.newest)
      return Profile{family.stage, *version};
  }
  return std::nullopt;
}

bool hasCapability(Target target, const LanguageOptions& options, llvm::StringRef name) {
  return llvm::is_contained(infoOf(target).capabilities, name) ||
         llvm::any_of(options.capabilities, [&](Capability given) { return infoOf(given).name == name; });
}

} // namespace patois
