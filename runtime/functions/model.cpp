#include "runtime/functions/model.h"

#include "analysis/base/deep_thread.h"
#include "analysis/lint/lint.h"
#include "compiler/driver/messages.h"
#include "compiler/pipeline/functions.h"
#include "runtime/data/reports.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>

namespace patois::functions {
namespace {

/// All that tells the variants of one function apart.
llvm::SmallString<64> keyOf(const mapping::Mapping& mapping, devices::Groups groupSize) {
  llvm::SmallString<64> key(llvm::StringRef(reinterpret_cast<const char*>(groupSize.data()), sizeof groupSize));
  key.push_back(static_cast<char>(mapping.mode ? 1 + static_cast<int>(*mapping.mode) : 0));
  key.push_back(static_cast<char>(mapping.rank));
  for (const auto* streams : {&mapping.inputs, &mapping.seeds, &mapping.answers})
    for (const mapping::Stream& stream : *streams)
      key.push_back(static_cast<char>(stream.access));
  for (const bool takesDefault : mapping.takesDefault)
    key.push_back(takesDefault ? 1 : 0);
  return key;
}

bool isKernel(pipeline::Compilation& compilation, DeclId decl) {
  sema::Program& program = compilation.program;
  const auto isThis = [&](const sema::EntryPoint& entry) {
    return entry.function == decl && entry.stage == Stage::Compute;
  };
  return program.attributeOf(decl, Attr::CudaKernel) || program.attributeOf(decl, Attr::NumThreads) ||
         llvm::any_of(program.entryPointsOf(program[decl].module), isThis);
}

} // namespace

Model::Model(Settings given) : settings(std::move(given)) {
  // So that a matrix in a buffer is as NumPy has it.
  LanguageOptions language{.rowMajorMatrices = true};
  const CompilerFlags flags = require(parseCompilerFlags(settings.options));
  require(applyCompilerFlags(flags, normalPath("."), language));
  driver::Inputs inputs{.file = normalPath(settings.file)};
  inputs.addOwn(flags);

  alone([&] {
    require(disk.loader.load(inputs, language));
    requireSound(compilation().diagnostics);

    // Among them is the lint that finds a lost gradient.
    sema::Program& program = compilation().program;
    Diagnostics lints = program.finish(lint::lintModule(program, compilation().module));
    lint::dropIgnored(lints);
    llvm::append_range(compilation().diagnostics, lints);
    requireSound(lints);
    if (settings.device == onHost)
      device = devices::openDirectCpu();
    else
      device = require(devices::openDirectCuda(settings.device));
  });
}

Model::~Model() = default;

void Model::alone(const std::function<void()>& work) {
  const std::scoped_lock lock(mutex);
  runDeep(work);
}

void Model::requireSound(const Diagnostics& diagnostics) {
  const std::string errors = driver::linesOf(compilation().program, diagnostics, Severity::Error);
  if (!errors.empty())
    throw Failure(Failure::Source, llvm::StringRef(errors).rtrim());
}

std::string Model::warnings() {
  std::string text;
  alone([&] { text = driver::linesOf(compilation().program, compilation().diagnostics, Severity::Warning); });
  return text;
}

std::vector<std::string> Model::names() {
  std::vector<std::string> found;
  alone([&] {
    const sema::Program& program = compilation().program;
    for (const DeclId decl : program.module(compilation().module).declarations)
      if (program[decl].kind == DeclKind::Function && !program[program[decl].parent].name)
        found.push_back(program[decl].name.str());
  });
  return found;
}

std::vector<std::string> Model::overloadsOf(const std::string& name) {
  std::vector<std::string> found;
  alone([&] {
    for (const TermId term : pipeline::functionsNamed(compilation(), name))
      found.push_back(compilation().program.printDeclaration(term));
  });
  return found;
}

Function& Model::find(const std::string& name, size_t overload) {
  Function* found = nullptr;
  alone([&] {
    sema::Program& program = compilation().program;
    const TermId term = pipeline::functionsNamed(compilation(), name)[overload];
    if (program[term].hasParameters)
      throw Failure(Failure::Other,
                    "'" + name + "' is generic: name an instance, as in model[\"" + name + "<float>\"]");

    Function function{.term = term,
                      .name = program.print(term),
                      .isKernel = isKernel(compilation(), program[term].decl),
                      .differentiability = program.signatureOf(term).differentiability};
    Variant plain;
    specialize(function, {}, plain, true);
    function.signature = std::move(plain.signature);
    if (program.attributeOf(program[term].decl, Attr::NumThreads))
      function.groupSize = plain.module.entryPoints[0].groupSize;
    found = &functions.emplace_back(std::move(function));
  });
  return *found;
}

const Variant& Model::variantOf(Function& function, const mapping::Mapping& mapping, devices::Groups groupSize) {
  const llvm::SmallString<64> key = keyOf(mapping, groupSize);
  {
    const std::shared_lock lock(mutex);
    if (const auto known = function.variants.find(key); known != function.variants.end())
      return *known->second;
  }

  const Variant* variant = nullptr;
  alone([&] {
    if (!function.variants.contains(key))
      function.variants.try_emplace(key, compile(function, mapping, groupSize));
    variant = function.variants[key].get();
  });
  return *variant;
}

std::string Model::launch(const Variant& variant, data::Image& block, devices::Groups groups, void* stream,
                          bool waits) {
  const data::Kernel& kernel = *variant.kernel;
  const bool reports = !kernel.sites.empty() && settings.isChecked;
  {
    std::shared_lock beside(mutex, std::defer_lock);
    std::unique_lock only(mutex, std::defer_lock);
    device->launchesSideBySide() ? beside.lock() : only.lock();
    require(device->launch(kernel, block, groups, stream, waits || reports));
  }
  if (!reports)
    return "";

  if (const Diagnostics faults = data::faultsOf(kernel, block, true); !faults.empty())
    alone([&] {
      const std::string lines = driver::linesOf(compilation().program, faults, Severity::Error);
      throw Failure(Failure::Other, llvm::StringRef(lines).rtrim());
    });
  return data::logOf(kernel, block);
}

void* Model::allocate(uint64_t bytes) {
  const std::scoped_lock lock(mutex);
  return llvm::bit_cast<void*>(
      static_cast<uintptr_t>(require(static_cast<devices::DirectCuda&>(*device).allocate(bytes))));
}

void Model::release(void* memory) {
  const std::scoped_lock lock(mutex);
  static_cast<devices::DirectCuda&>(*device).release(reinterpret_cast<uintptr_t>(memory));
}

} // namespace patois::functions
