// Finds a module's entry points and their stages.
#include "analysis/sema/checker.h"

#include <llvm/ADT/StringSwitch.h>

namespace patois::sema {
namespace {

Name stageNamed(StringRef text) {
  const std::string lower = text.lower();
  return Name(llvm::StringSwitch<StringRef>(lower)
                  .Case("pixel", "fragment")
                  .Case("raygen", "raygeneration")
                  .Case("task", "amplification")
                  .Default(lower));
}

} // namespace

std::vector<EntryPoint> Checker::entryPointsOf(ModuleId module) {
  std::vector<EntryPoint> found;
  for (const DeclId decl : modules[module].declarations) {
    if (at(decl).kind != DeclKind::Function || !at(decl).has(Trait::Defined))
      continue;
    const auto request =
        llvm::find_if(options.entryPoints, [&](const EntryPointRequest& r) { return at(decl).name == r.name; });
    const bool isRequested = request != options.entryPoints.end();
    Name stage = attributeWord(decl, attributeOf(decl, "Shader") ? "Shader" : "shader");
    if (!stage && isRequested)
      stage = Name(request->stage);
    if (!stage && (attributeOf(decl, "numthreads") || attributeOf(decl, "NumThreads")))
      stage = Name(attributeOf(decl, "outputtopology") ? "mesh" : "compute");
    if (stage || isRequested)
      found.push_back({decl, stageNamed(stage.text())});
  }
  return found;
}

} // namespace patois::sema
