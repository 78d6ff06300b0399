// Code lenses, and the checkpoint report behind them and behind the hints on lines that store.
#include "server/lsp/session.h"
#include "server/process/worker_process.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::lsp {
namespace {

bool isIn(const json& context, const SourceFile& file) { return normalPath(context.value("file", "")) == file.path(); }

bool hasCheckpoints(const ide::Lens& lens) {
  return !lens.isKernel && lens.differentiability == Differentiability::Backward;
}

bool isOfBudget(const Diagnostic& found) {
  return found.code == worker::overBudgetCode || found.code == worker::budgetUncheckedCode;
}

} // namespace

json Session::subjectOf(const ide::Lens& lens) {
  json subject{{"textDocument", {{"uri", translator.uriOf(*lens.range.file)}}}};
  // A generic function is reported with the file, as the instances that it has.
  if (lens.isKernel || !llvm::StringRef(lens.function).contains('<'))
    subject[lens.isKernel ? "entry" : "function"] = lens.function;
  if (subject.contains("function") && lens.overload != 0)
    subject["overload"] = lens.overload;
  return subject;
}

void Session::refreshReport(const std::string& path, Document& document) {
  document.needsReport = false;
  cancelWorker(path);
  bool hasDerivatives = false;
  workspace->visit(path,
                   [&](const ide::View& view) { hasDerivatives = llvm::any_of(ide::lenses(view), hasCheckpoints); });
  worker::Request request{.command = worker::Command::Checkpoints, .file = path, .format = "json"};
  if (!hasDerivatives || llvm::errorToBool(workspace->prepare(request)))
    return showFindings(document, document.budgetFindings, json::array());

  runWorker(path, request, nullptr, [this, path, text = workspace->read(path)](const worker::Reply& reply) {
    const auto open = documents.find(path);
    if (open == documents.end() || reply.failure == process::cancelledFailure)
      return;

    json overspent = json::array();
    for (const Diagnostic& found : reply.diagnostics)
      if (isOfBudget(found) && found.range.file && found.range.file->path() == path)
        overspent.push_back(translator.diagnostic(found));
    if (!open->second.needsReport)
      showFindings(open->second, open->second.budgetFindings, std::move(overspent));

    // A budget that is passed fails the command, which still reports.
    json report = json::parse(reply.output, nullptr, false);
    if (!report.is_object())
      report = nullptr;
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
  addIncluderLens(question.view, items);
  for (const ide::Lens& lens : ide::lenses(question.view)) {
    const json argument = subjectOf(lens);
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
    if (lens.isKernel || hasCheckpoints(lens))
      add(title, lens.isKernel ? "patois.run" : "patois.checkpoints");
    if (argument.contains("function") && lens.differentiability != Differentiability::None)
      add("Check gradient", "patois.gradcheck");
  }
  return items;
}

json Session::functions(const Question& question) {
  sema::Program& program = question.view.program;
  const std::vector<sema::EntryPoint> entries = program.entryPointsOf(question.view.module);
  const auto isFragment = [&](const ide::Lens& lens) {
    return llvm::any_of(entries, [&](const sema::EntryPoint& entry) {
      return entry.stage == Stage::Fragment && program.rangeOf(program[entry.function].place) == lens.range;
    });
  };
  json items = json::array();
  for (const ide::Lens& lens : ide::lenses(question.view))
    items.push_back({{"range", translator.range(lens.range)},
                     {"subject", subjectOf(lens)},
                     {"forward", lens.differentiability != Differentiability::None},
                     {"backward", lens.differentiability == Differentiability::Backward},
                     {"fragment", isFragment(lens)}});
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
