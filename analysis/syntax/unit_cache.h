// Hands out units, and makes a new one only when a file that it read has changed.
#pragma once

#include "analysis/preprocess/expanded.h"
#include "analysis/syntax/unit.h"

#include <llvm/ADT/StringMap.h>

#include <mutex>

namespace patois::syntax {

class UnitCache final : public UnitSource {
public:
  explicit UnitCache(FileSystem& files, preprocess::FileSearch search = {}) : files(files), search(std::move(search)) {}

  /// Every unit is a `ParsedUnit`.
  llvm::ErrorOr<std::shared_ptr<const Unit>> load(llvm::StringRef path, const LanguageOptions& options) override;
  /// A file that is being edited keeps its parser's tree, and is reparsed incrementally. The path is the file's own.
  void setEdited(llvm::StringRef path, bool edited);
  /// Frees the units that nobody else holds. No other thread may be using the cache.
  void dropUnused();

private:
  struct Variant;
  struct Entry {
    /// One for each set of defines and include folders, the latest used last.
    std::vector<std::shared_ptr<Variant>> variants;
    bool edited = false;
  };

  std::pair<std::shared_ptr<Variant>, bool> variantOf(llvm::StringRef path, const LanguageOptions& options);

  FileSystem& files;
  preprocess::FileSearch search;
  std::mutex mutex;
  llvm::StringMap<Entry> entries;
};

} // namespace patois::syntax
