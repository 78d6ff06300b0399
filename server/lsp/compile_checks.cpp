// What only compiling finds. The worker compiles the entry points of one open document at a time.
#include "analysis/language/capabilities.h"
#include "server/lsp/session.h"
#include "server/process/worker_process.h"

namespace patois::lsp {
namespace {

/// Neither a path nor the id of a request.
constexpr const char* workerKey = "compile checks";

} // namespace

void Session::restartCompileChecks() {
  for (auto& [path, document] : documents)
    document.needsCompiling = !worker::isJobFile(path) && !Translator::isLibraryCopy(path);
  if (isCompiling)
    cancelWorker(workerKey);
}

/// Each compile loads all of a file's imports, so only the documents in use get one, and those that show its findings.
const std::string* Session::nextToCompile() const {
  constexpr uint64_t mostInUse = 3;
  const std::string* next = nullptr;
  for (const auto& [path, document] : documents) {
    const bool isWanted = uses - document.used < mostInUse || !document.compileFindings.items.empty();
    if (document.needsCompiling && isWanted && (!next || document.used > documents.at(*next).used))
      next = &path;
  }
  return isCompiling ? nullptr : next;
}

void Session::noteUse(const std::string& path) {
  workspace->noteUse(path);
  if (const auto open = documents.find(path); open != documents.end() && (uses == 0 || open->second.used != uses))
    open->second.used = ++uses;
}

void Session::startCompileCheck(const std::string& path) {
  Document& document = documents.at(path);
  document.needsCompiling = false;

  bool hasEntryPoints = false;
  if (lookup(settings, "/patois/compileChecks") != false)
    workspace->visit(path,
                     [&](const ide::View& view) { hasEntryPoints = !view.program.entryPointsOf(view.module).empty(); });

  worker::Request request{.command = worker::Command::Check, .file = path};
  if (!hasEntryPoints || llvm::errorToBool(workspace->prepare(request)))
    return showFindings(document, document.compileFindings, json::array());
  if (const std::optional<Language> target = workspace->projectOf(path).target())
    request.format = nameOf(*target);

  isCompiling = true;
  runWorker(workerKey, request, nullptr, [this, file = request.file](const worker::Reply& reply) {
    isCompiling = false;
    const auto open = documents.find(file);
    if (open == documents.end() || open->second.needsCompiling || reply.failure == process::cancelledFailure)
      return;

    json items = json::array();
    for (const Diagnostic& found : reply.diagnostics)
      items.push_back(translator.diagnostic(found));
    showFindings(open->second, open->second.compileFindings, std::move(items));
  });
}

void Session::showFindings(Document& document, Findings& findings, json items) {
  const bool wasShown = findings.edit == document.edited;
  const bool differs = wasShown ? items != findings.items : !items.empty();
  findings = {std::move(items), document.edited};
  if (!differs)
    return;

  if (!isPulled)
    document.needsDiagnostics = true;
  else if (clientHas("/workspace/diagnostics/refreshSupport"))
    ask("workspace/diagnostic/refresh", nullptr);
}

/// An edit moves the places, so what was found before it is not shown.
void Session::addFindings(const std::string& path, json& items) const {
  const auto open = documents.find(path);
  if (open == documents.end())
    return;

  const Document& document = open->second;
  for (const Findings* findings : {&document.compileFindings, &document.budgetFindings})
    for (const json& found : findings->items) {
      const auto isSame = [&](const json& item) {
        return item["code"] == found["code"] && item["range"] == found["range"];
      };
      if (findings->edit == document.edited && llvm::none_of(items, isSame))
        items.push_back(found);
    }
}

} // namespace patois::lsp
