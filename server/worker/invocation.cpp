#include "server/worker/invocation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::worker {

namespace {

/// What a host would link in: a definition of each of those constants that is declared `extern` and has none yet.
std::string exportsFor(pipeline::Compilation& compilation, std::map<std::string, std::string> constants) {
  sema::Program& program = compilation.program;
  std::map<std::string, TermId> types;
  llvm::SetVector<ModuleId> modules;
  modules.insert(compilation.module);
  for (size_t i = 0; i < modules.size() && !constants.empty(); ++i) {
    const sema::Module module = program.module(modules[i]);
    modules.insert(module.imports.begin(), module.imports.end());
    for (const DeclId id : module.declarations)
      if (const Decl& decl = program[id]; decl.kind == DeclKind::Global && decl.has(Trait::Export))
        constants.erase(decl.name.str());
      else if (decl.kind == DeclKind::Global && decl.has(Trait::Extern) && constants.contains(decl.name.str()))
        types[decl.name.str()] = program.typeOf(program.selfTerm(id));
  }
  std::string text;
  for (const auto& [name, type] : types)
    if (constants.contains(name))
      text += llvm::formatv("\nexport static const {0} {1} = {2};", program.print(type), name, constants[name]);
  return text;
}

} // namespace

Invocation::Invocation(const Request& request, std::function<void(const Progress&)> progress)
    : request(request), progress(std::move(progress)) {
  for (const auto& [path, text] : request.unsaved)
    files.setBuffer(path, text);
}

pipeline::Compilation* Invocation::load(LanguageOptions options, llvm::StringRef path) {
  progress({"compiling"});
  path = path.empty() ? request.file : path;
  llvm::Error error = compilation.emplace(units, options).load(path);
  if (const std::string exports = error ? "" : exportsFor(*compilation, request.constants); !exports.empty()) {
    files.setBuffer(path, (*files.read(path))->text().str() + exports);
    error = compilation.emplace(units, std::move(options)).load(path);
  }
  if (error) {
    refuse(std::move(error));
    return nullptr;
  }
  return compilation->hasErrors() ? nullptr : &*compilation;
}

autodiff::PlanOptions Invocation::plan(bool isGpu) const {
  const std::string& name = request.checkpoints;
  if (name == "store" || name == "recompute")
    return {name == "store" ? autodiff::Policy::StoreEverything : autodiff::Policy::RecomputeEverything};
  return {.costs = name == "sparse" || (name.empty() && isGpu) ? autodiff::gpuCosts : autodiff::CostModel()};
}

void Invocation::end(int status, const llvm::Twine& failure) {
  reply.status = status;
  reply.failure = failure.str();
}

const Reply& Invocation::finish() {
  if (compilation)
    llvm::append_range(reply.diagnostics, compilation->program.finish(std::exchange(compilation->diagnostics, {})));
  if (reply.status == 0 && hasErrors(reply.diagnostics))
    reply.status = 1;
  return reply;
}

} // namespace patois::worker
