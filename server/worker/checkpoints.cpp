// `patois checkpoints`: what each backward derivative stores.
#include "compiler/report/checkpoints.h"

#include "compiler/targets/cpu/compile.h"
#include "compiler/targets/cuda/print.h"
#include "runtime/devices/names.h"
#include "server/worker/budgets.h"
#include "server/worker/commands.h"
#include "server/worker/slangc.h"

#include <llvm/Support/FormatVariadic.h>
#include <nlohmann/json.hpp>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;

Json toJson(const report::Context& context) {
  Json items = Json::array();
  for (const report::Item& item : context.items) {
    Json around = Json::array();
    for (const report::Line& loop : item.loops)
      around.push_back({{"file", loop.file}, {"line", loop.line}});
    items.push_back({{"name", item.name},
                     {"type", item.type},
                     {"file", item.place.file},
                     {"line", item.place.line},
                     {"bytes", item.bytes},
                     {"count", item.count},
                     {"reason", item.reason},
                     {"loops", around}});
  }
  Json loops = Json::array();
  for (const report::LoopShare& loop : context.loops)
    loops.push_back({{"file", loop.place.file}, {"line", loop.place.line}, {"bytes", loop.bytes}});
  Json advice = Json::array();
  for (const report::Advice& each : context.advice)
    advice.push_back({{"attribute", "PreferRecompute"},
                      {"function", each.function},
                      {"file", each.place.file},
                      {"line", each.place.line},
                      {"savedBytes", each.savedBytes}});
  return {{"function", context.function},
          {"file", context.place.file},
          {"line", context.place.line},
          {"bytes", context.bytes},
          {"peakBytes", context.peakBytes},
          {"callPath", context.callPath},
          {"customDerivative", context.hasCustomDerivative},
          {"items", items},
          {"loops", loops},
          {"advice", advice}};
}

/// What a driver says of the file's kernel, for each thread.
struct Resources {
  std::string kernel;
  int registers = 0;
  int localBytes = 0;
};

/// None when the file has no kernel.
llvm::Expected<std::optional<Resources>> measureKernel(Invocation& invocation, pipeline::Compilation& compilation) {
  llvm::Expected<TermId> entry = compilation.findKernel();
  if (!entry && compilation.program.entryPointsOf(compilation.module).empty() &&
      invocation.request.language.entryPoints.empty()) {
    llvm::consumeError(entry.takeError());
    return std::nullopt;
  }
  if (!entry)
    return entry.takeError();
  llvm::Expected<std::unique_ptr<devices::Device>> device = invocation.openDevice();
  if (!device)
    return device.takeError();
  ir::Module* module =
      compilation.compileKernel(*entry, {.target = (*device)->target(), .plan = invocation.plan(true)});
  if (!module)
    return std::nullopt;
  llvm::Expected<const data::Kernel*> kernel =
      (*device)->load(*module, invocation.request.language, compilation.diagnostics);
  if (!kernel)
    return kernel.takeError();
  if (!*kernel)
    return std::nullopt;
  return Resources{compilation.program.print(*entry), (*kernel)->registers.value_or(0),
                   (*kernel)->localBytes.value_or(0)};
}

std::string toJson(const report::CheckpointReport& report, const std::string& compiler,
                   const std::optional<Resources>& resources) {
  Json whole = {{"compiler", compiler}, {"contexts", Json::array()}, {"skipped", Json::array()}};
  for (const report::Context& context : report.contexts)
    whole["contexts"].push_back(toJson(context));
  for (const report::Skipped& skipped : report.skipped)
    whole["skipped"].push_back({{"function", skipped.function},
                                {"file", skipped.place.file},
                                {"line", skipped.place.line},
                                {"reason", skipped.reason}});
  if (resources)
    whole["kernel"] = {
        {"name", resources->kernel}, {"registers", resources->registers}, {"localBytes", resources->localBytes}};
  return whole.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace

void checkpoints(Invocation& invocation) {
  pipeline::Compilation* compilation = invocation.load(invocation.request.language);
  if (!compilation)
    return;
  const bool isCuda = invocation.request.device == "cuda";
  llvm::Expected<report::CheckpointReport> found = report::reportCheckpoints(
      compilation->program, compilation->module, invocation.request.functions, invocation.request.instances,
      {.target = isCuda ? Target::Cuda : Target::Cpu,
       .plan = invocation.plan(devices::isGpu(invocation.request.device))});
  if (found && invocation.request.compiler == "slangc")
    found = slangcCheckpoints(invocation, *compilation, *found);
  if (!found)
    return invocation.refuse(found.takeError());
  enforceBudgets(invocation.request, *found, compilation->diagnostics);
  llvm::Expected<std::optional<Resources>> resources =
      isCuda && invocation.request.compiler == "patois" ? measureKernel(invocation, *compilation) : std::nullopt;
  if (!resources)
    return invocation.refuse(resources.takeError());
  const std::optional<Resources>& kernel = *resources;
  invocation.reply.output = invocation.request.format == "json"
                                ? toJson(*found, invocation.request.compiler, kernel)
                                : "What " + invocation.request.compiler + " stores:\n" + report::toText(*found);
  if (kernel && invocation.request.format != "json")
    invocation.reply.output +=
        llvm::formatv("On this GPU, each thread of {0} takes {1} registers and {2} bytes of local memory\n",
                      kernel->kernel, kernel->registers, kernel->localBytes);
}

} // namespace patois::worker
