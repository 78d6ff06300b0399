// An editor's folders and open documents, with the programs that answer for them. Not thread-safe.
#pragma once

#include "analysis/base/disk_files.h"
#include "analysis/ide/workspace.h"
#include "server/project/project.h"

namespace patois::project {

bool isHeader(llvm::StringRef path);
/// The unit of the module that reads the file, or none.
UnitId unitReading(const Opened& opened, const SourceFile& file);

class EditorWorkspace final : public ide::Workspace {
public:
  /// A long search calls this often, with how many of its files are done. It throws to stop the search.
  using Poll = std::function<void(size_t done, size_t total)>;

  explicit EditorWorkspace(Poll poll = [](size_t, size_t) {}) : poll(std::move(poll)) {}

  // Changes. Each voids every view.

  /// `configuration` names one of the projects' configurations; a project without it takes its first.
  void configure(std::vector<std::string> roots, Settings given, std::string configuration);
  void setText(const std::string& path, std::string text);
  void close(const std::string& path);
  /// Looks at the disk again; with `listing`, at its folders too. False when nothing has changed.
  bool refreshDisk(bool listing);
  /// The user works in this document, so a header that opens next is seen through it if it can be.
  void noteUse(const std::string& path);
  /// Sees a file through one that includes it. What the user chose gives way only to another choice. False when
  /// nothing changes.
  bool setIncluder(const std::string& path, const std::string& includer, bool isChosen);
  /// Another with only the settings and the documents' text, for when a crash may have damaged this one.
  std::unique_ptr<EditorWorkspace> successor() const;

  // Questions.

  /// An open document's text, or what is on disk; null when it cannot be read.
  std::shared_ptr<const SourceFile> read(const std::string& path) override;
  bool visit(const std::string& path, ide::Visitor visit) override;
  /// Fills in the options and unsaved buffers for `request.file`. `own` come before the editor's flags.
  llvm::Error prepare(worker::Request& request, CompilerFlags own = {});
  /// What gives a command the editor's settings.
  std::vector<std::string> optionWords(const Project& project) const;
  Diagnostics settingsProblems() const;
  Project& projectOf(llvm::StringRef path);
  std::string configurationOf(const Project& project) const;
  bool isListed(const std::string& path) { return std::ranges::binary_search(projectOf(path).shaderFiles(), path); }
  /// The sources that include the file, directly or not; up to a limit.
  std::vector<std::string> includersOf(const std::string& path);
  /// Indexes files until `shouldStop`. Returns how many are left.
  size_t indexSome(llvm::function_ref<bool()> shouldStop);

  void visitMentions(llvm::StringRef word, ide::Visitor visit) override;
  std::vector<ide::Use> usesOf(const ide::Identity& declaration, llvm::StringRef word) override;
  void withTexts(const std::map<std::string, std::string>& texts, llvm::function_ref<void()> work) override;
  std::string hostIncluderOf(const SourceFile& file) override;
  const ide::SymbolIndex& index(bool complete) override;
  std::vector<std::string> filesNear(const SourceFile& file) override;

private:
  struct Document {
    std::shared_ptr<const SourceFile> file;
    /// The file whose module is loaded: for a header, one that includes it.
    std::string context;
    /// Held so that it stays among the project's programs.
    std::shared_ptr<sema::Program> program;
  };

  struct Includer {
    std::string path;
    bool isChosen = false;
  };

  using ProgramsByProject = std::map<const Project*, Programs>;

  // editor_workspace.cpp
  Project& projectAt(const std::string& root);
  /// Where the folders of the editor's settings start.
  const std::string& baseOf(const std::string& root) const;
  void noteEdit(const std::string& path);
  void applyEdits();
  void forgetPrograms();
  llvm::ErrorOr<Opened> open(const std::string& path, ProgramsByProject& programs);

  bool visitIn(Document& document, ProgramsByProject& programs, ide::Visitor visit);

  // includers.cpp: which file a header is seen through.
  bool includes(const std::string& source, const SourceFile& file, ProgramsByProject& programs);
  std::vector<std::string> findIncluders(const SourceFile& file, size_t most, ProgramsByProject& programs);
  std::string contextOf(const SourceFile& file, ProgramsByProject& programs);

  // workspace_sweeps.cpp: what goes through every file.
  std::vector<std::string> allFiles();
  void sweep(const std::string& path, ide::Visitor visit);
  void sweepMentions(llvm::StringRef word, const llvm::StringSet<>& skipped, ide::Visitor visit);
  void catchUpReferences();
  void indexSymbols(llvm::function_ref<bool()> shouldStop);
  void indexReferences(llvm::function_ref<bool()> shouldStop);

  Poll poll;
  std::vector<std::string> roots;
  Settings given;
  std::string configuration;
  DiskFiles files;
  std::map<std::string, std::unique_ptr<Project>> projects;
  std::map<std::string, Document> documents;
  std::map<std::string, Includer> includers;
  /// The document that was used last, and the one before it.
  std::array<std::string, 2> used;

  /// All documents with the same options share one.
  ProgramsByProject shared;
  /// Sweeps have their own, which go when the index is complete.
  ProgramsByProject sweeping;
  /// The files that have been edited since the programs were last asked.
  std::vector<std::string> edited;

  ide::SymbolIndex symbols;
  ide::ReferenceIndex references;
  /// The files that `references` last heard of.
  std::vector<std::string> listed;
  /// What each index still has to look at. Unset until the folders have been listed.
  std::optional<std::vector<std::string>> withoutSymbols;
  std::optional<std::vector<std::string>> withoutReferences;
};

} // namespace patois::project
