// `patois compile`: a target's code, and the files that go with it.
#include "compiler/targets/cpu/compile.h"

#include "analysis/ir/print.h"
#include "compiler/report/checkpoints.h"
#include "compiler/targets/cuda/print.h"
#include "compiler/targets/shader/shader.h"
#include "compiler/transforms/passes.h"
#include "runtime/devices/nvrtc.h"
#include "server/worker/compile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace patois::worker {

namespace {

std::optional<Compiled> compileKernel(Job& job, pipeline::Compilation& compilation) {
  const auto fail = [&](llvm::Error error) {
    job.fail(2, std::move(error));
    return std::nullopt;
  };
  const std::string& target = job.request.format;
  const bool isCuda = target == "cuda" || target == "ptx";
  if (!job.request.reflectionFile.empty())
    return fail(llvm::createStringError("-reflection-json is for the targets spirv, wgsl and hlsl"));
  llvm::Expected<TermId> entry = compilation.findKernel();
  if (!entry)
    return fail(entry.takeError());
  const ir::Module* module = compilation.compileKernel(
      *entry, {.targets = isCuda ? cuda::targetNames() : cpu::targetNames(), .plan = job.plan(isCuda)});
  if (!module)
    return std::nullopt;
  if (target == "ir") {
    Compiled compiled;
    for (const ir::FunctionId function : transforms::reachableFunctions(*module))
      compiled.code += ir::print(*module, module->functions[function]);
    return compiled;
  }

  layout::Layout layout(module->types, job.request.language.rowMajorMatrices);
  const flat::Kernel kernel = flat::flatten(*module, module->entryPoints[0], layout,
                                            isCuda ? cuda::flatOptions : cpu::flatOptions, compilation.diagnostics);
  if (compilation.hasErrors())
    return std::nullopt;
  llvm::Expected<std::string> text =
      target == "cuda" ? cuda::print(kernel)
      : isCuda         ? devices::compileCuda(cuda::print(kernel), std::nullopt)
               : cpu::compile(kernel, cpu::chooseLanes(kernel), cpu::Output::LlvmText, job.request.language.optimizes);
  if (!text)
    return fail(text.takeError());
  return Compiled{std::move(*text)};
}

/// In the syntax that Make and Ninja share.
std::string dependenciesOf(Job& job) {
  const auto escaped = [](llvm::StringRef path) {
    std::string text;
    for (const char letter : path)
      text.append(letter == '$' ? "$" : letter == ' ' || letter == '#' ? "\\" : "").push_back(letter);
    return text;
  };
  std::string rule = escaped(job.request.outputFile.empty() ? "-" : job.request.outputFile) + ":";
  for (const std::string& path : job.files.pathsRead())
    rule += " " + escaped(path);
  return rule + "\n";
}

/// Each file is replaced whole, and the code last, so that a build tool never takes a failure for a success.
void write(Job& job, const Compiled& compiled) {
  const Request& request = job.request;
  const std::string dependencies = request.dependencyFile.empty() ? "" : dependenciesOf(job);
  for (const auto& [path, text] : {std::pair(&request.reflectionFile, &compiled.reflection),
                                   {&request.dependencyFile, &dependencies},
                                   {&request.outputFile, &compiled.code}}) {
    if (path->empty())
      continue;
    llvm::Error error = llvm::writeToOutput(*path, [text = text](llvm::raw_ostream& out) {
      out << *text;
      return llvm::Error::success();
    });
    if (error)
      return job.fail(2, llvm::createStringError("cannot write " + llvm::toString(std::move(error))));
  }
  if (request.outputFile.empty())
    job.reply.output = compiled.code;
}

} // namespace

void compile(Job& job) {
  const std::string& format = job.request.format;
  std::optional<layout::Target> target;
  if (format == "spirv" || format == "spirv-asm")
    target = layout::Target::Spirv;
  else if (format == "wgsl" || format == "hlsl")
    target = format == "wgsl" ? layout::Target::Wgsl : layout::Target::Hlsl;
  else if (!llvm::is_contained({"cuda", "ptx", "llvm", "ir"}, format))
    return job.fail(
        2, llvm::createStringError("the target '" + format +
                                   "' is not supported: use spirv, spirv-asm, wgsl, hlsl, cuda, ptx, llvm or ir"));
  pipeline::Compilation* compilation =
      job.request.functions.empty() ? job.load(job.request.language) : loadWithDerivativeKernel(job);
  if (!compilation)
    return;
  const std::optional<Compiled> compiled =
      target ? compileShaders(job, *compilation, *target) : compileKernel(job, *compilation);
  if (!compiled)
    return;
  if (job.request.reportsCheckpoints) {
    const bool isGpu = format != "llvm" && format != "ir";
    llvm::Expected<report::CheckpointReport> found =
        report::reportCheckpoints(compilation->program, compilation->module, {}, job.request.instances,
                                  {.targets = target  ? shader::targetNames(*target)
                                              : isGpu ? cuda::targetNames()
                                                      : cpu::targetNames(),
                                   .plan = job.plan(isGpu)});
    if (!found)
      return job.fail(2, found.takeError());
    job.reply.log = report::toText(*found);
  }
  write(job, *compiled);
}

} // namespace patois::worker
