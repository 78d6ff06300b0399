// The one way from files to a checked and linked module.
#pragma once

#include "analysis/base/disk_files.h"
#include "analysis/syntax/unit_cache.h"
#include "compiler/driver/linking.h"

#include <set>

namespace patois::driver {

class Loader {
public:
  /// The units must show what `append` adds.
  Loader(FileSystem& files, syntax::UnitSource& units, Append append)
      : files(files), units(units), append(std::move(append)) {}

  /// An error means that the inputs cannot be read or linked. Errors in the code are the compilation's diagnostics.
  /// A later call makes a new compilation of the files as they were linked.
  llvm::Error load(const Inputs& inputs, LanguageOptions options);
  /// Takes up edits of those files, which have left the declarations as they were, and checks only what they changed.
  llvm::Error reload(const Inputs& inputs, llvm::ArrayRef<std::string> edited);

  /// Null before `load`.
  pipeline::Compilation* loaded() { return compilation ? &*compilation : nullptr; }

  /// Once it says so, checking stops early, and the compilation counts for nothing.
  std::function<bool()> cancelled;

private:
  llvm::Error open(const Inputs& inputs, const LanguageOptions& options);
  llvm::Error link(const Inputs& inputs, const LanguageOptions& options);

  FileSystem& files;
  syntax::UnitSource& units;
  Append append;
  std::optional<pipeline::Compilation> compilation;
  bool isLinked = false;
};

/// Whether the path is that of a compiled module whose source is beside it, and may be newer.
bool isHiddenBySource(FileSystem& files, llvm::StringRef path);

/// Notes each path that is asked for, whether or not it exists.
class NotedFiles final : public FileSystem {
public:
  NotedFiles(FileSystem& files, bool prefersSources) : files(files), prefersSources(prefersSources) {}
  llvm::ErrorOr<std::shared_ptr<const SourceFile>> read(llvm::StringRef path) override;
  std::set<std::string> paths;

private:
  FileSystem& files;
  bool prefersSources;
};

/// A loader with files of its own, from the disk.
struct DiskLoader {
  /// With `prefersSources`, a compiled module is absent when its source hides it.
  explicit DiskLoader(bool prefersSources = true);

  DiskFiles files;
  NotedFiles sources;
  syntax::UnitCache units{sources};
  Loader loader;
};

} // namespace patois::driver
