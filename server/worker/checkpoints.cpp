// `patois checkpoints`: what each backward derivative stores.
#include "compiler/report/checkpoints.h"

#include "compiler/targets/cpu/compile.h"
#include "compiler/targets/cuda/print.h"
#include "server/worker/slangc.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/GlobPattern.h>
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
llvm::Expected<std::optional<Resources>> measureKernel(Job& job, pipeline::Compilation& compilation) {
  llvm::Expected<TermId> entry = compilation.findKernel();
  if (!entry && compilation.program.entryPointsOf(compilation.module).empty() &&
      job.request.language.entryPoints.empty()) {
    llvm::consumeError(entry.takeError());
    return std::nullopt;
  }
  if (!entry)
    return entry.takeError();
  llvm::Expected<std::unique_ptr<devices::Device>> device = openDevice(job.request);
  if (!device)
    return device.takeError();
  ir::Module* module = compilation.compileKernel(*entry, {.targets = (*device)->targets(), .plan = job.plan(true)});
  if (!module)
    return std::nullopt;
  llvm::Expected<const data::Kernel*> kernel = (*device)->load(*module, job.request.language, compilation.diagnostics);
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

constexpr Message<std::string, std::string, std::string, std::string> overBudget{
    overBudgetCode,
    "as {3} compiles it, the backward derivative of '{0}' holds {1} bytes for each thread, and its budget is {2}"};
constexpr Message<std::string, std::string> budgetUnchecked{
    budgetUncheckedCode, "the budget of '{0}' cannot be checked: {1}", Severity::Warning};
constexpr size_t largestItemsShown = 3;

/// The lowest of those that apply.
std::optional<uint64_t> budgetOf(const Request& request, llvm::StringRef function) {
  std::optional<uint64_t> lowest;
  for (const auto& [pattern, bytes] : request.budgets)
    if (const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
        glob && (glob->match(function) || glob->match(function.split('<').first)))
      lowest = std::min(bytes, lowest.value_or(bytes));
  return lowest;
}

void enforceBudgets(const Request& request, const report::CheckpointReport& report, Diagnostics& diagnostics) {
  for (const report::Context& context : report.contexts) {
    const auto budget = budgetOf(request, context.function);
    if (!budget || context.peakBytes <= *budget)
      continue;
    Diagnostic diagnostic{.code = overBudget.code,
                          .place = context.declaration,
                          .message =
                              fillMessage(overBudget.format, {context.function, std::to_string(context.peakBytes),
                                                              std::to_string(*budget), request.compiler})};
    std::vector<report::Item> items = context.items;
    llvm::sort(items, [](const report::Item& a, const report::Item& b) {
      return std::tuple(a.bytes * a.count, b.name) > std::tuple(b.bytes * b.count, a.name);
    });
    for (const report::Item& item : llvm::ArrayRef(items).take_front(largestItemsShown))
      diagnostic.notes.push_back(
          {.place = item.declaration,
           .message = llvm::formatv("'{0}' takes {1} x {2} bytes: {3}", item.name.empty() ? item.type : item.name,
                                    item.count, item.bytes, item.reason)});
    if (context.peakBytes > context.bytes)
      diagnostic.notes.push_back(
          {.place = context.declaration,
           .message = llvm::formatv("a callee that is run again takes {0} bytes", context.peakBytes - context.bytes)});
    diagnostics.push_back(std::move(diagnostic));
  }
  for (const report::Skipped& skipped : report.skipped)
    if (skipped.declaration && budgetOf(request, skipped.function))
      diagnostics.push_back({.code = budgetUnchecked.code,
                             .severity = budgetUnchecked.severity,
                             .place = skipped.declaration,
                             .message = fillMessage(budgetUnchecked.format, {skipped.function, skipped.reason})});
}

} // namespace

void checkpoints(Job& job) {
  pipeline::Compilation* compilation = job.load(job.request.language);
  if (!compilation)
    return;
  const bool isCuda = job.request.device == "cuda";
  llvm::Expected<report::CheckpointReport> found = report::reportCheckpoints(
      compilation->program, compilation->module, job.request.functions, job.request.instances,
      {.targets = isCuda ? cuda::targetNames() : cpu::targetNames(), .plan = job.plan(job.request.device != "cpu")});
  if (found && job.request.compiler == "slangc")
    found = slangcCheckpoints(job, *compilation, *found);
  if (!found)
    return job.fail(2, found.takeError());
  enforceBudgets(job.request, *found, compilation->diagnostics);
  llvm::Expected<std::optional<Resources>> resources =
      isCuda && job.request.compiler == "patois" ? measureKernel(job, *compilation) : std::nullopt;
  if (!resources)
    return job.fail(2, resources.takeError());
  const std::optional<Resources>& kernel = *resources;
  job.reply.output = job.request.format == "json"
                         ? toJson(*found, job.request.compiler, kernel)
                         : "What " + job.request.compiler + " stores:\n" + report::toText(*found);
  if (kernel && job.request.format != "json")
    job.reply.output +=
        llvm::formatv("On this GPU, each thread of {0} takes {1} registers and {2} bytes of local memory\n",
                      kernel->kernel, kernel->registers, kernel->localBytes);
}

} // namespace patois::worker
