// Finds and specialises the entry points of any stage.
#include "compiler/pipeline/compilation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace patois::pipeline {

namespace {

Name stageNamed(llvm::StringRef name) {
  return Name(llvm::StringSwitch<llvm::StringRef>(name)
                  .Cases("pixel", "ps", "fragment")
                  .Cases("task", "as", "amplification")
                  .Cases("tesscontrol", "hs", "hull")
                  .Cases("tesseval", "ds", "domain")
                  .Case("vs", "vertex")
                  .Case("gs", "geometry")
                  .Case("cs", "compute")
                  .Case("ms", "mesh")
                  .Default(name));
}

} // namespace

llvm::Expected<std::vector<ShaderRequest>> Compilation::findShaders() {
  const LanguageOptions& options = program.options();
  const std::vector<sema::EntryPoint> declared = program.entryPointsOf(module);
  const llvm::StringRef profile = llvm::StringRef(options.profile).split('_').first;
  const Name profileStage = profile.size() == 2 && profile != "sm" ? stageNamed(profile) : Name();
  std::vector<EntryPointRequest> requests = options.entryPoints;
  std::vector<ShaderRequest> shaders;
  if (llvm::all_of(requests, [](const EntryPointRequest& request) { return request.name.empty(); })) {
    for (const sema::EntryPoint& entry : declared)
      if (const TermId function = program.selfTerm(entry.function); entry.stage && !program[function].hasParameters)
        shaders.push_back({function, stageNamed(entry.stage.text())});
    if (!shaders.empty())
      return shaders;
    if (requests.empty() && !profileStage)
      return llvm::createStringError(
          "the file has no entry point: mark a function [shader(\"STAGE\")], or name one with -entry");
    requests.resize(1);
    requests[0].name = "main";
  }

  for (const EntryPointRequest& request : requests) {
    auto found = program.resolveName(module, request.name);
    llvm::erase_if(found, [&](TermId term) {
      return program[term].kind != TermKind::Named || !program[program[term].decl].isFunction() ||
             (found.size() > 1 && !program[program[term].decl].has(Trait::Defined));
    });
    if (found.size() != 1)
      return llvm::createStringError("'" + request.name + "' does not name one function");
    if (program[found[0]].hasParameters)
      return llvm::createStringError("'" + request.name + "' is generic: name an instance, as in -entry '" +
                                     request.name + "<float>'");
    const auto entry =
        llvm::find_if(declared, [&](const sema::EntryPoint& e) { return e.function == program[found[0]].decl; });
    const Name stage = !request.stage.empty()                    ? Name(request.stage)
                       : entry != declared.end() && entry->stage ? entry->stage
                                                                 : profileStage;
    if (!stage)
      return llvm::createStringError("nothing gives the stage of '" + request.name +
                                     "': add [shader(\"STAGE\")] or -stage");
    shaders.push_back({found[0], stageNamed(stage.text())});
  }
  return shaders;
}

ir::Module* Compilation::specializeShaders(llvm::ArrayRef<ShaderRequest> shaders, specialize::Options options) {
  options.isShader = true;
  llvm::append_range(options.targets, program.options().capabilities);
  bool succeeded = false;
  ir::Module& result = specialize(std::move(options), [&](specialize::Specializer& attempt) {
                         succeeded = llvm::all_of(shaders, [&](const ShaderRequest& shader) {
                           return attempt.addShader(shader.function, shader.stage);
                         });
                       }).module;
  return succeeded && !hasErrors() ? &result : nullptr;
}

} // namespace patois::pipeline
