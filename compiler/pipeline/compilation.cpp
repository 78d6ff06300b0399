#include "compiler/pipeline/compilation.h"

#include "analysis/audit/audit.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::pipeline {

llvm::Error Compilation::load(llvm::StringRef path, const std::function<bool()>& cancelled) {
  const llvm::ErrorOr<ModuleId> opened = program.open(path);
  if (!opened)
    return llvm::createStringError("cannot read '" + path + "': " + opened.getError().message());
  module = *opened;
  diagnostics = audit::checkModule(program, module, cancelled);
  return llvm::Error::success();
}

llvm::Expected<TermId> Compilation::findKernel(llvm::ArrayRef<std::string> arguments) {
  const std::vector<EntryPointRequest>& requested = program.options().entryPoints;
  if (requested.size() > 1)
    return llvm::createStringError("a kernel has one entry point: give -entry once");
  std::vector<std::string> compute;
  for (const sema::EntryPoint& entry : program.entryPointsOf(module)) {
    const std::string name = program[entry.function].name.str();
    if (entry.stage == Stage::None || entry.stage == Stage::Compute)
      compute.push_back(name);
    else if (!requested.empty() && requested[0].name == name)
      return llvm::createStringError("'" + name + "' is a " + nameOf(entry.stage) +
                                     " shader; only compute kernels can run");
  }

  std::string name = !requested.empty() ? requested[0].name : compute.size() == 1 ? compute[0] : "computeMain";
  const auto find = [&] {
    const auto found = program.resolveName(module, name);
    const bool isFunction =
        found.size() == 1 && program[found[0]].kind == TermKind::Named && program[program[found[0]].decl].isFunction();
    return isFunction ? found[0] : TermId();
  };
  TermId kernel = find();
  if (kernel && program[kernel].hasParameters && !arguments.empty()) {
    name += "<" + llvm::join(arguments.take_front(program[kernel].args.size()), ", ") + ">";
    kernel = find();
  }
  if (kernel && program[kernel].hasParameters)
    return llvm::createStringError("'" + name + "' is generic: name an instance, as in -entry '" + name + "<float>'");
  if (kernel)
    return kernel;
  if (requested.empty() && compute.size() > 1)
    return llvm::createStringError("the file has several kernels (" + llvm::join(compute, ", ") +
                                   "): choose one with -entry");
  if (requested.empty() && compute.empty())
    return llvm::createStringError(
        "the file has no kernel: mark a function [shader(\"compute\")], or name one with -entry");
  return llvm::createStringError("'" + name + "' does not name one function");
}

specialize::Specializer& Compilation::specialize(specialize::Options options,
                                                 llvm::function_ref<void(specialize::Specializer&)> request) {
  specialization = std::make_unique<specialize::Specialization>(program, module, std::move(options));
  specialize::Specializer& result = specialization->run(request);
  llvm::append_range(diagnostics, result.diagnostics);
  return result;
}

ir::Module* Compilation::compileKernel(TermId kernel, specialize::Options options) {
  options.isLaunched = true;
  if (options.isShader)
    return specializeShaders(ShaderRequest{kernel, Stage::Compute}, std::move(options));
  options.isForDevice = true;
  ir::Module& result =
      specialize(std::move(options), [&](specialize::Specializer& attempt) { attempt.addEntryPoint(kernel); }).module;
  if (result.entryPoints.empty())
    return nullptr;
  transforms::optimize(result);
  const size_t before = diagnostics.size();
  transforms::checkAssertions(result, transforms::Undecided::AreCheckedLater, diagnostics);
  return diagnostics.size() == before ? &result : nullptr;
}

} // namespace patois::pipeline
