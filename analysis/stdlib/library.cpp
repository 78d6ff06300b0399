#include "analysis/stdlib/library.h"

#include "analysis/stdlib/index.h"

#include <algorithm>
#include <mutex>

namespace patois::stdlib {

std::vector<std::shared_ptr<const syntax::Unit>> find(llvm::StringRef key) {
  const auto entries = std::ranges::equal_range(indexEntries(), std::string_view(key), {}, &IndexEntry::key);
  if (entries.empty())
    return {};

  static std::mutex mutex;
  static std::vector<std::shared_ptr<const SourceFile>> files(embeddedFiles().size());
  static std::vector<std::shared_ptr<const syntax::Unit>> parsed(indexEntries().size());
  const std::scoped_lock lock(mutex);
  std::vector<std::shared_ptr<const syntax::Unit>> units;
  for (const IndexEntry& entry : entries) {
    auto& file = files[entry.file];
    if (!file) {
      const EmbeddedFile& embedded = embeddedFiles()[entry.file];
      file =
          std::make_shared<SourceFile>(folderName.str() + "/" + std::string(embedded.name), std::string(embedded.text));
    }
    auto& unit = parsed[&entry - indexEntries().data()];
    if (!unit)
      unit = syntax::parseFragment(file, entry.begin, entry.end);
    units.push_back(unit);
  }
  return units;
}

std::vector<llvm::StringRef> names() {
  std::vector<llvm::StringRef> keys;
  for (const IndexEntry& entry : indexEntries())
    if (keys.empty() || keys.back() != llvm::StringRef(entry.key))
      keys.emplace_back(entry.key);
  return keys;
}

} // namespace patois::stdlib
