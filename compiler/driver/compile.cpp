#include "compiler/driver/compile.h"

#include "compiler/layout/reflection.h"

namespace patois::driver {
namespace {

specialize::Options optionsOf(const Request& request) {
  return {.target = request.format.target, .plan = request.plan};
}

llvm::Expected<Compiled> compileKernel(pipeline::Compilation& compilation, const Request& request) {
  if (request.reflects)
    return llvm::createStringError("-reflection-json is for the targets spirv, wgsl and hlsl");
  llvm::Expected<TermId> entry = compilation.findKernel();
  if (!entry)
    return entry.takeError();
  Compiled compiled;
  if (const ir::Module* module = compilation.compileKernel(*entry, optionsOf(request)))
    if (llvm::Error error = request.format.printKernel(compilation, *module).moveInto(compiled.code))
      return error;
  return compiled;
}

llvm::Expected<Compiled> compileShaders(pipeline::Compilation& compilation, const Request& request) {
  llvm::Expected<std::vector<pipeline::ShaderRequest>> shaders = compilation.findShaders();
  if (!shaders)
    return shaders.takeError();
  Compiled compiled;
  ir::Module* module = compilation.specializeShaders(*shaders, optionsOf(request));
  if (!module)
    return compiled;
  const layout::ProgramLayout parameters =
      layout::layOutParameters(*module, request.format.target, compilation.program.options());
  const shader::Shader legal =
      shader::legalize(*module, parameters, compilation.program.options().target, compilation.diagnostics);
  if (compilation.hasErrors())
    return compiled;
  if (request.reflects) {
    std::vector<std::set<const layout::Parameter*>> used(legal.used.size());
    for (size_t entry = 0; entry < used.size(); ++entry)
      for (const ir::GlobalId global : legal.used[entry])
        used[entry].insert(legal[global].parameter);
    compiled.reflection = layout::reflect(*module, parameters, used);
  }
  compiled.code = request.format.printShader(compilation, legal);
  return compiled;
}

} // namespace

llvm::Expected<Compiled> compile(pipeline::Compilation& compilation, const Request& request) {
  return request.format.printShader ? compileShaders(compilation, request) : compileKernel(compilation, request);
}

} // namespace patois::driver
