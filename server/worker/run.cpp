// `patois run`: compiles a kernel, binds its inputs, launches it and prints its outputs.
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/data/outputs.h"
#include "runtime/data/reports.h"
#include "runtime/devices/device.h"
#include "server/worker/run_cache.h"
#include "server/worker/slangc.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <chrono>

namespace patois::worker {

namespace {

constexpr Message<std::string> crashed{92023, "{0}"};

llvm::Error bindingError(llvm::StringRef name, llvm::Error error) {
  return llvm::createStringError("--bind " + name + ": " + llvm::toString(std::move(error)));
}

/// Without `writes`, only says what would be refused.
llvm::Error saveOutputs(const Request& request, const data::Image& image, layout::Layout& usual, bool writes) {
  for (const auto& [name, path] : request.saves) {
    const auto output =
        llvm::find_if(image.outputs, [&name = name](const data::Output& each) { return each.name == name; });
    if (output == image.outputs.end()) {
      const auto names = llvm::map_range(image.outputs, [](const data::Output& each) { return each.name; });
      return llvm::createStringError(
          "--save: there is no output '" + name + "'" +
          (names.empty() ? "; bind it with --bind" : "; there is " + llvm::join(llvm::to_vector(names), ", ")));
    }
    layout::Layout& layout = output->rules ? *output->rules : usual;
    const llvm::ArrayRef bytes = llvm::ArrayRef(image.bytes).slice(output->offset, output->bytes);
    if (llvm::Error error =
            writes ? data::saveArray(path, *output, layout, bytes) : data::checkSavable(path, *output, layout))
      return error;
  }
  return llvm::Error::success();
}

/// False after a failure.
bool bindInputs(Job& job, data::Binder& binder, llvm::ArrayRef<data::Input> written,
                llvm::ArrayRef<data::Input> options) {
  for (const auto [index, input] : llvm::enumerate(written))
    if (llvm::Error error = binder.bind(input, index, false))
      job.reply.diagnostics.push_back(
          {.code = data::badInput.code, .range = input.range, .message = llvm::toString(std::move(error))});
  for (const data::Input& input : options) {
    if (llvm::Error error = binder.bind(input, SIZE_MAX, true)) {
      job.fail(2, bindingError(input.name, std::move(error)));
      return false;
    }
  }
  return !hasErrors(job.reply.diagnostics);
}

/// Null after a failure. The diagnostics are in the reply either way.
const data::Kernel* compileKernel(Job& job, devices::Device& device, const LanguageOptions& language,
                                  const data::TestInputs& inputs) {
  pipeline::Compilation* compilation = job.load(language);
  if (!compilation)
    return nullptr;
  llvm::Expected<TermId> entry = compilation->findKernel(inputs.kernelArguments);
  if (!entry) {
    job.fail(2, entry.takeError());
    return nullptr;
  }
  ir::Module* module = compilation->compileKernel(*entry, {.targets = device.targets(),
                                                           .suppliedTypes = inputs.types,
                                                           .plan = job.plan(job.request.device != "cpu"),
                                                           .isShader = device.runsShaders()});
  if (!module)
    return nullptr;
  llvm::Expected<const data::Kernel*> loaded = device.load(*module, language, compilation->diagnostics);
  if (!loaded) {
    job.fail(2, loaded.takeError());
    return nullptr;
  }
  return job.finish().status == 0 ? *loaded : nullptr;
}

void reportCrash(Job& job, const LanguageOptions& language, const data::TestInputs& inputs, std::string message) {
  if (!job.loaded()) {
    job.reply.diagnostics.clear();
    job.load(language);
  }
  pipeline::Compilation& compilation = *job.loaded();
  const auto entry = llvm::expectedToOptional(compilation.findKernel(inputs.kernelArguments));
  compilation.diagnostics.push_back(
      {.code = crashed.code,
       .place = entry ? compilation.program[compilation.program[*entry].decl].place : Place(),
       .message = std::move(message)});
}

} // namespace

void run(Job& job) {
  const Request& request = job.request;
  const auto started = std::chrono::steady_clock::now();
  if (!request.dot.empty() || !request.trace.empty())
    return job.fail(2, llvm::createStringError("--dot and --trace are for job files"));
  std::vector<data::Input> bindings;
  for (const auto& [name, value] : request.bindings) {
    llvm::Expected<data::Input> input = data::parseBinding(name, value);
    if (!input)
      return job.fail(2, bindingError(name, input.takeError()));
    bindings.push_back(std::move(*input));
  }

  data::TestInputs inputs;
  if (const auto file = job.files.read(request.file))
    inputs = data::parseTestInputs(**file, job.reply.diagnostics);
  LanguageOptions language = request.language;
  llvm::append_range(language.conformances, inputs.conformances);
  if (hasErrors(job.reply.diagnostics))
    return;
  const bool isForeign = request.compiler == "slangc";
  std::string entryName;
  std::vector<std::string> specializations;
  for (const std::string& argument : inputs.kernelArguments)
    specializations.insert(specializations.end(), {"-specialize", argument});
  if (isForeign) {
    pipeline::Compilation* compilation = job.load(language);
    if (!compilation)
      return;
    llvm::Expected<TermId> entry = compilation->findKernel(inputs.kernelArguments);
    if (!entry)
      return job.fail(2, entry.takeError());
    entryName = compilation->program[compilation->program[*entry].decl].name.str();
  }
  llvm::Expected<std::unique_ptr<devices::Device>> opened =
      isForeign ? openForSlangc(job, "", entryName, specializations) : openDevice(request);
  if (!opened)
    return job.fail(2, opened.takeError());
  devices::Device& device = **opened;

  RunCache cache(job, device, language);
  const data::Kernel* cached = cache.find();
  const data::Kernel* loaded = cached ? cached : compileKernel(job, device, language, inputs);
  if (!loaded)
    return;
  const data::Kernel& kernel = *loaded;
  if (!cached)
    cache.store(kernel);
  data::Timing timing{isForeign ? "vulkan" : request.device,
                      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count()};

  data::Binder binder(kernel);
  if (!bindInputs(job, binder, inputs.values, bindings))
    return;
  if (llvm::Error error = saveOutputs(request, binder.image, *kernel.layout, false))
    return job.fail(2, std::move(error));
  job.progress({"running"});
  llvm::Expected<std::vector<double>> times = device.run(binder.image, request.groups, std::max(request.repeat, 1U));
  if (!times)
    return reportCrash(job, language, inputs, llvm::toString(times.takeError()));
  Diagnostics faults = data::faultsOf(kernel, binder.image, request.strict);
  if (cached && !faults.empty()) {
    // Only a compilation knows their places.
    job.reply.diagnostics.clear();
    const data::Kernel* compiled = compileKernel(job, device, language, inputs);
    if (!compiled)
      return;
    faults = data::faultsOf(*compiled, binder.image, request.strict);
  }
  job.reply.log = data::logOf(kernel, binder.image);
  if (!faults.empty())
    llvm::append_range(job.loaded()->diagnostics, faults);
  if (job.finish().status != 0)
    return;
  if (llvm::Error error = saveOutputs(request, binder.image, *kernel.layout, true))
    return job.fail(2, std::move(error));
  for (const std::string& name : llvm::make_first_range(request.saves))
    llvm::erase_if(binder.image.outputs, [&](const data::Output& output) { return output.name == name; });
  timing.compiler = request.compiler;
  timing.isCached = cached != nullptr;
  llvm::sort(*times);
  timing.kernelMs = (*times)[times->size() / 2];
  job.reply.output = data::printOutputs(binder.image, *kernel.layout, data::formatNamed(request.format), timing);
}

} // namespace patois::worker
