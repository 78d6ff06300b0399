#include "server/worker/functions.h"

#include "compiler/pipeline/functions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::worker {

llvm::SmallVector<TermId, 1> requestedFunctions(const Request& request, pipeline::Compilation& compilation,
                                                llvm::StringRef name) {
  if (request.overload == 0)
    return pipeline::functionsNamed(compilation, name);

  sema::Program& program = compilation.program;
  uint32_t count = 0;
  for (const DeclId decl : program.definitionsOf(compilation.module))
    if (const TermId function = program.selfTerm(decl);
        program[decl].kind == DeclKind::Function && program.print(function) == name && ++count == request.overload)
      return {function};
  return {};
}

llvm::Expected<std::vector<TermId>> differentiableFunctions(const Request& request,
                                                            pipeline::Compilation& compilation) {
  sema::Program& program = compilation.program;
  const auto isDifferentiable = [&](TermId term) {
    const DeclId decl = program[term].decl;
    return decl && program[decl].isFunction() && !program[decl].has(Trait::Synthesized) &&
           program.signatureOf(term).differentiability != Differentiability::None;
  };
  std::vector<TermId> functions;
  if (request.functions.empty())
    for (const DeclId decl : program.definitionsOf(compilation.module))
      if (isDifferentiable(program.selfTerm(decl)))
        functions.push_back(program.selfTerm(decl));
  for (const std::string& name : request.functions.empty() ? request.instances : request.functions) {
    const size_t before = functions.size();
    llvm::copy_if(requestedFunctions(request, compilation, name), std::back_inserter(functions), isDifferentiable);
    if (functions.size() == before)
      return llvm::createStringError("there is no differentiable function '" + name + "'");
  }
  return functions;
}

bool canBeNamed(sema::Program& program, TermId function) {
  const Decl& decl = program[program[function].decl];
  return decl.kind == DeclKind::Function &&
         (llvm::isAlpha(decl.name.text().front()) || decl.name.text().front() == '_');
}

calls::Setup setupFor(const Request& request, const std::string& function, bool isRequested) {
  calls::Setup setup;
  const auto apply = [&](const FunctionInputs& inputs) {
    llvm::append_range(setup.bindings, inputs.bindings);
    llvm::append_range(setup.pairs, inputs.pairs);
    setup.threads = inputs.threads == probe::Triple{} ? setup.threads : inputs.threads;
    setup.groupSize = inputs.groupSize == probe::Triple{} ? setup.groupSize : inputs.groupSize;
  };
  if (const auto kept = request.keptInputs.find(function); kept != request.keptInputs.end())
    apply(kept->second);
  if (isRequested) {
    apply({request.bindings, request.pairs, request.threads, request.groupSize});
    setup.arguments = request.arguments;
  }
  return setup;
}

} // namespace patois::worker
