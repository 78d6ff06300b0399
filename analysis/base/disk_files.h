// The file system as the user sees it: the disk, under the editor's unsaved buffers.
#pragma once

#include "analysis/base/source.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Chrono.h>

#include <mutex>

namespace patois {

/// Absolute and without `.` or `..`: the spelling that `SourceFile::path` has, so that a file has one.
std::string normalPath(llvm::StringRef path);

class DiskFiles final : public FileSystem {
public:
  /// Reads UTF-8, and UTF-16 with a byte order mark. Files over 64 MB are refused.
  llvm::ErrorOr<std::shared_ptr<const SourceFile>> read(llvm::StringRef path) override;

  /// From now on the path reads as this text, whether or not it exists on disk.
  void setBuffer(llvm::StringRef path, std::string text);
  void setBuffer(std::shared_ptr<const SourceFile> file);
  void dropBuffer(llvm::StringRef path);
  struct Changes {
    std::vector<std::string> edited;
    /// A file that was asked for has come or gone.
    bool areStructural = false;
  };
  /// A path is looked up on disk once, and again only by this call.
  Changes refresh();
  /// Of the files that were found, sorted.
  std::vector<std::string> pathsRead();

private:
  struct Entry {
    std::shared_ptr<const SourceFile> file;
    std::error_code error;
    llvm::sys::TimePoint<> modified;
    uint64_t size = 0;
    bool isChecked = false;
    bool isBuffer = false;
  };

  static void load(Entry& entry, const std::string& path);

  std::mutex mutex;
  llvm::StringMap<Entry> entries;
};

} // namespace patois
