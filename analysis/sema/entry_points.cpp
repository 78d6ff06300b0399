// Finds a module's entry points and their stages.
#include "analysis/sema/checker.h"

namespace patois::sema {

std::vector<EntryPoint> Checker::entryPointsOf(ModuleId module) {
  std::vector<EntryPoint> found;
  for (const DeclId decl : modules[module].declarations) {
    if (at(decl).kind != DeclKind::Function || !at(decl).has(Trait::Defined))
      continue;
    const auto request =
        llvm::find_if(options.entryPoints, [&](const EntryPointRequest& r) { return at(decl).name == r.name; });
    const bool isRequested = request != options.entryPoints.end();
    const Name stated = attributeWord(decl, Attr::Shader);
    Stage stage = findStage(stated.text()).value_or(Stage::None);
    if (!stated && isRequested)
      stage = request->stage;
    if (!stated && stage == Stage::None && attributeOf(decl, Attr::NumThreads))
      stage = attributeOf(decl, Attr::OutputTopology) ? Stage::Mesh : Stage::Compute;
    if (stage != Stage::None || isRequested)
      found.push_back({decl, stage});
  }
  return found;
}

} // namespace patois::sema
