// `patois compile`: a target's code, and the files that go with it.
#include "analysis/base/replace_file.h"
#include "compiler/layout/reflection.h"
#include "compiler/report/checkpoints.h"
#include "server/worker/commands.h"
#include "server/worker/derivative_kernel.h"
#include "server/worker/targets.h"

namespace patois::worker {
namespace {

struct Compiled {
  std::string code;
  std::string reflection;
};

// Both give an error for a request that cannot be served. Errors in the code are the compilation's diagnostics.

llvm::Expected<Compiled> compileKernel(const Request& request, pipeline::Compilation& compilation, const Format& format,
                                       const specialize::Options& options) {
  if (!request.reflectionFile.empty())
    return llvm::createStringError("-reflection-json is for the targets spirv, wgsl and hlsl");
  llvm::Expected<TermId> entry = compilation.findKernel();
  if (!entry)
    return entry.takeError();
  Compiled compiled;
  if (const ir::Module* module = compilation.compileKernel(*entry, options))
    if (llvm::Error error = format.printKernel(request, compilation, *module).moveInto(compiled.code))
      return error;
  return compiled;
}

llvm::Expected<Compiled> compileShaders(const Request& request, pipeline::Compilation& compilation,
                                        const Format& format, const specialize::Options& options) {
  llvm::Expected<std::vector<pipeline::ShaderRequest>> shaders = compilation.findShaders();
  if (!shaders)
    return shaders.takeError();
  Compiled compiled;
  ir::Module* module = compilation.specializeShaders(*shaders, options);
  if (!module)
    return compiled;
  const layout::ProgramLayout parameters = layout::layOutParameters(*module, format.target, request.language);
  const shader::Shader legal = shader::legalize(*module, parameters, request.language.target, compilation.diagnostics);
  if (compilation.hasErrors())
    return compiled;
  if (!request.reflectionFile.empty()) {
    std::vector<std::set<const layout::Parameter*>> used(legal.used.size());
    for (size_t entry = 0; entry < used.size(); ++entry)
      for (const ir::GlobalId global : legal.used[entry])
        used[entry].insert(legal[global].parameter);
    compiled.reflection = layout::reflect(*module, parameters, used);
  }
  compiled.code = format.printShader(request, compilation, legal);
  return compiled;
}

/// In the syntax that Make and Ninja share.
std::string dependenciesOf(Invocation& invocation) {
  const auto escaped = [](llvm::StringRef path) {
    std::string text;
    for (const char letter : path)
      text.append(letter == '$' ? "$" : letter == ' ' || letter == '#' ? "\\" : "").push_back(letter);
    return text;
  };
  std::string rule = escaped(invocation.request.outputFile.empty() ? "-" : invocation.request.outputFile) + ":";
  for (const std::string& path : invocation.files.pathsRead())
    rule += " " + escaped(path);
  return rule + "\n";
}

/// Each file is replaced whole, and the code last, so that a build tool never takes a failure for a success.
void write(Invocation& invocation, const Compiled& compiled) {
  const Request& request = invocation.request;
  const std::string dependencies = request.dependencyFile.empty() ? "" : dependenciesOf(invocation);
  for (const auto& [path, text] : {std::pair(&request.reflectionFile, &compiled.reflection),
                                   {&request.dependencyFile, &dependencies},
                                   {&request.outputFile, &compiled.code}})
    if (llvm::Error error = path->empty() ? llvm::Error::success() : replaceFile(*path, *text))
      return invocation.refuse(std::move(error));
  if (request.outputFile.empty())
    invocation.reply.output = compiled.code;
}

} // namespace

void compile(Invocation& invocation) {
  const Request& request = invocation.request;
  llvm::Expected<Format> format = findFormat(request.format);
  if (!format)
    return invocation.refuse(format.takeError());
  pipeline::Compilation* compilation =
      request.functions.empty() ? invocation.load(request.language) : loadWithDerivativeKernel(invocation);
  if (!compilation)
    return;
  const specialize::Options options{.target = format->target, .plan = invocation.plan(format->target != Target::Cpu)};
  llvm::Expected<Compiled> compiled = format->printShader ? compileShaders(request, *compilation, *format, options)
                                                          : compileKernel(request, *compilation, *format, options);
  if (!compiled)
    return invocation.refuse(compiled.takeError());
  if (compilation->hasErrors())
    return;
  if (request.reportsCheckpoints) {
    llvm::Expected<report::CheckpointReport> found =
        report::reportCheckpoints(compilation->program, compilation->module, {}, request.instances, options);
    if (!found)
      return invocation.refuse(found.takeError());
    invocation.reply.log = report::toText(*found);
  }
  write(invocation, *compiled);
}

} // namespace patois::worker
