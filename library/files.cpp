#include "library/files.h"

#include "analysis/base/decode.h"
#include "compiler/driver/loader.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace patois::library {

std::string SessionFiles::spellingOf(llvm::StringRef path) const {
  if (!readFile)
    return normalPath(path);
  llvm::SmallString<256> own(llvm::sys::path::convert_to_slash(path));
  llvm::sys::path::remove_dots(own, true, llvm::sys::path::Style::posix);
  return std::string(own);
}

llvm::ErrorOr<std::shared_ptr<const SourceFile>> SessionFiles::load(const std::string& path, const Entry& entry) const {
  if (!entry.given && !readFile)
    return DiskFiles().read(path);

  const std::optional<std::string> bytes = entry.given ? entry.given : readFile(path);
  if (!bytes)
    return std::make_error_code(std::errc::no_such_file_or_directory);
  llvm::ErrorOr<std::string> text = decodeSource(path, *bytes);
  if (!text)
    return text.getError();
  return std::make_shared<const SourceFile>(path, std::move(*text));
}

llvm::ErrorOr<std::shared_ptr<const SourceFile>> SessionFiles::read(llvm::StringRef path) {
  if (driver::isHiddenBySource(*this, path))
    return std::make_error_code(std::errc::no_such_file_or_directory);

  const std::string key = spellingOf(path);
  const std::scoped_lock lock(mutex);
  Entry& entry = entries[key];
  if (entry.isCurrent)
    return entry.file;

  auto now = load(key, entry);
  const bool isSame = now && entry.file && *entry.file && (*entry.file)->text() == (*now)->text();
  if (!isSame)
    entry.file = std::move(now);
  entry.isCurrent = true;
  return entry.file;
}

void SessionFiles::setSource(llvm::StringRef path, std::optional<std::string> bytes) {
  const std::scoped_lock lock(mutex);
  Entry& entry = entries[spellingOf(path)];
  entry.given = std::move(bytes);
  entry.isCurrent = false;
  ++changes;
}

void SessionFiles::noteChange(llvm::StringRef path) {
  const std::scoped_lock lock(mutex);
  if (const auto found = entries.find(spellingOf(path)); found != entries.end()) {
    found->second.isCurrent = false;
    ++changes;
  }
}

void SessionFiles::noteChangeOfAll() {
  const std::scoped_lock lock(mutex);
  for (auto& [path, entry] : entries)
    entry.isCurrent = false;
  ++changes;
}

} // namespace patois::library
