// A session's files: the host's strings, over its own file system or the disk.
#pragma once

#include "analysis/base/source.h"

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

namespace patois::library {

/// A file's bytes, or nothing when it does not exist.
using ReadFile = std::function<std::optional<std::string>(const std::string& path)>;

/// Each is read once, and again only after it is said to have changed.
class SessionFiles final : public FileSystem {
public:
  /// Without a function, it reads the disk.
  explicit SessionFiles(ReadFile readFile) : readFile(std::move(readFile)) {}

  llvm::ErrorOr<std::shared_ptr<const SourceFile>> read(llvm::StringRef path) override;

  /// The one spelling that a file has here.
  std::string spellingOf(llvm::StringRef path) const;
  bool areHosts() const { return static_cast<bool>(readFile); }

  /// Without bytes, the path is read as any other again.
  void setSource(llvm::StringRef path, std::optional<std::string> bytes);
  void noteChange(llvm::StringRef path);
  void noteChangeOfAll();
  /// Grows with every change.
  uint64_t version() const { return changes; }

private:
  struct Entry {
    llvm::ErrorOr<std::shared_ptr<const SourceFile>> file = nullptr;
    std::optional<std::string> given;
    bool isCurrent = false;
  };

  llvm::ErrorOr<std::shared_ptr<const SourceFile>> load(const std::string& path, const Entry& entry) const;

  ReadFile readFile;
  std::mutex mutex;
  std::map<std::string, Entry> entries;
  std::atomic<uint64_t> changes = 0;
};

} // namespace patois::library
