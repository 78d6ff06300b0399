#include "compiler/driver/formats.h"

#include "analysis/ir/print.h"
#include "compiler/targets/cpu/compile.h"
#include "compiler/targets/cuda/print.h"
#include "compiler/targets/hlsl/print.h"
#include "compiler/targets/spirv/print.h"
#include "compiler/targets/wgsl/print.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>

namespace patois::driver {
namespace {

using pipeline::Compilation;
using Text = llvm::Expected<std::string>;

std::string printSpirvText(Compilation& compilation, const shader::Shader& shader) {
  const std::vector<uint32_t> words =
      spirv::print(shader, compilation.program.options(), compilation.program, compilation.diagnostics);
  return compilation.hasErrors() ? "" : spirv::disassemble(words);
}

template <bool NamesValues>
std::string printSpirv(Compilation& compilation, const shader::Shader& shader) {
  const std::vector<uint32_t> words =
      spirv::print(shader, compilation.program.options(), compilation.program, compilation.diagnostics, NamesValues);
  std::string bytes(4 * words.size(), 0);
  for (size_t i = 0; i < words.size(); ++i)
    llvm::support::endian::write32le(&bytes[4 * i], words[i]);
  return bytes;
}

std::string printWgsl(Compilation& compilation, const shader::Shader& shader) {
  return wgsl::print(shader, {}, compilation.diagnostics);
}

std::string printHlsl(Compilation& compilation, const shader::Shader& shader) {
  return hlsl::print(shader, compilation.program.options().target, compilation.program, compilation.diagnostics);
}

Text printFlat(Compilation& compilation, const ir::Module& module, const flat::Options& options,
               llvm::function_ref<Text(const flat::Kernel&)> print) {
  const LanguageOptions& language = compilation.program.options();
  flat::Layouts layouts(module.types, language);
  const flat::Kernel kernel = flat::flatten(module, layouts, options, language.target, compilation.diagnostics);
  if (compilation.hasErrors())
    return "";
  return print(kernel);
}

Text printCuda(Compilation& compilation, const ir::Module& module) {
  return printFlat(compilation, module, cuda::flatOptions,
                   [](const flat::Kernel& kernel) { return cuda::print(kernel); });
}

Text printLlvm(Compilation& compilation, const ir::Module& module) {
  return printFlat(compilation, module, cpu::flatOptions, [&](const flat::Kernel& kernel) {
    return cpu::compile(kernel, cpu::chooseLanes(kernel), cpu::Output::LlvmText,
                        compilation.program.options().optimizes);
  });
}

Text printIr(Compilation&, const ir::Module& module) {
  std::string text;
  for (const ir::FunctionId function : transforms::reachableFunctions(module))
    text += ir::print(module, module.functions[function]);
  return text;
}

std::vector<Format> allFormats() {
  return {
      {.names = {"spirv", "spv"}, .target = Target::Spirv, .printShader = printSpirv<false>, .asText = "spirv-asm"},
      {.names = {"spirv-asm", "spirv-assembly", "spv-asm"}, .target = Target::Spirv, .printShader = printSpirvText},
      {.names = {"wgsl"}, .target = Target::Wgsl, .printShader = printWgsl},
      {.names = {"hlsl"}, .target = Target::Hlsl, .printShader = printHlsl},
      {.names = {"dxil"}, .target = Target::Hlsl, .printShader = printHlsl, .needsDxc = true},
      {.names = {"glsl"}, .printShader = printSpirv<true>, .dialect = cross::Dialect::Glsl},
      {.names = {"opengl"}, .printShader = printSpirv<true>, .dialect = cross::Dialect::OpenGl},
      {.names = {"glsl-es", "essl"}, .printShader = printSpirv<true>, .dialect = cross::Dialect::GlslEs},
      {.names = {"metal", "msl"}, .printShader = printSpirv<true>, .dialect = cross::Dialect::Metal},
      {.names = {"cuda", "cu"}, .target = Target::Cuda, .printKernel = printCuda},
      {.names = {"ptx"}, .target = Target::Cuda, .printKernel = printCuda, .needsNvrtc = true},
      {.names = {"llvm"}, .target = Target::Cpu, .printKernel = printLlvm},
      {.names = {"ir"}, .target = Target::Cpu, .printKernel = printIr},
  };
}

} // namespace

llvm::Expected<Format> findFormat(llvm::StringRef name) {
  const std::vector<Format> formats = allFormats();
  std::string known;
  for (const Format& format : formats) {
    if (llvm::is_contained(format.names, name))
      return format;
    known += (known.empty() ? "" : &format == &formats.back() ? " or " : ", ") + format.names.front().str();
  }
  return llvm::createStringError("the target '" + name + "' is not supported: use " + known);
}

autodiff::PlanOptions planFor(Target target) {
  return {.costs = target == Target::Cpu ? autodiff::CostModel() : autodiff::gpuCosts,
          .outrun = autodiff::Outrun::Replay};
}

} // namespace patois::driver
