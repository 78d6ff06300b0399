// Code lenses, and the checkpoint report behind them and behind the hints on lines that store.
#include "server/lsp/session.h"
#include "server/process/worker_process.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::lsp {
namespace {

bool isIn(const json& context, const SourceFile& file) { return normalPath(context.value("file", "")) == file.path(); }

} // namespace

void Session::refreshReport(const std::string& path, Document& document) {
  document.needsReport = false;
  cancelWorker(path);
  bool hasDerivatives = false;
  workspace->visit(path, [&](const ide::View& view) {
    hasDerivatives = !llvm::all_of(ide::lenses(view), [](const ide::Lens& lens) { return lens.isKernel; });
  });
  worker::Request request{.command = worker::Command::Checkpoints, .file = path, .format = "json"};
  if (!hasDerivatives || llvm::errorToBool(workspace->prepare(request)))
    return;
  runWorker(path, request, nullptr, [this, path, text = workspace->read(path)](const worker::Reply& reply) {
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
    if (lens.isKernel || !llvm::StringRef(lens.function).contains('<'))
      argument[lens.isKernel ? "entry" : "function"] = lens.function;
    std::vector<std::string> sizes;
    for (const json& context : contexts)
      if (isIn(context, file) && lookup(context, "/line") == file.lineColumn(lens.range.begin).line)
        sizes.push_back(bytesText(lookup(context, "/bytes")));
    const std::string title = lens.isKernel   ? "Run"
                              : sizes.empty() ? "Checkpoints"
                                              : "Backward derivative stores " + llvm::join(sizes, ", ");
    const auto add = [&](const std::string& text, const char* command) {
      items.push_back({{"range", translator.range(lens.range)},
                       {"command", {{"title", text}, {"command", command}, {"arguments", json::array({argument})}}}});
    };
    add(title, lens.isKernel ? "patois.run" : "patois.checkpoints");
    if (argument.contains("function"))
      add("Check gradient", "patois.gradcheck");
  }
  return items;
}

void Session::addCheckpointHints(const ide::View& view, FileRange range, json& hints) {
  const SourceFile& file = view.file;
  // A callee's items are also those of each caller that is planned with it.
  std::set<std::pair<unsigned, std::string>> shown;
  for (const json& context : reportFor(view))
    for (const json& item : lookup(context, "/items")) {
      const auto line = item.value("line", 0U);
      if (!isIn(item, file) || line == 0 || line > file.lineCount())
        continue;
      const auto end = static_cast<uint32_t>(file.lineStart(line) + file.lineText(line).size());
      const uint64_t total = item.value("bytes", uint64_t{0}) * item.value("count", uint64_t{1});
      const std::string label = "stores " + item.value("name", "") + ": " + bytesText(total);
      if (ide::touches(range, file, end) && shown.emplace(line, label).second)
        hints.push_back({{"position", translator.position(file, end)},
                         {"label", label},
                         {"tooltip", context.value("function", "") + ": " + item.value("reason", "")},
                         {"paddingLeft", true}});
    }
}

} // namespace patois::lsp
