#include "analysis/language/stages.h"

#include "analysis/language/capabilities.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois {
namespace {

/// A stage's first row has its own name.
constexpr std::pair<llvm::StringLiteral, Stage> names[] = {
    {"vertex", Stage::Vertex},
    {"hull", Stage::Hull},
    {"tesscontrol", Stage::Hull},
    {"domain", Stage::Domain},
    {"tesseval", Stage::Domain},
    {"geometry", Stage::Geometry},
    {"fragment", Stage::Fragment},
    {"pixel", Stage::Fragment},
    {"compute", Stage::Compute},
    {"amplification", Stage::Amplification},
    {"task", Stage::Amplification},
    {"mesh", Stage::Mesh},
    {"raygeneration", Stage::RayGeneration},
    {"raygen", Stage::RayGeneration},
    {"intersection", Stage::Intersection},
    {"anyhit", Stage::AnyHit},
    {"closesthit", Stage::ClosestHit},
    {"miss", Stage::Miss},
    {"callable", Stage::Callable},
    {"dispatch", Stage::Dispatch},
    {"node", Stage::Node},
};

} // namespace

llvm::StringRef nameOf(Stage stage) {
  const Stage named = stage == Stage::Patch ? Stage::Hull : stage;
  const auto* found = llvm::find_if(names, [&](const auto& row) { return row.second == named; });
  return found == std::end(names) ? "" : found->first;
}

std::optional<Stage> findStage(llvm::StringRef name) {
  // A capability of one stage ends in its name: `ser_motion_raygen`.
  const auto isStage = [](llvm::StringRef word) { return findStage(word).has_value(); };
  if (name.contains('_') && findCapability(name) && llvm::count_if(llvm::split(name, '_'), isStage) == 1)
    name = name.rsplit('_').second;
  const auto* found = llvm::find_if(names, [&](const auto& row) { return row.first.equals_insensitive(name); });
  return found == std::end(names) ? std::nullopt : std::optional(found->second);
}

} // namespace patois
