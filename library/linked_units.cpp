#include "library/linked_units.h"

namespace patois::library {

llvm::ErrorOr<std::shared_ptr<const SourceFile>> LinkedUnits::read(llvm::StringRef path) {
  const auto file = files.read(path);
  const std::scoped_lock lock(mutex);
  const auto found = file ? additions.find((*file)->path()) : additions.end();
  if (found == additions.end())
    return file;

  Addition& addition = found->second;
  if (std::exchange(addition.original, *file) != *file)
    addition.whole = std::make_shared<SourceFile>((*file)->path(), (*file)->text().str() + addition.text);
  return addition.whole;
}

bool LinkedUnits::hasAddition(llvm::StringRef path) {
  const auto file = files.read(path);
  const std::scoped_lock lock(mutex);
  return file && additions.contains((*file)->path());
}

void LinkedUnits::append(llvm::StringRef path, const std::string& text) {
  kept.clear();
  const auto file = files.read(path);
  const std::scoped_lock lock(mutex);
  Addition& addition = additions[file ? (*file)->path() : path.str()];
  addition = {addition.text + text};
}

LoadedUnit LinkedUnits::current(llvm::StringRef path, const LanguageOptions& options) {
  return hasAddition(path) ? own.load(path, options) : shared.load(path, options);
}

LoadedUnit LinkedUnits::load(llvm::StringRef path, const LanguageOptions& options) {
  const auto file = files.read(path);
  const std::string key = file ? (*file)->path() : path.str();
  if (const auto found = kept.find(key); found != kept.end())
    return found->second;
  return kept.emplace(key, current(key, options)).first->second;
}

void LinkedUnits::forget(llvm::ArrayRef<std::string> paths) {
  for (const std::string& path : paths)
    kept.erase(path);
}

} // namespace patois::library
