#include "runtime/calls/subject.h"

#include "analysis/ir/walk.h"
#include "compiler/probe/describe.h"
#include "compiler/probe/probe.h"
#include "compiler/probe/watch.h"
#include "compiler/transforms/passes.h"
#include "runtime/calls/tensors.h"
#include "runtime/data/arrays.h"
#include "runtime/interpreter/sanitizer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace patois::calls {

using probe::Action;

namespace {

constexpr uint64_t mostThreadsInGroup = 1024;
constexpr uint64_t mostThreads = 1 << 12;

uint64_t productOf(const probe::Triple& sizes) { return data::productOf({sizes[0], sizes[1], sizes[2]}); }

llvm::Error firstError(llvm::ArrayRef<Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics)
    if (diagnostic.severity == Severity::Error)
      return llvm::createStringError(diagnostic.message);
  return llvm::Error::success();
}

void findRules(specialize::Specializer& specializer, ir::FunctionId id, llvm::DenseSet<ir::FunctionId>& seen,
               std::vector<TermId>& rules) {
  const ir::Function& function = specializer.module.functions[id];
  if (!seen.insert(id).second || !function.body)
    return;
  ir::forEachInst(function, function.body, [&](ir::InstId each) {
    if (const ir::Inst& inst = function.insts[each]; inst.op == ir::Op::Call && !(inst.flags & ir::NoDiff))
      findRules(specializer, inst.callee, seen, rules);
  });
  if (specializer.customForward(id) || specializer.customBackward(id))
    rules.push_back(specializer.termOf(id));
}

/// Each thread is a wave of its own.
std::unique_ptr<devices::Device> deviceFor(const Recipe& recipe, const Setup& setup) {
  std::optional<devices::InterpreterOptions> options = recipe.interpreter;
  if (recipe.purpose == Recipe::CheckingAsShipped && productOf(setup.threads) > 1)
    options = {.checks = {codeOf(interpreter::Check::Race)}};
  if (!options)
    return devices::openCpu(1);

  options->lanes = 1;
  return devices::openInterpreter(*options);
}

/// A parameter whose type is an interface is given a type that conforms.
specialize::Options optionsFor(sema::Program& program, const Recipe& recipe, const devices::Device& device) {
  specialize::Options options{.target = device.target(), .plan = recipe.plan, .marks = device.marks()};
  for (const SignatureParameter& parameter : program.signatureOf(recipe.function).parameters) {
    const DeclId decl = program[parameter.type].decl;
    options.areInterfacesOpen |= decl && program[decl].kind == DeclKind::Interface;
    if (const auto tensor = tensorForInterface(program.print(parameter.type)))
      options.suppliedTypes.push_back(*tensor);
  }
  return options;
}

} // namespace

llvm::Expected<probe::Triple> groupSizeOf(const Setup& setup) {
  const uint64_t threads = productOf(setup.threads);
  if (threads == 0 || threads > mostThreads)
    return llvm::createStringError("a call takes from 1 to " + llvm::Twine(mostThreads) + " threads");
  if (setup.groupSize == probe::Triple{})
    return threads <= mostThreadsInGroup ? setup.threads : probe::Triple{1, 1, 1};
  for (const auto [count, size] : llvm::zip(setup.threads, setup.groupSize))
    if (size == 0 || count % size != 0 || productOf(setup.groupSize) > mostThreadsInGroup)
      return llvm::createStringError("the threads must fill whole groups, of at most " +
                                     llvm::Twine(mostThreadsInGroup));
  return setup.groupSize;
}

llvm::Expected<Subject> Subject::compile(pipeline::Compilation& compilation, const Recipe& recipe, const Setup& setup) {
  llvm::Expected<probe::Triple> groupSize = groupSizeOf(setup);
  if (!groupSize)
    return groupSize.takeError();
  std::vector<Action> emitted = recipe.actions;
  llvm::erase_if(emitted, [&](Action action) { return recipe.omitsDerivatives && action >= Action::Forward; });
  const std::vector<std::string> boundNames(llvm::make_first_range(setup.bindings).begin(),
                                            llvm::make_first_range(setup.bindings).end());

  Subject subject;
  std::unique_ptr<devices::Device> device = deviceFor(recipe, setup);
  subject.specialization = std::make_unique<specialize::Specialization>(
      compilation.program, compilation.module, optionsFor(compilation.program, recipe, *device));
  std::string problem;
  ir::GlobalId threadIndex;
  specialize::Specializer& specializer = subject.specialization->run([&](specialize::Specializer& attempt) {
    const ir::FunctionId id = attempt.functionFor(recipe.function);
    if (!probe::defineForActions(attempt, id, recipe.actions))
      return;
    if (problem = llvm::toString(probe::describe(attempt, id, boundNames).moveInto(subject.shape)); !problem.empty())
      return;
    subject.shape.threads = setup.threads;
    subject.shape.groupSize = *groupSize;
    const auto isShared = [&](uint32_t index) {
      return attempt.module.globals[ir::GlobalId(index)].kind != ir::GlobalKind::Parameter;
    };
    subject.shape.runsBeforeBackward =
        attempt.customBackward(id) && llvm::any_of(llvm::seq(attempt.module.globals.size()), isShared);
    threadIndex = probe::addProbe(attempt, id, subject.shape, emitted);
  });
  if (llvm::Error error = firstError(specializer.diagnostics))
    return error;
  ir::Module& module = specializer.module;
  if (module.entryPoints.empty())
    return llvm::createStringError(problem);

  llvm::DenseSet<ir::FunctionId> seen;
  findRules(specializer, specializer.functionFor(recipe.function), seen, subject.rules);
  if (recipe.onlyDescribes)
    return subject;

  std::optional<probe::Watcher> watcher;
  if (recipe.purpose == Recipe::Comparing)
    watcher.emplace(specializer, specializer.functionFor(recipe.function), emitted);
  transforms::optimize(module);
  probe::Instruments instruments;
  if (watcher)
    instruments.sites = watcher->finish(subject.shape, threadIndex);
  subject.narrowest = probe::narrowestReal(module);
  const bool isWide = watcher && probe::widenReals(module);

  Diagnostics diagnostics;
  LanguageOptions options = compilation.program.options();
  // A check runs its kernel for less long than it takes to optimise.
  options.optimizes &= recipe.purpose == Recipe::Calling;
  llvm::Expected<const data::Kernel*> kernel = device->load(module, options, diagnostics);
  if (!kernel)
    return kernel.takeError();
  if (llvm::Error error = firstError(diagnostics))
    return error;
  subject.callable = std::make_unique<Callable>(std::move(device), **kernel,
                                                isWide ? Scalar::Double : subject.narrowest, std::move(instruments));
  return subject;
}

} // namespace patois::calls
