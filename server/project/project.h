// A folder of shaders: its settings, its files, and where its imports are found when nothing says.
#pragma once

#include "analysis/sema/program.h"
#include "analysis/syntax/unit_cache.h"
#include "server/project/settings.h"
#include "server/worker/protocol.h"

#include <mutex>

namespace patois::project {

struct Opened {
  std::shared_ptr<sema::Program> program;
  ModuleId module;
};

/// One program for each set of options, the latest used last. For one thread and one project.
using Programs = std::vector<std::shared_ptr<sema::Program>>;

/// Thread-safe. It must outlive the programs that it opens.
class Project {
public:
  /// `given` comes from the command line or the editor. It overrides the settings file, and its folders start at
  /// `base`.
  Project(std::string root, FileSystem& files, Settings given, std::string base);

  /// The nearest folder at or above `folder` that has a settings file.
  static std::optional<std::string> findRoot(llvm::StringRef folder);

  /// Loads the file's module into the program that has its options, or into a new one.
  llvm::ErrorOr<Opened> open(llvm::StringRef path, llvm::StringRef configuration, Programs* shared = nullptr);
  /// Gives the request options under which the worker, which knows no project, loads the same files as `open`.
  llvm::Error prepare(worker::Request& request, llvm::StringRef configuration, Programs* shared = nullptr);

  /// `ide::diagnose` for the project's target, with hints for files that were not found.
  Diagnostics diagnose(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled = {}) const;
  std::optional<Language> target() const { return given.target ? given.target : stored.target; }
  /// The same among those that patois compiles shaders for; SPIR-V for any other.
  Target shaderTarget() const;

  /// From the settings, over the style files above the file, over what an editor `asks` for.
  llvm::Expected<format::Style> styleFor(llvm::StringRef path, const format::Style& asks = {}) const;

  syntax::UnitCache& units() { return cache; }
  const std::string& root() const { return rootFolder; }
  const Settings& settings() const { return stored; }
  /// With `/` between folders.
  std::string relativePath(llvm::StringRef path) const;

  /// The sources and headers that the settings do not exclude, sorted.
  const std::vector<std::string>& shaderFiles() const { return filesEndingIn(""); }
  /// The same for C, C++ and CUDA, but for `.h`.
  const std::vector<std::string>& hostFiles() const { return filesEndingIn(".cpp"); }
  /// Files have been made or removed. No other thread may be using the project.
  void forgetFiles() { listings.clear(); }
  /// A file that is neither beside `importer` nor in an include folder: from SlangPy, from the Slang installation, or
  /// the nearest in the workspace.
  std::optional<std::string> search(llvm::StringRef relativePath, llvm::StringRef importer) const;

private:
  /// An unknown configuration adds nothing.
  CompilerFlags storedFlagsFor(llvm::StringRef path, llvm::StringRef configuration) const;
  /// `usesSlangPy` adds the defaults that SlangPy compiles with.
  LanguageOptions optionsFor(llvm::StringRef path, llvm::StringRef configuration, bool usesSlangPy) const;
  std::shared_ptr<sema::Program> programFor(LanguageOptions options, Programs& programs);
  const std::vector<std::string>& libraryFolders() const;
  /// The usual endings of shaders share one list, and so do those of C++.
  const std::vector<std::string>& filesEndingIn(llvm::StringRef extension) const;
  void hintAtCase(Diagnostic& missing) const;

  std::string rootFolder;
  FileSystem& files;
  Settings stored;
  Settings given;
  std::string base;
  syntax::UnitCache cache;

  mutable std::map<std::string, std::vector<std::string>> listings;
  mutable std::once_flag discovered;
  mutable std::vector<std::string> libraries;
  mutable std::mutex mutex;
  /// The folders in which `search` has found files.
  mutable std::vector<std::string> found;
};

bool isInside(llvm::StringRef path, llvm::StringRef folder);

struct Listing {
  /// Sorted.
  std::vector<std::string> files;
  /// The folders that could not be read, and why.
  std::vector<std::pair<std::string, std::error_code>> unreadable;
};

/// Shader sources and headers below a folder, or the files of another ending. Hidden folders and Python environments
/// are left out.
Listing listShaderFiles(llvm::StringRef folder, llvm::StringRef otherExtension = "");

} // namespace patois::project
