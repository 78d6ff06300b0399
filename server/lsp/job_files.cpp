// Open job files, which get diagnostics and lenses that run them.
#include "server/lsp/session.h"
#include "server/process/worker_process.h"

#include <llvm/Support/Path.h>

namespace patois::lsp {

/// What a kernel reads and writes is known only once it is compiled, so the worker does this.
void Session::checkJobFile(const std::string& path, Document& document) {
  document.needsReport = false;
  cancelWorker(path);
  worker::Request request{.command = worker::Command::Run, .file = path, .onlyChecks = true};
  if (llvm::errorToBool(workspace->prepare(request)))
    return;
  runWorker(path, request, nullptr, [this, path, edited = document.edited](const worker::Reply& reply) {
    const auto open = documents.find(path);
    if (open == documents.end() || open->second.edited != edited || reply.failure == process::cancelledFailure)
      return;
    const auto file = workspace->read(path);
    json items = json::array();
    for (Diagnostic found : reply.diagnostics) {
      if (found.range.file && found.range.file->path() != path) {
        if (found.severity != Severity::Error)
          continue;
        found.message = ("in " + llvm::sys::path::filename(found.range.file->path()) + ": " + found.message).str();
        found.notes = {{.range = std::exchange(found.range, {}), .message = "the error is here"}};
      }
      if (!found.range.file)
        found.range = {file.get(), 0, 0};
      items.push_back(translator.diagnostic(found));
    }
    open->second.report = items;
    if (!isPulled)
      publish(path, open->second, std::move(items));
    else if (clientHas("/workspace/diagnostics/refreshSupport"))
      ask("workspace/diagnostic/refresh", nullptr);
  });
}

json Session::answerAboutJobFile(const std::string& method, const std::string& uri) {
  const std::string path = translator.pathOf(uri);
  if (method == "textDocument/diagnostic") {
    const auto open = documents.find(path);
    const bool isChecked = open != documents.end() && open->second.report.is_array();
    return {{"kind", "full"}, {"items", isChecked ? open->second.report : json::array()}};
  }
  const auto file = workspace->read(path);
  if (method != "textDocument/codeLens" || !file)
    return nullptr;
  const size_t key = file->text().find(R"("tasks")");
  const auto at = static_cast<uint32_t>(key == llvm::StringRef::npos ? 0 : key);
  const json argument{{"textDocument", {{"uri", uri}}}};
  return json::array(
      {{{"range", translator.range({file.get(), at, at})},
        {"command", {{"title", "Run"}, {"command", "patois.run"}, {"arguments", json::array({argument})}}}}});
}

} // namespace patois::lsp
