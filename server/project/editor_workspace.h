// An editor's folders and open documents, with the programs that answer for them. Not thread-safe.
#pragma once

#include "analysis/base/disk_files.h"
#include "analysis/ide/workspace.h"
#include "server/project/project.h"

namespace patois::project {

class EditorWorkspace final : public ide::Workspace {
public:
  /// Long searches poll `cancelled`.
  explicit EditorWorkspace(std::function<bool()> cancelled = [] { return false; }) : cancelled(std::move(cancelled)) {}

  // Changes. Each voids every view.

  /// `configuration` names one of the projects' configurations; a project without it takes its first.
  void configure(std::vector<std::string> roots, Settings given, std::string configuration);
  void setText(const std::string& path, std::string text);
  void close(const std::string& path);
  /// Files on disk may have changed; with `listing`, some may have come or gone too.
  void refreshDisk(bool listing);
  /// Keeps only the documents' text and the settings. The rest is leaked, since a crash may have left it damaged.
  void abandonAnalysis();

  // Questions.

  /// An open document's text, or what is on disk; null when it cannot be read.
  std::shared_ptr<const SourceFile> read(const std::string& path);
  /// False when the file cannot be read. A header is seen through a file that includes it.
  bool visit(const std::string& path, ide::Visitor visit);
  /// Fills in the options and unsaved buffers for `request.file`.
  llvm::Error prepare(worker::Request& request);
  Diagnostics settingsProblems() const;
  Project& projectOf(llvm::StringRef path);
  std::string configurationOf(const Project& project) const;
  bool isListed(const std::string& path) { return std::ranges::binary_search(projectOf(path).shaderFiles(), path); }
  /// Indexes files until `shouldStop`. Returns how many are left.
  size_t indexSome(llvm::function_ref<bool()> shouldStop);

  bool visitMentions(llvm::StringRef word, ide::Visitor visit) override;
  void visitEdited(const SourceFile& file, std::string text, ide::Visitor visit) override;
  const ide::SymbolIndex& index(bool complete) override;
  std::vector<std::string> filesNear(const SourceFile& file) override;

private:
  struct Analysis {
    /// The file whose module is loaded: for a header, one that includes it.
    std::string context;
    Opened opened;
    uint64_t generation = 0;
    unsigned refreshes = 0;
  };

  struct Document {
    std::shared_ptr<const SourceFile> file;
    Analysis analysis;
  };

  Project& projectAt(const std::string& root);

  std::string contextOf(const SourceFile& file);
  bool update(Analysis& analysis, const SourceFile& file, std::shared_ptr<sema::Program> reusable = nullptr);
  std::vector<std::string> allFiles();
  void forgetPrograms();

  std::function<bool()> cancelled;
  std::vector<std::string> roots;
  Settings given;
  std::string configuration;
  DiskFiles files;
  std::map<std::string, std::unique_ptr<Project>> projects;
  std::map<std::string, Document> documents;

  /// Counts changes to any file.
  uint64_t generation = 1;
  ide::SymbolIndex symbols;
  /// Unset until the folders have been listed.
  std::optional<std::vector<std::string>> unindexed;
};

} // namespace patois::project
