#include "server/lsp/session.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringMap.h>

namespace patois::lsp {

using namespace std::chrono_literals;

Session::Session(rpc::Connection& connection, Mailbox& mailbox, CompilerFlags flags)
    : connection(connection), mailbox(mailbox), flags(std::move(flags)),
      workspace(
          std::make_unique<project::EditorWorkspace>([this](size_t done, size_t total) { pollRequest(done, total); })) {
}

void Session::handle(const json& message) {
  const json& id = lookup(message, "/id");
  const json& method = lookup(message, "/method");
  const bool hasUsableId = id.is_string() || id.is_number();
  if (message.contains("method") ? !method.is_string() || !(hasUsableId || id.is_null())
                                 : !message.contains("result") && !message.contains("error"))
    return connection.fail(hasUsableId ? id : json(), rpc::InvalidRequest,
                           "a request's 'method' must be a string, and its 'id' a string or a number");
  const auto refuse = [&](rpc::ErrorCode code, const std::string& reason) {
    if (message.contains("id") && message.contains("method"))
      connection.fail(id, code, reason);
    else
      connection.notify("window/logMessage", {{"type", 2}, {"message", "ignored " + method.dump() + ": " + reason}});
  };
  try {
    if (message.contains("method") && message.contains("id"))
      request(id, method, lookup(message, "/params"));
    else if (message.contains("method"))
      notification(method, lookup(message, "/params"));
    else if (auto waiter = awaited.extract(id.is_number_integer() ? id.get<int64_t>() : 0);
             waiter && message.contains("result"))
      waiter.mapped()(message["result"]);
  } catch (const Refusal& refusal) {
    refuse(refusal.code, refusal.message);
  } catch (const json::exception& error) {
    refuse(rpc::InvalidParams, error.what());
  }
}

void Session::request(const json& id, const std::string& method, const json& params) {
  if (method == "initialize" && !isInitialized)
    return connection.reply(id, initialize(params));
  if (!isInitialized)
    throw Refusal{rpc::ServerNotInitialized, "'initialize' must come first"};
  if (isShutDown || method == "initialize")
    throw Refusal{rpc::InvalidRequest, isShutDown ? "the server has shut down" : "the server is already initialized"};
  const auto stopIfCancelled = [&] {
    if (mailbox.isCurrentCancelled())
      throw Refusal{rpc::RequestCancelled, "cancelled"};
  };
  stopIfCancelled();

  if (method == "patois/test")
    return startTest(id, params);

  const bool isCommand = method == "workspace/executeCommand";
  llvm::StringRef name = isCommand ? params.at("command").get_ref<const std::string&>() : method;
  if (name.consume_front("patois/") || name.consume_front("patois."))
    for (const WorkerCommand& command : workerCommands)
      if (name == command.name)
        return startJob(id, command, isCommand ? params.at("arguments").at(0) : params,
                        lookup(params, "/workDoneToken"), isCommand);
  if (method == "patois/preview")
    return drawPreview(id, params);
  if (isCommand && !llvm::is_contained(documentCommands, name))
    throw Refusal{rpc::InvalidParams, "there is no command " + params.at("command").dump()};
  if (isCommand) {
    json arguments = params.at("arguments").at(0);
    arguments["apply"] = true;
    return request(id, "patois/" + name.str(), arguments);
  }

  pending = {.token = lookup(params, "/workDoneToken")};
  const auto endProgress =
      llvm::make_scope_exit([&] { progress(std::exchange(pending.progress, nullptr), {{"kind", "end"}}); });
  std::optional<json> result;
  if (method == "shutdown") {
    isShutDown = true;
    cancelWorker("");
    result.emplace();
  } else if (method == "patois/endPreview") {
    endPreview();
    result.emplace();
  } else if (method == "patois/project") {
    result = projectOf(params);
  } else {
    result =
        method == "workspace/symbol" ? std::optional(workspaceSymbols(params)) : answerAboutDocument(method, params);
    stopIfCancelled();
  }
  if (!result)
    throw Refusal{rpc::MethodNotFound, "there is no method '" + method + "'"};
  connection.reply(id, std::move(*result));
}

std::optional<json> Session::answerAboutDocument(const std::string& method, const json& params) {
  static const llvm::StringMap<json (Session::*)(const Question&)> handlers{
      {"textDocument/hover", &Session::hover},
      {"textDocument/definition", &Session::definition},
      {"textDocument/declaration", &Session::declaration},
      {"textDocument/typeDefinition", &Session::typeDefinition},
      {"textDocument/implementation", &Session::implementation},
      {"textDocument/references", &Session::references},
      {"textDocument/documentHighlight", &Session::highlights},
      {"textDocument/documentSymbol", &Session::documentSymbols},
      {"textDocument/documentLink", &Session::documentLinks},
      {"textDocument/prepareCallHierarchy", &Session::prepareCallHierarchy},
      {"callHierarchy/incomingCalls", &Session::incomingCalls},
      {"callHierarchy/outgoingCalls", &Session::outgoingCalls},
      {"textDocument/prepareTypeHierarchy", &Session::prepareTypeHierarchy},
      {"typeHierarchy/supertypes", &Session::supertypes},
      {"typeHierarchy/subtypes", &Session::subtypes},
      {"textDocument/semanticTokens/full", &Session::semanticTokens},
      {"textDocument/semanticTokens/range", &Session::semanticTokens},
      {"textDocument/inlayHint", &Session::inlayHints},
      {"textDocument/foldingRange", &Session::foldingRanges},
      {"textDocument/selectionRange", &Session::selectionRanges},
      {"textDocument/signatureHelp", &Session::signatureHelp},
      {"textDocument/completion", &Session::completion},
      {"textDocument/prepareRename", &Session::prepareRename},
      {"textDocument/rename", &Session::rename},
      {"textDocument/codeAction", &Session::codeActions},
      {"textDocument/formatting", &Session::formatting},
      {"textDocument/rangeFormatting", &Session::formatting},
      {"textDocument/onTypeFormatting", &Session::formatting},
      {"textDocument/codeLens", &Session::codeLenses},
      {"textDocument/diagnostic", &Session::pullDiagnostics},
      {"patois/functions", &Session::functions},
      {"patois/tests", &Session::tests},
      {"patois/includers", &Session::includers},
      {"patois/chooseIncluder", &Session::chooseIncluder},
      {"patois/refactor", &Session::refactor},
      {"patois/applyEdit", &Session::applyEdit},
      {"patois/layout", &Session::layout},
      {"patois/writeHostHeader", &Session::writeHostHeader},
  };
  const auto handler = handlers.lookup(method);
  if (!handler)
    return std::nullopt;
  const bool isItem = params.contains("item");
  const std::string uri = params.at(isItem ? "item" : "textDocument").at("uri");
  if (worker::isJobFile(translator.pathOf(uri)))
    return answerAboutJobFile(method, uri);
  noteUse(translator.pathOf(uri));
  const json& position = lookup(params, isItem ? "/item/selectionRange/start" : "/position");
  json result;
  const bool found = workspace->visit(translator.pathOf(uri), [&](const ide::View& view) {
    result = (this->*handler)({view, params, position.is_null() ? 0 : translator.offsetOf(view.file, position)});
  });
  if (!found)
    throw Refusal{rpc::InvalidParams, "the document " + uri + " is not open and cannot be read"};
  return result;
}

void Session::notification(const std::string& method, const json& params) {
  if (method == "exit")
    return end();
  if (!isInitialized || isShutDown)
    return;
  if (method == "initialized") {
    initialized();
  } else if (method == "textDocument/didOpen") {
    openDocument(params.at("textDocument"));
  } else if (method == "textDocument/didChange") {
    changeDocument(params);
  } else if (method == "textDocument/didClose") {
    closeDocument(params.at("textDocument"));
  } else if (method == "textDocument/didSave") {
    changeWatchedFiles(json::array({{{"uri", params.at("textDocument").at("uri")}, {"type", 2}}}));
  } else if (method == "workspace/didChangeWatchedFiles") {
    changeWatchedFiles(params.at("changes"));
  } else if (method == "workspace/didChangeWorkspaceFolders") {
    changeFolders(params.at("event"));
  } else if (method == "workspace/didChangeConfiguration") {
    takeSettings(lookup(params, "/settings"));
    fetchSettings();
  } else if (method == "$/cancelRequest") {
    cancelWorker(params.at("id").dump());
  } else if (method == "window/workDoneProgress/cancel") {
    if (const auto job = jobsByToken.find(params.at("token").dump()); job != jobsByToken.end())
      cancelWorker(job->second);
  }
}

void Session::ask(const char* method, json params, std::function<void(const json&)> then) {
  connection.request(++lastRequest, method, std::move(params));
  if (then)
    awaited[lastRequest] = std::move(then);
}

std::shared_ptr<Session::Progress> Session::beginProgress(const json& token, json value) {
  if (token.is_null() && !clientHas("/window/workDoneProgress"))
    return nullptr;
  auto run = std::make_shared<Progress>(Progress{.token = token, .isAccepted = !token.is_null()});
  if (!run->isAccepted) {
    run->token = "patois-" + std::to_string(lastRequest);
    ask("window/workDoneProgress/create", {{"token", run->token}}, [this, run](const json&) { accept(run); });
    run->creation = lastRequest;
  }
  value["kind"] = "begin";
  progress(run, std::move(value));
  return run;
}

void Session::progress(const std::shared_ptr<Progress>& run, json value) {
  if (run && run->isAccepted)
    connection.notify("$/progress", {{"token", run->token}, {"value", std::move(value)}});
  else if (run)
    run->held.push_back(std::move(value));
}

void Session::accept(const std::shared_ptr<Progress>& run) {
  run->isAccepted = true;
  for (json& held : std::exchange(run->held, {}))
    progress(run, std::move(held));
}

void Session::pollRequest(size_t done, size_t total) {
  constexpr auto patience = 250ms;
  // The index is brought up to date again, and what the search loaded is freed, once there is time.
  needsIndex = true;
  if (mailbox.isCurrentCancelled())
    throw Refusal{rpc::RequestCancelled, "cancelled"};
  const Clock::time_point now = Clock::now();
  if (now - pending.start > patience && mailbox.holdsEdit())
    throw Refusal{rpc::ContentModified, "a document has changed"};
  if (now - pending.lastReport < patience)
    return;

  pending.lastReport = now;
  if (!pending.progress)
    pending.progress = beginProgress(pending.token, {{"title", "Searching the workspace"}, {"percentage", 0}});
  // The client's answer waits behind this very request.
  if (pending.progress && mailbox.holdsResultOf(pending.progress->creation))
    accept(pending.progress);
  progress(pending.progress, {{"kind", "report"}, {"percentage", 100 * done / total}});
}

void Session::end() {
  cancelWorker("");
  status = isShutDown ? 0 : 1;
}

std::optional<std::chrono::milliseconds> Session::idleDelay() const {
  const auto open = llvm::make_second_range(documents);
  if (isShutDown)
    return std::nullopt;
  // Just long enough for the request that follows a keystroke to come first.
  if (llvm::any_of(open, [](const Document& document) { return document.needsDiagnostics; }))
    return 2ms;
  if (!system::hasThreads && needsIndex && isIndexing)
    return 2ms;
  if (needsIndex || needsDiskCheck || nextToCompile() ||
      llvm::any_of(open, [](const Document& document) { return document.wantsReport && document.needsReport; }))
    return 300ms;
  return std::nullopt;
}

void Session::idle() {
  const auto urgency = [](const auto& entry) { return std::pair(entry.second.needsDiagnostics, entry.second.edited); };
  const auto next = std::ranges::max_element(documents, {}, urgency);
  if (next != documents.end() && next->second.needsDiagnostics)
    return publishDiagnostics(next->first, next->second);
  if (std::exchange(needsDiskCheck, false) && workspace->refreshDisk(false)) {
    announceChange();
    return refreshClient();
  }
  for (auto& [path, document] : documents)
    if (document.wantsReport && document.needsReport && !mailbox.hasWaiting())
      worker::isJobFile(path) ? checkJobFile(path, document) : refreshReport(path, document);
  while (nextToCompile() && !mailbox.hasWaiting())
    startCompileCheck(*nextToCompile());
  if (needsIndex)
    indexInBackground();
}

} // namespace patois::lsp
