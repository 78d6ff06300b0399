#include "analysis/syntax/unit_cache.h"

#include "analysis/syntax/parsed_unit.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::syntax {
namespace {

constexpr size_t mostVariants = 8;

bool isCurrent(const ParsedUnit& unit, const SourceFile& file, FileSystem& files) {
  return &unit.file() == &file && llvm::all_of(unit.text().probes, [&](const auto& probe) {
    const auto found = files.read(probe.first);
    return (found ? found->get() : nullptr) == probe.second;
  });
}

} // namespace

struct UnitCache::Variant {
  std::vector<std::string> includeFolders;
  std::vector<std::pair<std::string, std::string>> defines;
  std::mutex mutex;
  std::shared_ptr<const ParsedUnit> unit;
  Parser parser;
};

std::pair<std::shared_ptr<UnitCache::Variant>, bool> UnitCache::variantOf(llvm::StringRef path,
                                                                          const LanguageOptions& options) {
  const std::scoped_lock lock(mutex);
  Entry& entry = entries[path];
  auto& variants = entry.variants;
  const auto found = llvm::find_if(variants, [&](const auto& variant) {
    return variant->defines == options.defines && variant->includeFolders == options.includeFolders;
  });
  if (found != variants.end()) {
    std::rotate(found, found + 1, variants.end());
  } else {
    if (variants.size() == mostVariants)
      variants.erase(variants.begin());
    variants.push_back(std::make_shared<Variant>());
    variants.back()->includeFolders = options.includeFolders;
    variants.back()->defines = options.defines;
  }
  return {variants.back(), entry.edited};
}

llvm::ErrorOr<std::shared_ptr<const Unit>> UnitCache::load(llvm::StringRef path, const LanguageOptions& options) {
  auto file = files.read(path);
  if (!file)
    return file.getError();
  const auto [variant, edited] = variantOf((*file)->path(), options);
  const std::scoped_lock lock(variant->mutex);
  if (!variant->unit || !isCurrent(*variant->unit, **file, files))
    variant->unit = std::make_shared<ParsedUnit>(preprocess::expand(*file, options, files, search), variant->unit.get(),
                                                 variant->parser);
  if (!edited)
    variant->parser = {};
  return variant->unit;
}

void UnitCache::dropUnused() {
  for (auto& entry : entries)
    llvm::erase_if(entry.second.variants, [](const auto& variant) { return variant->unit.use_count() == 1; });
}

void UnitCache::setEdited(llvm::StringRef path, bool edited) {
  const std::scoped_lock lock(mutex);
  entries[path].edited = edited;
}

} // namespace patois::syntax
