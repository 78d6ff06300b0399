// The worker does the debugging. This process frames and numbers the messages, gives a launch the settings of its
// project, and ends the session in good order whatever becomes of the worker.
#include "server/cli/dap.h"

#include "analysis/base/disk_files.h"
#include "server/process/worker_process.h"
#include "server/project/test_lines.h"
#include "server/rpc/connection.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

#include <map>
#include <utility>

namespace patois::cli {
namespace {

using nlohmann::json;

/// The arguments of a `launch`. Each error names the one at fault.
class LaunchArguments {
public:
  explicit LaunchArguments(const json& given) : given(given) {}

  llvm::Expected<worker::Request> read() {
    worker::Request request{.format = "table", .device = "interpreter"};
    request.file = get("program", &json::is_string, "the path of a Slang file", "");
    entry = get("entry", &json::is_string, "the name of a kernel", "");
    configuration = get("configuration", &json::is_string, "the name of a configuration", "");
    request.checkpoints = get("checkpoints", &json::is_string, "the name of a plan", "store");
    require(llvm::is_contained<llvm::StringRef>({"dense", "sparse", "store", "recompute"}, request.checkpoints),
            "'checkpoints' takes dense, sparse, store or recompute");
    request.gradient = get("grad", &json::is_boolean, "true or false", false);
    for (const char* flag : {"stopOnEntry", "noDebug", "findNaN"})
      get(flag, &json::is_boolean, "true or false", false);
    readCounts("groups", request.groups);
    readCounts("threads", request.threads);
    readBindings(request);
    readCall(request);

    require(!request.file.empty(), "'program' is missing: it names the Slang file");
    require(!worker::isJobFile(request.file), "'program' must be a Slang file, and not a job");
    if (!problem.empty())
      return llvm::createStringError(problem);
    return request;
  }

  std::string entry;
  std::string configuration;

private:
  void require(bool holds, const std::string& otherwise) {
    if (!holds && problem.empty())
      problem = otherwise;
  }

  json get(const std::string& key, bool (json::*isRight)() const noexcept, const char* expected, json otherwise) {
    const bool fits = given.contains(key) && (given[key].*isRight)();
    if (given.contains(key))
      require(fits, "'" + key + "' takes " + expected + ", not " + given[key].dump());
    return fits ? given[key] : std::move(otherwise);
  }

  static std::string asTyped(const json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

  void readCounts(const std::string& key, std::array<uint32_t, 3>& counts) {
    if (!given.contains(key))
      return;
    const json& list = given[key];
    const auto isCount = [](const json& each) { return each.is_number_unsigned() && each >= 1 && each <= UINT32_MAX; };
    if (!list.is_array() || list.empty() || list.size() > counts.size() || !llvm::all_of(list, isCount))
      return require(false, "'" + key + "' takes [x, y, z], each at least 1, not " + list.dump());

    counts = {1, 1, 1};
    llvm::copy(list, counts.begin());
  }

  void readBindings(worker::Request& request) {
    const json bindings = get("bind", &json::is_structured, "an object, or a list of NAME=VALUE", json::object());
    for (const auto& binding : bindings.items()) {
      const std::string value = asTyped(binding.value());
      const auto [name, rest] = llvm::StringRef(value).split('=');
      require(bindings.is_object() || name != value, "'bind' takes NAME=VALUE, not '" + value + "'");
      if (bindings.is_object())
        request.bindings.emplace_back(binding.key(), value);
      else
        request.bindings.emplace_back(name, rest);
    }
  }

  void readCall(worker::Request& request) {
    const bool calls = given.contains("function");
    for (const std::string key : {"entry", "groups", "writerOf"})
      require(!calls || !given.contains(key), "'" + key + "' is for a kernel, and cannot go with 'function'");
    for (const std::string key : {"arguments", "threads"})
      require(calls || !given.contains(key), "'" + key + "' needs 'function'");
    require(calls || !request.gradient, "'grad' needs 'function'");
    if (!calls)
      return;

    request.command = worker::Command::Call;
    request.format = "text";
    request.functions = {get("function", &json::is_string, "the name of a function", "").get<std::string>()};
    request.overload = get("overload", &json::is_number_unsigned, "a number from 1", 0U);
    for (const json& argument : get("arguments", &json::is_array, "a list", json::array()))
      request.arguments.push_back(asTyped(argument));
  }

  const json& given;
  std::string problem;
};

llvm::Expected<worker::Request> requestFor(const json& given, SourceArguments source) {
  LaunchArguments arguments(given);
  llvm::Expected<worker::Request> request = arguments.read();
  if (!request)
    return request;

  DiskFiles files;
  if (const auto file = files.read(request->file); !file)
    return llvm::createStringError("'program': cannot read '" + request->file + "': " + file.getError().message());
  if (!arguments.configuration.empty())
    source.configuration = arguments.configuration;
  const std::string root = projectRootOf(normalPath(request->file));
  const auto project = openProject(root, files, source);
  if (!project)
    return llvm::createStringError("the settings in '" + root + "' are wrong, or lack the 'configuration'");

  // As the language server does.
  if (const auto& all = project->settings().configurations; source.configuration.empty() && !all.empty())
    source.configuration = all.begin()->first;
  project::noteOwnFlags(source.flags, *request);
  if (llvm::Error error = project->prepare(*request, source.configuration))
    return error;
  if (!arguments.entry.empty())
    request->language.entryPoints = {{arguments.entry, Stage::Compute}};
  return request;
}

class Relay {
public:
  explicit Relay(const SourceArguments& source)
      : source(source), connection({[this](json message) { receive(std::move(message)); }, [this] { end(); }}) {
    worker = &process::WorkerProcess::start(
        {.command = worker::Command::Debug},
        {.done = [this](const worker::Reply& reply) { workerEnded(reply); },
         .debugMessage = [this](llvm::StringRef line) { send(json::parse(line.begin(), line.end())["debug"]); }});
  }

private:
  void send(json message) {
    if (message["type"] == "response")
      unanswered.erase(message["request_seq"]);
    message["seq"] = ++sent;
    connection.sendAsItIs(message);
  }

  void respond(const json& request, const std::string& failure = "") {
    json response{{"type", "response"},
                  {"request_seq", request["seq"]},
                  {"command", request["command"]},
                  {"success", failure.empty()}};
    if (!failure.empty())
      response["message"] = failure;
    send(std::move(response));
  }

  void receive(json request) {
    if (request["type"] != "request" || !request["command"].is_string() || !request["seq"].is_number())
      return;
    if (!request["arguments"].is_object())
      request["arguments"] = json::object();

    if (request["command"] == "disconnect" || request["command"] == "terminate") {
      respond(request);
      return request["command"] == "disconnect" ? end() : cancelWorker();
    }
    if (!worker)
      return respond(request, "the session has ended");
    if (request["command"] == "launch") {
      llvm::Expected<worker::Request> launch = requestFor(request["arguments"], source);
      if (!launch)
        return respond(request, llvm::toString(launch.takeError()));
      request["request"] = worker::encode(*launch);
    }

    unanswered[request["seq"]] = request["command"];
    worker->send(worker::debugPrefix.str() + request.dump(-1, ' ', false, json::error_handler_t::replace) + "}\n");
  }

  void cancelWorker() {
    if (worker)
      worker->cancel();
  }

  void end() {
    if (std::exchange(hasEnded, true))
      return;
    cancelWorker();
    connection.close();
  }

  void workerEnded(const worker::Reply& reply) {
    worker = nullptr;
    for (const auto& [number, command] : std::exchange(unanswered, {}))
      respond({{"seq", number}, {"command", command}}, reply.failure);
    if (reply.failure != process::cancelledFailure)
      send({{"type", "event"},
            {"event", "output"},
            {"body", {{"category", "stderr"}, {"output", reply.failure + "\n"}}}});
    send({{"type", "event"}, {"event", "terminated"}});
  }

  const SourceArguments& source;
  rpc::Connection connection;
  process::WorkerProcess* worker = nullptr;
  /// The commands of the requests that the worker has, by their numbers.
  std::map<json, json> unanswered;
  int64_t sent = 0;
  bool hasEnded = false;
};

} // namespace

int serveDebugAdapter(const SourceArguments& source) {
  Relay relay(source);
  system::runLoop();
  return Success;
}

} // namespace patois::cli
