// `patois checkpoints`: what each backward derivative stores.
#include "compiler/report/checkpoints.h"

#include "compiler/targets/cpu/compile.h"
#include "server/worker/commands.h"

#include <nlohmann/json.hpp>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;

Json toJson(const report::Context& context) {
  Json items = Json::array();
  for (const report::Item& item : context.items)
    items.push_back({{"name", item.name},
                     {"type", item.type},
                     {"file", item.place.file},
                     {"line", item.place.line},
                     {"bytes", item.bytes},
                     {"count", item.count},
                     {"reason", item.reason}});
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

std::string toJson(const report::CheckpointReport& report) {
  Json whole = {{"compiler", "patois"}, {"contexts", Json::array()}, {"skipped", Json::array()}};
  for (const report::Context& context : report.contexts)
    whole["contexts"].push_back(toJson(context));
  for (const report::Skipped& skipped : report.skipped)
    whole["skipped"].push_back({{"function", skipped.function},
                                {"file", skipped.place.file},
                                {"line", skipped.place.line},
                                {"reason", skipped.reason}});
  return whole.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace

void checkpoints(Job& job) {
  pipeline::Compilation* compilation = job.load(job.request.language);
  if (!compilation)
    return;
  llvm::Expected<report::CheckpointReport> found =
      report::reportCheckpoints(compilation->program, compilation->module, job.request.functions,
                                {.targets = cpu::targetNames(), .plan = job.plan(false)});
  if (!found)
    return job.fail(2, found.takeError());
  job.reply.output = job.request.format == "json" ? toJson(*found) : report::toText(*found);
}

} // namespace patois::worker
