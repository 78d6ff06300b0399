// `patois run`: compiles a kernel, binds its inputs, launches it and prints its outputs.
#include "runtime/data/binder.h"
#include "runtime/data/outputs.h"
#include "runtime/data/reports.h"
#include "runtime/devices/device.h"
#include "server/worker/commands.h"

#include <llvm/ADT/STLExtras.h>

#include <chrono>

namespace patois::worker {

namespace {

constexpr Message<std::string> crashed{92023, "{0}"};

llvm::Error bindingError(llvm::StringRef name, llvm::Error error) {
  return llvm::createStringError("--bind " + name + ": " + llvm::toString(std::move(error)));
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

} // namespace

llvm::Expected<std::unique_ptr<devices::Device>> openDevice(const Request& request) {
  if (request.device == "cpu")
    return devices::openCpu(request.lanes);
  if (request.device == "cuda")
    return devices::openCuda();
  return llvm::createStringError("the device '" + request.device + "' is not supported yet: use cpu or cuda");
}

void run(Job& job) {
  const Request& request = job.request;
  const auto started = std::chrono::steady_clock::now();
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
  pipeline::Compilation* compilation = job.load(language);
  if (!compilation || hasErrors(job.reply.diagnostics))
    return;
  llvm::Expected<TermId> entry = compilation->findKernel(inputs.kernelArguments);
  if (!entry)
    return job.fail(2, entry.takeError());
  llvm::Expected<std::unique_ptr<devices::Device>> opened = openDevice(request);
  if (!opened)
    return job.fail(2, opened.takeError());
  devices::Device& device = **opened;

  ir::Module* module = compilation->compileKernel(
      *entry, {.targets = device.targets(), .suppliedTypes = inputs.types, .plan = job.plan(request.device != "cpu")});
  if (!module)
    return;
  llvm::Expected<const data::Kernel*> loaded = device.load(*module, language, compilation->diagnostics);
  if (!loaded)
    return job.fail(2, loaded.takeError());
  if (!*loaded)
    return;
  const data::Kernel& kernel = **loaded;
  data::Timing timing{request.device,
                      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count()};

  data::Binder binder(kernel);
  if (!bindInputs(job, binder, inputs.values, bindings))
    return;
  job.progress({"running"});
  llvm::Expected<std::vector<double>> times = device.run(binder.image, request.groups, std::max(request.repeat, 1U));
  if (!times) {
    compilation->diagnostics.push_back({.code = crashed.code,
                                        .place = module->functions[module->entryPoints[0].function].place,
                                        .message = llvm::toString(times.takeError())});
    return;
  }
  job.reply.log = data::logOf(kernel, binder.image);
  llvm::append_range(compilation->diagnostics, data::faultsOf(kernel, binder.image, request.strict));
  if (compilation->hasErrors())
    return;
  llvm::sort(*times);
  timing.kernelMs = (*times)[times->size() / 2];
  job.reply.output = data::printOutputs(binder.image, *kernel.layout, data::formatNamed(request.format), timing);
}

} // namespace patois::worker
