// Keeps open documents in step with the editor, and their diagnostics and the index in step with them.
#include "server/lsp/session.h"

#include <llvm/Support/Path.h>

namespace patois::lsp {
namespace {

using namespace std::chrono_literals;

/// Not every client reports changes on disk, so a pause in typing looks again now and then.
constexpr auto diskCheckInterval = 2s;

constexpr const char* replacementCharacter = "\xEF\xBF\xBD";
constexpr uint32_t bytesOfPair = 4;

/// An error in another file shows once, at the `import` or `#include` that leads there.
std::optional<Diagnostic> atItsLink(const ide::View& view, const Diagnostic& error) {
  const std::vector<ide::Link> links = ide::links(view);
  auto link = llvm::find_if(links, [&](const ide::Link& each) { return each.target == error.range.file; });
  const auto& files = view.expanded().files;
  const bool isIncluded = llvm::any_of(files, [&](const auto& file) { return file.get() == error.range.file; });
  if (link == links.end() && isIncluded && files.front().get() == &view.file)
    link = links.begin();
  if (link == links.end())
    return std::nullopt;
  return Diagnostic{.code = error.code,
                    .range = link->range,
                    .message =
                        ("in " + llvm::sys::path::filename(error.range.file->path()) + ": " + error.message).str(),
                    .notes = {{.range = error.range, .message = "the error is here"}}};
}

} // namespace

void Session::openDocument(const json& document) {
  const std::string path = translator.adopt(document.at("uri"));
  const auto saved = workspace->read(path);
  workspace->setText(path, document.at("text"));
  const bool differs = workspace->refreshDisk(false) || !saved || saved->text() != workspace->read(path)->text();
  documents[path] = {.version = lookup(document, "/version"), .edited = ++edits};
  noteUse(path);
  differs ? announceChange() : invalidate();
}

void Session::changeDocument(const json& params) {
  const std::string path = translator.pathOf(params.at("textDocument").at("uri"));
  const auto document = documents.find(path);
  if (document == documents.end())
    throw Refusal{rpc::InvalidParams, "the document is not open"};
  for (const json& change : params.at("contentChanges")) {
    std::string text = change.at("text");
    if (const json& range = lookup(change, "/range"); !range.is_null()) {
      const auto file = workspace->read(path);
      FileRange replaced = translator.rangeOf(*file, range);
      // Half of a surrogate pair that the edit leaves behind takes one code unit, as the replacement character does.
      const auto splitsPair = [&](uint32_t offset, const json& position) {
        return !translator.usesUtf8 && position.at("character") >= 0 &&
               translator.position(*file, offset)["line"] == position.at("line") &&
               translator.position(*file, offset)["character"] > position.at("character");
      };
      if (splitsPair(replaced.end, range.at("end")))
        text += replacementCharacter;
      if (splitsPair(replaced.begin, range.at("start"))) {
        text.insert(0, replacementCharacter);
        replaced.begin -= bytesOfPair;
      }
      text = (file->text().take_front(replaced.begin) + text + file->text().drop_front(replaced.end)).str();
    }
    workspace->setText(path, std::move(text));
  }
  document->second.version = lookup(params, "/textDocument/version");
  document->second.edited = ++edits;
  noteUse(path);
  if (Clock::now() - lastDiskCheck > diskCheckInterval) {
    lastDiskCheck = Clock::now();
    needsDiskCheck = true;
  }
  announceChange();
}

void Session::closeDocument(const json& document) {
  const std::string path = translator.pathOf(document.at("uri"));
  if (documents.erase(path) == 0)
    return;
  const auto unsaved = workspace->read(path);
  workspace->close(path);
  const auto saved = workspace->read(path);
  cancelWorker(path);
  if (!isPulled)
    connection.notify("textDocument/publishDiagnostics", {{"uri", document.at("uri")}, {"diagnostics", json::array()}});
  saved && saved->text() == unsaved->text() ? invalidate() : announceChange();
}

void Session::announceChange() {
  invalidate();
  if (isInitialized && clientHas("/experimental/patois/didChange"))
    connection.notify("patois/didChange", json::object());
}

/// Any document may import what changed. One that does not finds its answers kept, which costs little.
void Session::invalidate() {
  for (auto& [path, document] : documents) {
    document.needsDiagnostics = !isPulled && !worker::isJobFile(path);
    document.wantsReport |= worker::isJobFile(path) || !workspace->projectOf(path).settings().budgets.empty();
    document.needsReport = true;
  }
  isPreviewOutdated = true;
  restartCompileChecks();
}

json Session::diagnosticsOf(const ide::View& view, const std::function<bool()>& cancelled) {
  json items = json::array();
  if (Translator::isLibraryCopy(view.file.path()))
    return items;
  std::set<const SourceFile*> blamed;
  Diagnostics found = workspace->projectOf(view.file.path()).diagnose(view.program, view.module, cancelled);
  const auto isFlagged = [&](FileRange range) {
    return llvm::any_of(
        found, [&](const Diagnostic& each) { return each.range == range && each.severity == Severity::Error; });
  };
  for (Diagnostic& diagnostic : found) {
    if (!diagnostic.range.file)
      diagnostic.range = {&view.file, 0, 0};
    if (diagnostic.range.file == &view.file)
      items.push_back(translator.diagnostic(diagnostic));
    else if (diagnostic.severity == Severity::Error && blamed.insert(diagnostic.range.file).second)
      if (const auto summary = atItsLink(view, diagnostic); summary && !isFlagged(summary->range))
        items.push_back(translator.diagnostic(*summary));
  }
  addFindings(view.file.path(), items);
  return items;
}

json Session::pullDiagnostics(const Question& question) {
  return {{"kind", "full"}, {"items", diagnosticsOf(question.view, [&] { return mailbox.isCurrentCancelled(); })}};
}

void Session::publishDiagnostics(const std::string& path, Document& document) {
  bool interrupted = false;
  json items = json::array();
  workspace->visit(path, [&](const ide::View& view) {
    items = diagnosticsOf(view, [&] { return interrupted = interrupted || mailbox.hasWaiting(); });
  });
  if (interrupted)
    return;
  document.needsDiagnostics = false;
  publish(path, document, std::move(items));
}

void Session::publish(const std::string& path, Document& document, json items) {
  json params{{"uri", translator.uriOf(path)}, {"diagnostics", std::move(items)}};
  if (!document.version.is_null())
    params["version"] = document.version;
  if (params != document.published)
    connection.notify("textDocument/publishDiagnostics", document.published = std::move(params));
  publishSettingsProblems();
}

void Session::publishSettingsProblems() {
  std::map<std::string, json> problems;
  for (const Diagnostic& problem : workspace->settingsProblems())
    if (problem.range.file)
      problems[translator.uriOf(*problem.range.file)].push_back(translator.diagnostic(problem));
  if (problems == flaggedSettings)
    return;
  for (const auto& [uri, items] : std::exchange(flaggedSettings, problems))
    problems.try_emplace(uri, json::array());
  for (const auto& [uri, items] : problems)
    connection.notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", items}});
}

void Session::indexInBackground() {
  // Without threads no message can arrive meanwhile, so each call does one short slice.
  constexpr auto reportInterval = system::hasThreads ? 200ms : 40ms;
  size_t left = 0;
  do {
    const auto deadline = Clock::now() + reportInterval;
    left = workspace->indexSome([&] { return mailbox.hasWaiting() || Clock::now() > deadline; });
    if (left > 0 && !indexProgress)
      indexProgress = beginProgress(nullptr, {{"title", "Indexing"}});
    if (left > 0)
      progress(indexProgress, {{"kind", "report"}, {"message", std::to_string(left) + " files left"}});
    else
      progress(std::exchange(indexProgress, nullptr), {{"kind", "end"}});
  } while (left > 0 && system::hasThreads && !mailbox.hasWaiting());
  needsIndex = isIndexing = left > 0;
}

} // namespace patois::lsp
