// Checkpoint reports and kernel runs, which the worker process does, and the lenses and hints that show them.
#include "server/lsp/session.h"
#include "server/process/worker_process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace patois::lsp {
namespace {

using Text = llvm::StringRef;

worker::Request requestFrom(worker::Command command, const json& params) {
  worker::Request request{.command = command, .format = "json"};
  const json& function = lookup(params, "/function");
  for (const json& name : function)
    request.functions.push_back(name);
  request.device = params.value("device", request.device);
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
    const std::string value = binding.value().is_string() ? binding.value().get<std::string>() : binding.value().dump();
    if (params["bind"].is_object())
      request.bindings.emplace_back(binding.key(), value);
    else
      request.bindings.emplace_back(Text(value).split('=').first, Text(value).split('=').second);
  }
  return request;
}

std::string failureOf(const worker::Reply& reply) {
  for (const Diagnostic& found : reply.diagnostics)
    if (found.severity == Severity::Error && found.range.file)
      return (llvm::sys::path::filename(found.range.file->path()) + ":" +
              llvm::Twine(found.range.file->lineColumn(found.range.begin).line) + ": " + found.message)
          .str();
  return reply.failure.empty() && !reply.diagnostics.empty() ? reply.diagnostics.front().message : reply.failure;
}

std::string bytes(const json& count) { return count.dump() + (count == 1 ? " byte" : " bytes"); }

/// For a client with no plug-in, which has nowhere else to show a command's result.
std::string summaryOf(worker::Command command, const json& result) {
  constexpr size_t longestValues = 400;
  std::vector<std::string> lines;
  if (command == worker::Command::Run)
    for (const auto& output : lookup(result, "/outputs").items())
      lines.push_back(output.key() + " = " + output.value().dump().substr(0, longestValues));
  for (const json& context : lookup(result, "/contexts")) {
    lines.push_back(context.value("function", "") + " stores " + bytes(lookup(context, "/bytes")));
    for (const json& item : lookup(context, "/items"))
      lines.push_back("  line " + lookup(item, "/line").dump() + ": " + item.value("name", "") + ", " +
                      lookup(item, "/count").dump() + " x " + bytes(lookup(item, "/bytes")) + ": " +
                      item.value("reason", ""));
  }
  for (const json& skipped : lookup(result, "/skipped"))
    lines.push_back(skipped.value("function", "") + ": " + skipped.value("reason", ""));
  return lines.empty() ? "Done; there is nothing to show." : llvm::join(lines, "\n");
}

bool isIn(const json& context, const SourceFile& file) { return normalPath(context.value("file", "")) == file.path(); }

} // namespace

void Session::runWorker(const std::string& key, const worker::Request& request, const json& token,
                        std::function<void(const worker::Reply&)> then) {
  connection.post([=, this, then = std::move(then)](uv_loop_t& loop) {
    const auto entry = workers.emplace(key, nullptr);
    const auto report = [this, token](const worker::Progress& step) {
      progress(token, {{"kind", "report"}, {"message", step.phase}});
    };
    const auto done = [this, entry, then](worker::Reply reply) {
      workers.erase(entry);
      mailbox.push([then, reply = std::move(reply)] { then(reply); });
    };
    entry->second = &process::WorkerProcess::start(loop, request, {report, done});
  });
}

/// An empty key cancels all.
void Session::cancelWorker(const std::string& key) {
  connection.post([this, key](uv_loop_t&) {
    for (const auto& [name, worker] : workers)
      if (key.empty() || name == key)
        worker->cancel();
  });
}

void Session::startJob(const json& id, worker::Command command, const json& params, const json& given,
                       bool showsResult) {
  worker::Request request = requestFrom(command, params);
  request.file = translator.pathOf(params.at("textDocument").at("uri"));
  if (llvm::Error error = workspace.prepare(request))
    throw Refusal{rpc::RequestFailed, llvm::toString(std::move(error))};
  if (params.contains("entry"))
    request.language.entryPoints = {{params["entry"], "compute"}};
  json token = given;
  if (token.is_null() && clientHas("/window/workDoneProgress")) {
    token = "patois-job-" + id.dump();
    ask("window/workDoneProgress/create", {{"token", token}});
  }
  progress(token, {{"kind", "begin"},
                   {"title", command == worker::Command::Run ? "Running the kernel" : "Planning checkpoints"},
                   {"cancellable", true}});
  jobsByToken[token.dump()] = id.dump();
  runWorker(id.dump(), request, token, [=, this](const worker::Reply& reply) {
    jobsByToken.erase(token.dump());
    progress(token, {{"kind", "end"}});
    finishJob(id, command, reply, showsResult);
  });
}

void Session::finishJob(const json& id, worker::Command command, const worker::Reply& reply, bool showsResult) {
  if (!reply.log.empty())
    connection.notify("window/logMessage", {{"type", 4}, {"message", reply.log}});
  json result = json::parse(reply.output, nullptr, false);
  if (reply.status != 0 || !result.is_object())
    return connection.fail(id, reply.failure == process::cancelledFailure ? rpc::RequestCancelled : rpc::RequestFailed,
                           failureOf(reply));
  if (showsResult)
    connection.notify("window/showMessage", {{"type", 3}, {"message", summaryOf(command, result)}});
  connection.reply(id, std::move(result));
}

void Session::refreshReport(const std::string& path, Document& document) {
  document.needsReport = false;
  cancelWorker(path);
  bool hasDerivatives = false;
  workspace.visit(path, [&](const ide::View& view) {
    hasDerivatives = !llvm::all_of(ide::lenses(view), [](const ide::Lens& lens) { return lens.isKernel; });
  });
  worker::Request request{.command = worker::Command::Checkpoints, .file = path, .format = "json"};
  if (!hasDerivatives || llvm::errorToBool(workspace.prepare(request)))
    return;
  runWorker(path, request, nullptr, [this, path, text = workspace.read(path)](const worker::Reply& reply) {
    const auto open = documents.find(path);
    if (open == documents.end() || reply.failure == process::cancelledFailure)
      return;
    json report = reply.status == 0 ? json::parse(reply.output, nullptr, false) : json();
    // A refresh makes the client ask again, which must not lead to another.
    if (report == open->second.report && text == open->second.reportedText)
      return;
    open->second.report = std::move(report);
    open->second.reportedText = text;
    if (clientHas("/workspace/codeLens/refreshSupport"))
      ask("workspace/codeLens/refresh", nullptr);
    if (clientHas("/workspace/inlayHint/refreshSupport"))
      ask("workspace/inlayHint/refresh", nullptr);
  });
}

/// The contexts of the last report. Lines are its only places, so it holds while the number of lines does.
const json& Session::reportFor(const ide::View& view) {
  static const json none;
  const auto open = documents.find(view.file.path());
  if (open == documents.end())
    return none;
  Document& document = open->second;
  document.wantsReport = true;
  return document.reportedText && document.reportedText->lineCount() == view.file.lineCount()
             ? lookup(document.report, "/contexts")
             : none;
}

json Session::codeLenses(const Question& question) {
  const SourceFile& file = question.view.file;
  const json& contexts = reportFor(question.view);
  json items = json::array();
  for (const ide::Lens& lens : ide::lenses(question.view)) {
    json argument{{"textDocument", {{"uri", translator.uriOf(file)}}}};
    // A generic function is reported with the file, as the instances that it has.
    if (lens.isKernel || !Text(lens.function).contains('<'))
      argument[lens.isKernel ? "entry" : "function"] = lens.function;
    std::vector<std::string> sizes;
    for (const json& context : contexts)
      if (isIn(context, file) && lookup(context, "/line") == file.lineColumn(lens.range.begin).line)
        sizes.push_back(bytes(lookup(context, "/bytes")));
    const std::string title = lens.isKernel   ? "Run"
                              : sizes.empty() ? "Checkpoints"
                                              : "Backward derivative stores " + llvm::join(sizes, ", ");
    items.push_back({{"range", translator.range(lens.range)},
                     {"command",
                      {{"title", title},
                       {"command", lens.isKernel ? "patois.run" : "patois.checkpoints"},
                       {"arguments", json::array({argument})}}}});
  }
  return items;
}

void Session::addCheckpointHints(const ide::View& view, FileRange range, json& hints) {
  const SourceFile& file = view.file;
  for (const json& context : reportFor(view))
    for (const json& item : lookup(context, "/items")) {
      const auto line = item.value("line", 0U);
      if (!isIn(context, file) || line == 0 || line > file.lineCount())
        continue;
      const auto end = static_cast<uint32_t>(file.lineStart(line) + file.lineText(line).size());
      const uint64_t total = item.value("bytes", uint64_t{0}) * item.value("count", uint64_t{1});
      if (ide::touches(range, file, end))
        hints.push_back({{"position", translator.position(file, end)},
                         {"label", "stores " + item.value("name", "") + ": " + bytes(total)},
                         {"tooltip", context.value("function", "") + ": " + item.value("reason", "")},
                         {"paddingLeft", true}});
    }
}

} // namespace patois::lsp
