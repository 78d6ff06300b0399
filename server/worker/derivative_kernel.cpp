#include "server/worker/derivative_kernel.h"

#include "server/worker/functions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::worker {
namespace {

/// What has a derivative comes from a buffer, an element for each thread, and the rest from uniforms.
std::string kernelSource(sema::Program& program, TermId function, const std::string& kernel) {
  const Signature signature = program.signatureOf(function);
  std::string callee = program.print(function);
  std::vector<std::string> parameters{"uint3 threadId : SV_DispatchThreadID"};
  std::vector<std::string> arguments;
  const auto addBuffer = [&](const char* form, TermId type, const std::string& name) {
    parameters.push_back("uniform " + llvm::formatv(form, program.print(type)).str() + " " + name);
    arguments.push_back(name + "[threadId.x]");
  };
  constexpr const char* seeds = "StructuredBuffer<DifferentialPair<{0}>.DifferentialElementType>";
  for (const auto [index, parameter] : llvm::enumerate(signature.parameters)) {
    const bool isThis = signature.hasThis && index == 0;
    const std::string name = (isThis ? "self" : parameter.name.str()) + "_";
    if (parameter.differentiable) {
      addBuffer(parameter.passing == Passing::Out ? seeds : "RWStructuredBuffer<DifferentialPair<{0}>>", parameter.type,
                name);
    } else if (parameter.passing != Passing::Out) {
      parameters.push_back("uniform " + program.print(parameter.type) + " " + name);
      (isThis ? callee : arguments.emplace_back()) =
          isThis ? name + callee.substr(program.print(parameter.type).size()) : name;
    }
  }
  if (signature.resultDifferentiable)
    addBuffer(seeds, signature.result, "resultGradient");
  return llvm::formatv(
      "\n[shader(\"compute\")] [numthreads(64, 1, 1)]\nvoid {0}({1})\n{{\n    bwd_diff({2})({3});\n}\n", kernel,
      llvm::join(parameters, ", "), callee, llvm::join(arguments, ", "));
}

} // namespace

pipeline::Compilation* loadWithDerivativeKernel(Invocation& invocation) {
  LanguageOptions language = invocation.request.language;
  language.entryPoints.clear();
  pipeline::Compilation* compilation = invocation.load(language);
  if (!compilation)
    return nullptr;
  sema::Program& program = compilation->program;
  const std::string& name = invocation.request.functions.front();
  auto found = requestedFunctions(invocation.request, *compilation, name);
  llvm::erase_if(found, [&](TermId term) {
    return program[term].hasParameters || program.signatureOf(term).differentiability != Differentiability::Backward;
  });
  if (found.size() != 1 || invocation.request.functions.size() != 1) {
    invocation.refuse("'" + name + "' does not name one [Differentiable] function or generic instance");
    return nullptr;
  }
  const std::string kernel = program[program[found[0]].decl].name.str() + "_backward";
  const std::string text =
      (*invocation.files.read(invocation.request.file))->text().str() + kernelSource(program, found[0], kernel);
  invocation.files.setBuffer(invocation.request.file, text);
  language.entryPoints = {{kernel, Stage::Compute}};
  return invocation.load(language);
}

} // namespace patois::worker
