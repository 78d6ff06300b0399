// One client's session. Everything here runs on the analysis thread, a message at a time.
#pragma once

#include "server/lsp/commands.h"
#include "server/lsp/mailbox.h"
#include "server/lsp/translator.h"
#include "server/project/editor_workspace.h"
#include "server/rpc/connection.h"

#include <set>

namespace patois::process {
class WorkerProcess;
}

namespace patois::lsp {

/// Thrown by a handler, to answer its request with an error.
struct Refusal {
  rpc::ErrorCode code;
  std::string message;
};

template <typename T>
T orRefuse(llvm::Expected<T> result) {
  if (!result)
    throw Refusal{rpc::RequestFailed, llvm::toString(result.takeError())};
  return std::move(*result);
}

class Session {
public:
  Session(rpc::Connection& connection, Mailbox& mailbox, CompilerFlags flags);

  void handle(const json& message);
  /// How long the client must be silent before `idle` is due; nothing when there is no background work.
  std::optional<std::chrono::milliseconds> idleDelay() const;
  /// Does background work until a message is waiting.
  void idle();
  void end();
  /// Does the work. After an internal error in it, even a crash, says so and starts the analysis over. `request` is the
  /// id, as JSON, of the request that the work answers, or empty.
  void survive(llvm::function_ref<void()> work, const std::string& request);
  std::optional<int> exitStatus() const { return status; }

private:
  using Clock = std::chrono::steady_clock;

  /// Diagnostics from the worker, and the edit after which it found them.
  struct Findings {
    json items = json::array();
    uint64_t edit = 0;
  };

  struct Document {
    json version;
    /// Orders documents by their last edit.
    uint64_t edited = 0;
    bool needsDiagnostics = true;
    /// The client has asked for lenses or hints, so a checkpoint report is worth making.
    bool wantsReport = false;
    bool needsReport = true;
    json published;
    /// The last checkpoint report, and the text that it is of.
    json report;
    std::shared_ptr<const SourceFile> reportedText;
    /// Orders documents by their last use.
    uint64_t used = 0;
    bool needsCompiling = false;
    /// What compiling its entry points found, and what its checkpoint report did.
    Findings compileFindings;
    Findings budgetFindings;
  };

  /// One run of progress reports. Those on a token of ours wait until the client has accepted it.
  struct Progress {
    json token;
    bool isAccepted = false;
    /// The id of our request that creates the token.
    int64_t creation = 0;
    std::vector<json> held;
  };

  /// The request that is being answered, in case it takes long.
  struct Pending {
    Clock::time_point start = Clock::now();
    Clock::time_point lastReport = start;
    json token;
    std::shared_ptr<Progress> progress;
  };

  /// What a request about a document gets.
  struct Question {
    const ide::View& view;
    const json& params;
    /// Of `position`, or of the `item`'s name, when there is one.
    uint32_t offset = 0;
  };

  // session.cpp: dispatch and life cycle.
  void request(const json& id, const std::string& method, const json& params);
  void notification(const std::string& method, const json& params);
  std::optional<json> answerAboutDocument(const std::string& method, const json& params);
  void ask(const char* method, json params, std::function<void(const json&)> then = {});
  bool clientHas(llvm::StringRef capability) const { return lookup(capabilities, capability) == true; }
  /// On the client's token or else a new one; null when the client shows none.
  std::shared_ptr<Progress> beginProgress(const json& token, json value);
  void progress(const std::shared_ptr<Progress>& run, json value);
  void accept(const std::shared_ptr<Progress>& run);
  /// Reports a long request's progress. Throws when it is cancelled, or an edit is waiting for it.
  void pollRequest(size_t done, size_t total);

  // configuration.cpp
  json initialize(const json& params);
  void initialized();
  void fetchSettings();
  void takeSettings(const json& sections);
  void reconfigure();
  void refreshClient();
  json projectOf(const json& params);
  void changeFolders(const json& event);
  void changeWatchedFiles(const json& changes);

  // documents.cpp: synchronisation, diagnostics and the index.
  void openDocument(const json& document);
  void changeDocument(const json& params);
  void closeDocument(const json& document);
  void invalidate();
  /// The same, when an answer of the worker may have changed too.
  void announceChange();
  void publishDiagnostics(const std::string& path, Document& document);
  void publish(const std::string& path, Document& document, json items);
  void publishSettingsProblems();
  json diagnosticsOf(const ide::View& view, const std::function<bool()>& cancelled);
  json pullDiagnostics(const Question& question);
  void indexInBackground();

  // navigating.cpp
  json definition(const Question& question);
  json declaration(const Question& question);
  json typeDefinition(const Question& question);
  json implementation(const Question& question);
  json references(const Question& question);
  json highlights(const Question& question);
  json documentSymbols(const Question& question);
  json workspaceSymbols(const json& params);
  json documentLinks(const Question& question);
  json hierarchyItems(llvm::ArrayRef<ide::Symbol> symbols);
  json calls(llvm::ArrayRef<ide::Related> related, const char* direction);
  json prepareCallHierarchy(const Question& question);
  json incomingCalls(const Question& question);
  json outgoingCalls(const Question& question);
  json prepareTypeHierarchy(const Question& question);
  json supertypes(const Question& question);
  json subtypes(const Question& question);

  // reading.cpp
  static json tokenLegend();
  FileRange requestedRange(const Question& question) const;
  json hover(const Question& question);
  json semanticTokens(const Question& question);
  json inlayHints(const Question& question);
  json foldingRanges(const Question& question);
  json selectionRanges(const Question& question);
  json signatureHelp(const Question& question);

  // writing.cpp
  json completion(const Question& question);
  json prepareRename(const Question& question);
  json rename(const Question& question);

  // formatting.cpp
  json formatting(const Question& question);

  // jobs.cpp: what the worker does.
  void startJob(const json& id, const WorkerCommand& command, const json& params, const json& token, bool showsResult);
  void runWorker(const std::string& key, const worker::Request& request, const std::shared_ptr<Progress>& run,
                 std::function<void(const worker::Reply&)> then);
  void cancelWorker(const std::string& key);
  void failJob(const json& id, const worker::Reply& reply);
  void finishJob(const json& id, const worker::Request& request, const json& params, const worker::Reply& reply,
                 bool showsResult);

  // preview.cpp
  struct LivePreview;
  void drawPreview(const json& id, const json& params);
  std::shared_ptr<LivePreview> startPreviewWorker();
  void startPreview(const json& params, std::string key);
  void endPreview();

  // compile_checks.cpp
  void restartCompileChecks();
  /// The document has been opened, edited or asked about.
  void noteUse(const std::string& path);
  const std::string* nextToCompile() const;
  void startCompileCheck(const std::string& path);
  void showFindings(Document& document, Findings& findings, json items);
  void addFindings(const std::string& path, json& items) const;

  // includers.cpp
  void noteArrival(const ide::View& from, FileRange place);
  json includers(const Question& question);
  json chooseIncluder(const Question& question);
  void addIncluderLens(const ide::View& view, json& lenses);

  // actions.cpp: fixes and refactorings.
  json codeActions(const Question& question);
  json refactor(const Question& question);
  json applyEdit(const Question& question);
  /// Refuses a change that leaves the workspace, and shows its warnings.
  json editFor(const ide::Change& change);

  // layouts.cpp
  json layout(const Question& question);
  json writeHostHeader(const Question& question);
  bool offersHostHeader(const ide::View& view, FileRange selection) const;

  // tests.cpp
  json tests(const Question& question);
  void startTest(const json& id, const json& params);

  // job_files.cpp
  void checkJobFile(const std::string& path, Document& document);
  json answerAboutJobFile(const std::string& method, const std::string& uri);

  // lenses.cpp
  void refreshReport(const std::string& path, Document& document);
  const json& reportFor(const ide::View& view);
  json subjectOf(const ide::Lens& lens);
  json codeLenses(const Question& question);
  json functions(const Question& question);
  void addCheckpointHints(const ide::View& view, FileRange range, json& hints);

  rpc::Connection& connection;
  Mailbox& mailbox;
  CompilerFlags flags;
  std::unique_ptr<project::EditorWorkspace> workspace;
  Translator translator;
  json capabilities;
  /// The client's `slang` and `patois` sections.
  json settings = json::object();
  std::vector<std::string> roots;
  std::map<std::string, Document> documents;
  /// What is published for settings files, by URI.
  std::map<std::string, json> flaggedSettings;
  uint64_t edits = 0;
  uint64_t uses = 0;
  Clock::time_point lastDiskCheck = Clock::now();
  bool needsDiskCheck = false;
  bool needsIndex = false;
  /// The last slice of indexing left some to do.
  bool isIndexing = false;
  bool isCompiling = false;
  bool isPreviewOutdated = false;
  Pending pending;
  std::shared_ptr<Progress> indexProgress;
  std::shared_ptr<LivePreview> preview;

  int64_t lastRequest = 0;
  std::map<int64_t, std::function<void(const json&)>> awaited;
  /// The request that each progress token belongs to, both as JSON.
  std::map<std::string, std::string> jobsByToken;
  /// By request id, or by path for a background report. Only the I/O thread touches it.
  std::multimap<std::string, process::WorkerProcess*> workers;

  /// The client asks for diagnostics, and takes none unasked.
  bool isPulled = false;
  bool isInitialized = false;
  bool isShutDown = false;
  bool hasFailed = false;
  std::optional<int> status;
};

} // namespace patois::lsp
