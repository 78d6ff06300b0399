// Finds a module's entry points and their stages.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/store/declare.h"

namespace patois::sema {

std::vector<EntryPoint> entryPointsOf(const Declarations& store, ModuleId module) {
  std::vector<EntryPoint> found;
  for (const DeclId decl : store.modules[module].declarations) {
    if (store[decl].kind != DeclKind::Function || !store[decl].has(Trait::Defined))
      continue;
    const auto request = llvm::find_if(store.options.entryPoints,
                                       [&](const EntryPointRequest& r) { return store[decl].name == r.name; });
    const bool isRequested = request != store.options.entryPoints.end();
    const Name stated = attributeWord(store, decl, Attr::Shader);
    Stage stage = findStage(stated.text()).value_or(Stage::None);
    if (!stated && isRequested)
      stage = request->stage;
    if (!stated && stage == Stage::None && attributeOf(store, decl, Attr::NumThreads))
      stage = attributeOf(store, decl, Attr::OutputTopology) ? Stage::Mesh : Stage::Compute;
    if (stage != Stage::None || isRequested)
      found.push_back({decl, stage});
  }
  return found;
}

} // namespace patois::sema
