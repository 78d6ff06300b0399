// The requests that the worker process serves.
#include "runtime/data/json_numbers.h"
#include "server/lsp/session.h"
#include "server/process/worker_process.h"
#include "server/views/checkpoints_page.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace patois::lsp {
namespace {

using Text = llvm::StringRef;

/// Warnings below it are the checker's, which the client has already.
constexpr uint32_t firstRuntimeCode = 92000;

std::string asTyped(const json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

worker::Request requestFrom(worker::Command command, const json& params) {
  worker::Request request{.command = command, .format = "json"};
  const json& function = lookup(params, "/function");
  for (const json& name : function)
    request.functions.push_back(name);
  for (const json& argument : lookup(params, command == worker::Command::Call ? "/arguments" : "/at"))
    request.arguments.push_back(asTyped(argument));
  if (command == worker::Command::Call && request.functions.size() != 1)
    throw Refusal{rpc::InvalidParams, "'function' must name one function"};
  if (command == worker::Command::Compile)
    request.format = params.at("target");
  if (command == worker::Command::Compile && request.format == "spirv")
    throw Refusal{rpc::InvalidParams, "a reply holds text: ask for the target 'spirv-asm'"};
  request.compiler = params.value("compiler", request.compiler);
  if (request.compiler != "patois" && request.compiler != "slangc")
    throw Refusal{rpc::InvalidParams, "'compiler' is patois or slangc"};
  request.overload = params.value("overload", 0U);
  request.gradient = params.value("grad", false);
  request.seed = params.value("seed", 0U);
  request.profiles = params.value("profile", false);
  request.strict = params.value("strict", false);
  request.backend = params.value("backend", request.backend);
  request.sanitizes = params.value("sanitize", false);
  request.device = request.sanitizes ? "interpreter" : params.value("device", request.device);
  if (const json& groups = lookup(params, "/groups"); groups.is_string()) {
    const auto counts = llvm::to_vector(llvm::split(groups.get_ref<const std::string&>(), ','));
    for (size_t i = 0; i < counts.size(); ++i)
      if (i >= request.groups.size() || counts[i].trim().getAsInteger(10, request.groups[i]))
        throw Refusal{rpc::InvalidParams, "'groups' takes X,Y,Z"};
  } else {
    for (auto&& [count, given] : llvm::zip(request.groups, groups))
      count = given.get<uint32_t>();
  }
  for (const auto& binding : lookup(params, "/bind").items()) {
    const std::string value = asTyped(binding.value());
    if (params["bind"].is_object())
      request.bindings.emplace_back(binding.key(), value);
    else
      request.bindings.emplace_back(Text(value).split('=').first.trim(), Text(value).split('=').second.trim());
  }
  return request;
}

json reportOf(const worker::Progress& step) {
  json report{{"kind", "report"}, {"message", step.phase}, {"percentage", step.percent}};
  for (const worker::LoggedValue& each : step.logged)
    report["logged"].push_back({{"name", each.name}, {"step", each.step}, {"value", json(data::jsonOf(each.value))}});
  return report;
}

/// JavaScript rounds the integers that a double cannot hold.
void quoteLongIntegers(json& value) {
  constexpr double longestExact = 9007199254740991;
  if (value.is_number_integer() && std::abs(value.get<double>()) > longestExact)
    value = value.dump();
  if (value.is_structured())
    for (json& member : value)
      quoteLongIntegers(member);
}

std::string failureOf(const worker::Reply& reply) {
  for (const Diagnostic& found : reply.diagnostics)
    if (found.severity == Severity::Error && found.range.file)
      return (llvm::sys::path::filename(found.range.file->path()) + ":" +
              llvm::Twine(found.range.file->lineColumn(found.range.begin).line) + ": " + found.message)
          .str();
  return reply.failure.empty() && !reply.diagnostics.empty() ? reply.diagnostics.front().message : reply.failure;
}

} // namespace

void Session::runWorker(const std::string& key, const worker::Request& request, const std::shared_ptr<Progress>& run,
                        std::function<void(const worker::Reply&)> then) {
  connection.post([=, this, then = std::move(then)] {
    const auto entry = workers.emplace(key, nullptr);
    const auto report = [this, run](const worker::Progress& step) {
      if (run)
        mailbox.push([this, run, step] { progress(run, reportOf(step)); });
    };
    const auto done = [this, entry, then](worker::Reply reply) {
      workers.erase(entry);
      mailbox.push([then, reply = std::move(reply)] { then(reply); });
    };
    entry->second = &process::WorkerProcess::start(request, {report, done});
  });
}

/// An empty key cancels all.
void Session::cancelWorker(const std::string& key) {
  connection.post([this, key] {
    for (const auto& [name, worker] : workers)
      if (key.empty() || name == key)
        worker->cancel();
  });
}

void Session::startJob(const json& id, const WorkerCommand& command, const json& params, const json& token,
                       bool showsResult) {
  worker::Request request = requestFrom(command.command, params);
  request.file = translator.pathOf(params.at("textDocument").at("uri"));
  if (llvm::Error error = workspace->prepare(request))
    throw Refusal{rpc::RequestFailed, llvm::toString(std::move(error))};
  if (params.contains("entry"))
    request.language.entryPoints = {
        {params["entry"], command.command == worker::Command::Run ? Stage::Compute : Stage::None}};
  const auto run = token.is_null() && lookup(params, "/quiet") == true
                       ? nullptr
                       : beginProgress(token, {{"title", command.title}, {"cancellable", true}, {"percentage", 0}});
  if (run)
    jobsByToken[run->token.dump()] = id.dump();
  runWorker(id.dump(), request, run, [=, this](const worker::Reply& reply) {
    if (run)
      jobsByToken.erase(run->token.dump());
    progress(run, {{"kind", "end"}});
    finishJob(id, request, params, reply, showsResult);
  });
}

void Session::failJob(const json& id, const worker::Reply& reply) {
  connection.fail(id, reply.failure == process::cancelledFailure ? rpc::RequestCancelled : rpc::RequestFailed,
                  failureOf(reply));
}

void Session::finishJob(const json& id, const worker::Request& request, const json& params, const worker::Reply& reply,
                        bool showsResult) {
  if (!reply.log.empty())
    connection.notify("window/logMessage", {{"type", 4}, {"message", reply.log}});
  // A budget that is passed and a gradient that is wrong fail the command, but are what the client asked to see.
  json result = request.command != worker::Command::Compile ? json::parse(reply.output, nullptr, false)
                : reply.status == 0                         ? json{{"target", request.format}, {"code", reply.output}}
                                                            : json();
  if (!result.is_object())
    return failJob(id, reply);
  if (clientHas("/experimental/patois/quotedIntegers"))
    quoteLongIntegers(result);
  if (showsResult)
    connection.notify("window/showMessage", {{"type", 3}, {"message", summaryOf(result)}});
  if (!reply.log.empty())
    result["log"] = reply.log;
  for (const Diagnostic& found : reply.diagnostics)
    if (found.range.file && (found.severity == Severity::Error || found.code >= firstRuntimeCode)) {
      json& problem = result["diagnostics"].emplace_back(translator.diagnostic(found));
      problem["uri"] = translator.uriOf(*found.range.file);
    }
  try {
    if (request.command == worker::Command::Checkpoints && lookup(params, "/format") == "html")
      result["html"] =
          views::checkpointsPage(request.file, result, lookup(params, "/since"), lookup(params, "/beside"),
                                 [&](const std::string& path) { return workspace->read(normalPath(path)); });
  } catch (const json::exception&) {
    return connection.fail(id, rpc::InvalidParams, "'since' or 'beside' is not a checkpoint report");
  }
  connection.reply(id, std::move(result));
}

} // namespace patois::lsp
