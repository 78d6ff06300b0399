// `patois compile` for the targets that take shaders of any stage.
#include "compiler/layout/reflection.h"
#include "compiler/targets/hlsl/print.h"
#include "compiler/targets/spirv/print.h"
#include "compiler/targets/wgsl/print.h"
#include "server/worker/compile.h"

#include <llvm/Support/Endian.h>

namespace patois::worker {

namespace {

std::string bytesOf(llvm::ArrayRef<uint32_t> words) {
  std::string bytes(4 * words.size(), 0);
  for (size_t i = 0; i < words.size(); ++i)
    llvm::support::endian::write32le(&bytes[4 * i], words[i]);
  return bytes;
}

} // namespace

std::optional<Compiled> compileShaders(Job& job, pipeline::Compilation& compilation, layout::Target target) {
  const LanguageOptions& options = job.request.language;
  llvm::Expected<std::vector<pipeline::ShaderRequest>> shaders = compilation.findShaders();
  if (!shaders) {
    job.fail(2, shaders.takeError());
    return std::nullopt;
  }
  ir::Module* module =
      compilation.specializeShaders(*shaders, {.targets = shader::targetNames(target), .plan = job.plan(true)});
  if (!module)
    return std::nullopt;
  const layout::ProgramLayout parameters = layout::layOutParameters(*module, target, options);
  Compiled compiled;

  const shader::Shader legal = shader::legalize(*module, parameters, options.target, compilation.diagnostics);
  if (compilation.hasErrors())
    return std::nullopt;
  if (!job.request.reflectionFile.empty()) {
    std::vector<std::set<const layout::Parameter*>> used(legal.used.size());
    for (size_t entry = 0; entry < used.size(); ++entry)
      for (const ir::GlobalId global : legal.used[entry])
        used[entry].insert(legal[global].parameter);
    compiled.reflection = layout::reflect(*module, parameters, used);
  }
  if (target != layout::Target::Spirv) {
    compiled.code =
        target == layout::Target::Wgsl
            ? wgsl::print(legal, {}, compilation.diagnostics)
            : hlsl::print(legal, options.target.lineDirectives == "standard" ? &compilation.program : nullptr,
                          compilation.diagnostics);
    return compilation.hasErrors() ? std::nullopt : std::optional(compiled);
  }
  const std::vector<uint32_t> words = spirv::print(legal, options, compilation.program, compilation.diagnostics);
  if (compilation.hasErrors())
    return std::nullopt;
  const bool isBinary = job.request.format == "spirv" && !job.request.outputFile.empty();
  compiled.code = isBinary ? bytesOf(words) : spirv::disassemble(words);
  return compiled;
}

} // namespace patois::worker
