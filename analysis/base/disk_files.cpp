#include "analysis/base/disk_files.h"

#include "analysis/base/decode.h"
#include "analysis/base/spelling.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace patois {
namespace {

llvm::ErrorOr<std::string> readText(const std::string& path, const llvm::sys::fs::file_status& status) {
  if (!llvm::sys::fs::is_regular_file(status))
    return std::make_error_code(llvm::sys::fs::is_directory(status) ? std::errc::is_a_directory
                                                                    : std::errc::not_supported);
  if (const std::error_code error = checkSourceSize(status.getSize()))
    return error;
  const auto buffer = llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true);
  if (!buffer)
    return buffer.getError();
  return decodeSource(path, (*buffer)->getBuffer());
}

} // namespace

std::string normalPath(llvm::StringRef path) {
  llvm::SmallString<256> result(path);
  // This fails only when the current folder is gone, and then the path is as good as any.
  std::ignore = llvm::sys::fs::make_absolute(result);
  llvm::sys::path::remove_dots(result, true);
  llvm::sys::path::make_preferred(result);
  return usualSpelling(result);
}

void DiskFiles::load(Entry& entry, const std::string& path) {
  llvm::sys::fs::file_status status;
  entry.error = llvm::sys::fs::status(path, status);
  if (entry.error ||
      (entry.file && entry.modified == status.getLastModificationTime() && entry.size == status.getSize()))
    return;
  auto text = readText(path, status);
  entry.error = text.getError();
  if (entry.error)
    return;
  entry.modified = status.getLastModificationTime();
  entry.size = status.getSize();
  if (!entry.file || entry.file->text() != *text)
    entry.file = std::make_shared<SourceFile>(path, std::move(*text));
}

llvm::ErrorOr<std::shared_ptr<const SourceFile>> DiskFiles::read(llvm::StringRef path) {
  const std::string key = normalPath(path);
  const std::scoped_lock lock(mutex);
  Entry& entry = entries[key];
  if (!entry.isBuffer && !std::exchange(entry.isChecked, true))
    load(entry, key);
  if (entry.error)
    return entry.error;
  return entry.file;
}

void DiskFiles::setBuffer(llvm::StringRef path, std::string text) {
  const std::string key = normalPath(path);
  const std::scoped_lock lock(mutex);
  Entry& entry = entries[key];
  const bool isSame = entry.file && entry.file->text() == text;
  entry = {.file = isSame ? entry.file : std::make_shared<SourceFile>(key, std::move(text)), .isBuffer = true};
}

void DiskFiles::dropBuffer(llvm::StringRef path) {
  const std::scoped_lock lock(mutex);
  Entry& entry = entries[normalPath(path)];
  entry = {.file = entry.file};
}

void DiskFiles::setBuffer(std::shared_ptr<const SourceFile> file) {
  const std::scoped_lock lock(mutex);
  Entry& entry = entries[file->path()];
  entry = {.file = std::move(file), .isBuffer = true};
}

std::vector<std::string> DiskFiles::pathsRead() {
  const std::scoped_lock lock(mutex);
  std::vector<std::string> paths;
  for (const auto& entry : entries)
    if (entry.second.file)
      paths.push_back(entry.second.file->path());
  std::ranges::sort(paths);
  return paths;
}

DiskFiles::Changes DiskFiles::refresh() {
  const std::scoped_lock lock(mutex);
  Changes changes;
  for (auto& named : entries) {
    const llvm::StringRef path = named.first();
    Entry& entry = named.second;
    if (entry.isBuffer)
      continue;
    const auto [file, error] = std::pair(entry.file, entry.error);
    load(entry, path.str());
    entry.isChecked = true;
    if (entry.error != error)
      changes.areStructural = true;
    else if (entry.file != file)
      changes.edited.push_back(path.str());
  }
  return changes;
}

} // namespace patois
