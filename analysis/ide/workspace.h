// What features need beyond the file at hand. The server provides it.
#pragma once

#include "analysis/ide/reference_index.h"
#include "analysis/ide/symbols.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::ide {

using Visitor = llvm::function_ref<void(const View&)>;

class Workspace {
public:
  virtual ~Workspace() = default;

  // These three may take long, and throw when their request is cancelled.

  /// Visits every file of the workspace whose text has the word.
  virtual void visitMentions(llvm::StringRef word, Visitor visit) = 0;
  /// The uses of a declaration, which spell the word.
  virtual std::vector<Use> usesOf(const Identity& declaration, llvm::StringRef word) = 0;
  /// With `complete`, after indexing whatever is not yet.
  virtual const SymbolIndex& index(bool complete) = 0;

  /// Visits the file as if it had this text. Every earlier view is void afterwards, though not its file.
  void visitEdited(const SourceFile& file, std::string text, Visitor visitor) {
    const std::string path = file.path();
    withTexts({{path, std::move(text)}}, [&] { visit(path, visitor); });
  }
  /// Does the work while the files, by path, read as these texts. It voids views as `visitEdited` does.
  virtual void withTexts(const std::map<std::string, std::string>& texts, llvm::function_ref<void()> work) = 0;
  /// False when the file cannot be read. A header is seen through a file that includes it.
  virtual bool visit(const std::string& path, Visitor visit) = 0;
  /// The file as it reads now; null when it cannot be read.
  virtual std::shared_ptr<const SourceFile> read(const std::string& path) = 0;
  /// A C, C++ or CUDA file of the project that includes this one; empty when none does.
  virtual std::string hostIncluderOf(const SourceFile& file) = 0;
  /// The sources and headers of the file's project.
  virtual std::vector<std::string> filesNear(const SourceFile& file) = 0;
};

} // namespace patois::ide
