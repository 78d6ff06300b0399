// Finds and specialises the entry points of any stage.
#include "analysis/audit/audit.h"
#include "analysis/flow/report.h"
#include "analysis/language/capabilities.h"
#include "compiler/pipeline/compilation.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::pipeline {

llvm::Expected<std::vector<ShaderRequest>> Compilation::findShaders() {
  const LanguageOptions& options = program.options();
  const std::vector<sema::EntryPoint> declared = program.entryPointsOf(module);
  std::vector<EntryPointRequest> requests = options.entryPoints;
  std::vector<ShaderRequest> shaders;
  if (llvm::all_of(requests, [](const EntryPointRequest& request) { return request.name.empty(); })) {
    for (const sema::EntryPoint& entry : declared)
      if (const TermId function = program.selfTerm(entry.function);
          entry.stage != Stage::None && !program[function].hasParameters)
        shaders.push_back({function, entry.stage});
    if (!shaders.empty())
      return shaders;
    if (requests.empty() && options.profile.stage == Stage::None)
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
    if (program[found[0]].hasParameters) {
      constexpr Message<std::string> isGeneric{38014, "'{0}' is generic: name an instance, as in -entry '{0}<float>'"};
      flow::report(diagnostics, program[program[found[0]].decl].place, isGeneric, request.name);
      continue;
    }

    const auto entry =
        llvm::find_if(declared, [&](const sema::EntryPoint& e) { return e.function == program[found[0]].decl; });
    Stage stage = request.stage;
    if (stage == Stage::None && entry != declared.end())
      stage = entry->stage;
    if (stage == Stage::None)
      stage = options.profile.stage;
    if (stage == Stage::None)
      return llvm::createStringError("nothing gives the stage of '" + request.name +
                                     "': add [shader(\"STAGE\")] or -stage");
    shaders.push_back({found[0], stage});
  }
  return shaders;
}

ir::Module* Compilation::specializeShaders(llvm::ArrayRef<ShaderRequest> shaders, specialize::Options options) {
  // A launch binds parameters by name, and its device may do more than the language promises.
  if (!options.isLaunched) {
    std::vector<sema::EntryPoint> entries;
    for (const ShaderRequest& shader : shaders)
      entries.push_back({program[shader.function].decl, shader.stage});
    llvm::append_range(diagnostics, audit::checkForTarget(program, module, entries, languageOf(options.target),
                                                          audit::Compiler::Patois));
  }

  options.isShader = options.isForDevice = true;
  bool succeeded = false;
  ir::Module& result = specialize(std::move(options), [&](specialize::Specializer& attempt) {
                         succeeded = llvm::all_of(shaders, [&](const ShaderRequest& shader) {
                           return attempt.addShader(shader.function, shader.stage);
                         });
                       }).module;
  return succeeded && !hasErrors() ? &result : nullptr;
}

} // namespace patois::pipeline
