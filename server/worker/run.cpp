// `patois run`: compiles a kernel, binds its inputs, launches it and prints its outputs.
#include "runtime/data/reports.h"
#include "runtime/devices/names.h"
#include "server/worker/commands.h"
#include "server/worker/launcher.h"
#include "server/worker/profile.h"
#include "server/worker/run_cache.h"
#include "server/worker/slangc.h"

namespace patois::worker {
namespace {

class KernelRun final : public Launcher {
public:
  explicit KernelRun(Invocation& invocation) : Launcher(invocation) {}

  void run() {
    if (!readInputs() || !openDevice())
      return;

    if (request.profiles && device->runsShaders())
      return invocation.refuse("--profile counts on the devices cpu, cuda and interpreter; "
                               "--checkpoints sparse gives the CPU a GPU's plan");
    device->countsWork = request.profiles;

    // The cache holds no places, which a profile needs.
    RunCache cache(invocation, *device, language);
    const data::Kernel* cached = request.profiles ? nullptr : cache.find();
    const data::Kernel* kernel = cached ? cached : compile();
    if (!kernel)
      return;
    if (!cached && !request.profiles)
      cache.store(*kernel);
    noteCompiled();
    timing.isCached = cached != nullptr;

    data::Binder binder(*kernel);
    fill(binder);
    if (bind(binder) && save(*kernel, binder.image, false) && launch(binder.image, request.groups) &&
        reportFaults(*kernel, binder.image) && save(*kernel, binder.image, true))
      request.profiles ? printWithProfile(*kernel, binder.image) : print(*kernel, binder.image);
  }

private:
  void printWithProfile(const data::Kernel& kernel, data::Image& image) {
    double threads = static_cast<double>(kernel.threadsInGroup()) * std::max(request.repeat, 1U);
    for (const uint32_t count : request.groups)
      threads *= count;
    const std::vector<LineWork> lines = profileOf(kernel, image, invocation.loaded()->program, threads);

    timing.profile = profileJson(lines);
    print(kernel, image);
    if (data::formatNamed(request.format) != data::Format::Json)
      reply.output += (reply.output.empty() ? "" : "\n") + profileText(lines);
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
    if (request.compiler != "slangc")
      return keep(invocation.openDevice());

    const TermId entry = loadKernel();
    if (!entry)
      return false;
    std::vector<std::string> flags;
    for (const std::string& argument : written.kernelArguments)
      flags.insert(flags.end(), {"-specialize", argument});
    const sema::Program& program = invocation.loaded()->program;
    return keep(openForSlangc(invocation, "", {{program[program[entry].decl].name.str(), Stage::Compute}}, flags));
  }

  /// The diagnostics are in the reply either way.
  const data::Kernel* compile() {
    const TermId entry = loadKernel();
    if (!entry)
      return nullptr;
    ir::Module* module =
        invocation.loaded()->compileKernel(entry, {.target = device->target(),
                                                   .suppliedTypes = written.types,
                                                   .plan = invocation.plan(devices::isGpu(request.device)),
                                                   .isShader = device->runsShaders(),
                                                   .marks = device->marks()});
    return module ? load(*module) : nullptr;
  }

  Place placeOfEntry() override {
    if (!invocation.loaded()) {
      reply.diagnostics.clear();
      invocation.load(language);
    }
    pipeline::Compilation& compilation = *invocation.loaded();
    const auto entry = llvm::expectedToOptional(compilation.findKernel(written.kernelArguments));
    return entry ? compilation.program[compilation.program[*entry].decl].place : Place();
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
    return report(kernel, image, std::move(faults));
  }
};

} // namespace

void run(Invocation& invocation) {
  if (!invocation.request.dot.empty() || !invocation.request.trace.empty())
    return invocation.refuse("--dot and --trace are for job files");
  KernelRun(invocation).run();
}

} // namespace patois::worker
