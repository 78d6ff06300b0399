// `patois run`: compiles a kernel, binds its inputs, launches it and prints its outputs.
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/data/outputs.h"
#include "runtime/data/reports.h"
#include "runtime/devices/names.h"
#include "server/worker/commands.h"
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

/// Each step gives false or null after a failure, which the reply then holds.
class KernelRun {
public:
  explicit KernelRun(Invocation& invocation)
      : invocation(invocation), request(invocation.request), reply(invocation.reply), language(request.language) {}

  void run() {
    const auto started = std::chrono::steady_clock::now();
    if (!readInputs() || !openDevice())
      return;
    RunCache cache(invocation, *device, language);
    const data::Kernel* cached = cache.find();
    const data::Kernel* kernel = cached ? cached : compile();
    if (!kernel)
      return;
    if (!cached)
      cache.store(*kernel);
    timing = {request.compiler == "slangc" ? "vulkan" : request.device,
              std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count()};
    timing.compiler = request.compiler;
    timing.isCached = cached != nullptr;

    data::Binder binder(*kernel);
    if (bind(binder) && save(*kernel, binder.image, false) && launch(binder.image) &&
        reportFaults(*kernel, binder.image) && save(*kernel, binder.image, true))
      print(*kernel, binder.image);
  }

private:
  bool refuse(llvm::Error error) {
    invocation.refuse(std::move(error));
    return false;
  }

  bool readInputs() {
    for (const auto& [name, value] : request.bindings)
      if (llvm::Error error = data::parseBinding(name, value).moveInto(given.emplace_back()))
        return refuse(bindingError(name, std::move(error)));
    if (const auto file = invocation.files.read(request.file))
      written = data::parseTestInputs(**file, reply.diagnostics);
    llvm::append_range(language.conformances, written.conformances);
    return !hasErrors(reply.diagnostics);
  }

  TermId loadKernel() {
    pipeline::Compilation* compilation = invocation.load(language);
    TermId entry;
    if (compilation)
      if (llvm::Error error = compilation->findKernel(written.kernelArguments).moveInto(entry))
        refuse(std::move(error));
    return entry;
  }

  bool openDevice() {
    const auto keep = [&](llvm::Expected<std::unique_ptr<devices::Device>> opened) {
      llvm::Error error = std::move(opened).moveInto(device);
      return !error || refuse(std::move(error));
    };
    if (request.compiler != "slangc")
      return keep(invocation.openDevice());
    const TermId entry = loadKernel();
    if (!entry)
      return false;
    std::vector<std::string> flags;
    for (const std::string& argument : written.kernelArguments)
      flags.insert(flags.end(), {"-specialize", argument});
    const sema::Program& program = invocation.loaded()->program;
    return keep(openForSlangc(invocation, "", program[program[entry].decl].name.str(), flags));
  }

  /// The diagnostics are in the reply either way.
  const data::Kernel* compile() {
    const TermId entry = loadKernel();
    if (!entry)
      return nullptr;
    pipeline::Compilation& compilation = *invocation.loaded();
    ir::Module* module = compilation.compileKernel(entry, {.target = device->target(),
                                                           .suppliedTypes = written.types,
                                                           .plan = invocation.plan(devices::isGpu(request.device)),
                                                           .isShader = device->runsShaders(),
                                                           .marks = device->marks()});
    if (!module)
      return nullptr;
    const data::Kernel* kernel = nullptr;
    if (llvm::Error error = device->load(*module, language, compilation.diagnostics).moveInto(kernel))
      refuse(std::move(error));
    return invocation.finish().status == 0 ? kernel : nullptr;
  }

  bool bind(data::Binder& binder) {
    for (const auto [index, input] : llvm::enumerate(written.values))
      if (llvm::Error error = binder.bind(input, index, false))
        reply.diagnostics.push_back(
            {.code = data::badInput.code, .range = input.range, .message = llvm::toString(std::move(error))});
    for (const data::Input& input : given)
      if (llvm::Error error = binder.bind(input, SIZE_MAX, true))
        return refuse(bindingError(input.name, std::move(error)));
    return !hasErrors(reply.diagnostics);
  }

  bool save(const data::Kernel& kernel, const data::Image& image, bool writes) {
    llvm::Error error = saveOutputs(request, image, *kernel.layout, writes);
    return !error || refuse(std::move(error));
  }

  bool launch(data::Image& image) {
    invocation.progress({"running"});
    llvm::Expected<std::vector<double>> times = device->run(image, request.groups, std::max(request.repeat, 1U));
    if (!times) {
      reportCrash(llvm::toString(times.takeError()));
      return false;
    }
    llvm::sort(*times);
    timing.kernelMs = (*times)[times->size() / 2];
    return true;
  }

  void reportCrash(std::string message) {
    if (!invocation.loaded()) {
      reply.diagnostics.clear();
      invocation.load(language);
    }
    pipeline::Compilation& compilation = *invocation.loaded();
    const auto entry = llvm::expectedToOptional(compilation.findKernel(written.kernelArguments));
    compilation.diagnostics.push_back(
        {.code = crashed.code,
         .place = entry ? compilation.program[compilation.program[*entry].decl].place : Place(),
         .message = std::move(message)});
  }

  bool reportFaults(const data::Kernel& kernel, const data::Image& image) {
    Diagnostics faults = data::faultsOf(kernel, image, request.strict);
    if (timing.isCached && !faults.empty()) {
      // Only a compilation knows their places.
      reply.diagnostics.clear();
      const data::Kernel* compiled = compile();
      if (!compiled)
        return false;
      faults = data::faultsOf(*compiled, image, request.strict);
    }
    llvm::append_range(faults, device->findings);
    reply.log = data::logOf(kernel, image);
    if (!faults.empty())
      llvm::append_range(invocation.loaded()->diagnostics, faults);
    return invocation.finish().status == 0;
  }

  void print(const data::Kernel& kernel, data::Image& image) {
    for (const std::string& name : llvm::make_first_range(request.saves))
      llvm::erase_if(image.outputs, [&](const data::Output& output) { return output.name == name; });
    reply.output = data::printOutputs(image, *kernel.layout, data::formatNamed(request.format), timing);
  }

  Invocation& invocation;
  const Request& request;
  Reply& reply;
  LanguageOptions language;
  /// By the file's `//TEST_INPUT` lines, and by `--bind`.
  data::TestInputs written;
  std::vector<data::Input> given;
  std::unique_ptr<devices::Device> device;
  data::Timing timing;
};

} // namespace

void run(Invocation& invocation) {
  if (!invocation.request.dot.empty() || !invocation.request.trace.empty())
    return invocation.refuse("--dot and --trace are for job files");
  KernelRun(invocation).run();
}

} // namespace patois::worker
