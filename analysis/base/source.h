// Source files, ranges in them, and the one interface through which analysis and compiler read files.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ErrorOr.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace patois {

/// Both start at 1. The column counts bytes.
struct LineColumn {
  uint32_t line = 0;
  uint32_t column = 0;
};

/// One immutable version of a file's text: UTF-8, without a byte order mark.
class SourceFile {
public:
  SourceFile(std::string path, std::string text);

  const std::string& path() const { return filePath; }
  llvm::StringRef text() const { return contents; }
  LineColumn lineColumn(uint32_t offset) const;
  uint32_t lineCount() const { return static_cast<uint32_t>(lineStarts.size()); }
  uint32_t lineStart(uint32_t line) const { return lineStarts[line - 1]; }
  /// The line without its end.
  llvm::StringRef lineText(uint32_t line) const;

private:
  std::string filePath;
  std::string contents;
  std::vector<uint32_t> lineStarts;
};

/// Bytes of a file. The file is kept alive by the unit that read it. A null file means "no place".
struct FileRange {
  const SourceFile* file = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;
  friend bool operator==(const FileRange&, const FileRange&) = default;
};

/// Thread-safe. An unchanged file is returned as the same object, so callers compare pointers to detect changes.
class FileSystem {
public:
  virtual ~FileSystem() = default;
  virtual llvm::ErrorOr<std::shared_ptr<const SourceFile>> read(llvm::StringRef path) = 0;
};

} // namespace patois
