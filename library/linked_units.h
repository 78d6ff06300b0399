// The session's units as one shader sees them: some with the text that links them, and each as it first was.
#pragma once

#include "analysis/syntax/unit_cache.h"

#include <map>

namespace patois::library {

using LoadedUnit = llvm::ErrorOr<std::shared_ptr<const syntax::Unit>>;

class LinkedUnits final : public syntax::UnitSource, FileSystem {
public:
  /// The units are those of the files.
  LinkedUnits(FileSystem& files, syntax::UnitSource& shared) : files(files), shared(shared) {}

  /// Gives the same for a path until `forget`, so that a compile is not disturbed by a change in its course.
  LoadedUnit load(llvm::StringRef path, const LanguageOptions& options) override;
  void forget(llvm::ArrayRef<std::string> paths);
  void append(llvm::StringRef path, const std::string& text);

  /// All that `load` has been asked for, whether or not it exists.
  const std::map<std::string, LoadedUnit>& loaded() const { return kept; }
  /// As the files are now. Another thread may be in `load` meanwhile.
  LoadedUnit current(llvm::StringRef path, const LanguageOptions& options);

private:
  struct Addition {
    std::string text;
    std::shared_ptr<const SourceFile> original;
    std::shared_ptr<const SourceFile> whole;
  };

  llvm::ErrorOr<std::shared_ptr<const SourceFile>> read(llvm::StringRef path) override;
  bool hasAddition(llvm::StringRef path);

  FileSystem& files;
  syntax::UnitSource& shared;
  syntax::UnitCache own{*this};
  std::map<std::string, LoadedUnit> kept;

  std::mutex mutex;
  /// By the file's own path.
  std::map<std::string, Addition> additions;
};

} // namespace patois::library
