#include "analysis/ide/reference_index.h"

#include "analysis/ide/mentions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/Path.h>

namespace patois::ide {
namespace {

using Text = llvm::StringRef;

Text pathOf(const Identity& declaration) { return declaration.file ? Text(declaration.file->path()) : Text(); }

/// `This`, for one, refers to a type without naming it.
bool spellsName(const View& view, const Occurrence& occurrence, const Decl& decl) {
  const uint32_t position = nodeAt(view.program, occurrence.place).focus.begin;
  const Token& token = view.expanded().tokens[view.parsed().tokenIndex(occurrence.place.tree, position)];
  return decl.kind == DeclKind::Constructor || !token.isWord() || token.is(decl.name.text());
}

} // namespace

ReferenceIndex::SymbolId ReferenceIndex::symbolFor(const Identity& declaration) {
  std::vector<Anchor>& known = anchors[pathOf(declaration)];
  const auto here = std::ranges::equal_range(known, declaration.offset, {}, &Anchor::offset);
  if (const auto found = std::ranges::find(here, declaration.name, &Anchor::name); found != here.end())
    return found->symbol;
  return known.insert(here.end(), {declaration.offset, declaration.name, SymbolId(symbolCount++)})->symbol;
}

void ReferenceIndex::update(const View& view, llvm::function_ref<void()> poll) {
  sema::Program& program = view.program;
  Entry entry{.files = view.expanded().files, .missesFile = hasErrors(view.expanded().diagnostics)};
  for (const auto& file : entry.files)
    versions.try_emplace(file->path(), file);

  llvm::DenseMap<DeclId, SymbolId> symbols;
  for (uint32_t number = 0; number < view.treeCount(); ++number) {
    poll();
    for (const Occurrence& occurrence : view.occurrences(number)) {
      const DeclId named = namedBy(program, occurrence);
      const auto file =
          llvm::find_if(entry.files, [&](const auto& each) { return each.get() == occurrence.range.file; });
      if (isFileLocal(program[named]) || file == entry.files.end() || !spellsName(view, occurrence, program[named]))
        continue;
      SymbolId& symbol = symbols[named];
      if (!symbol)
        symbol = symbolFor(identityOf(program, named));
      const auto fileIndex = static_cast<uint16_t>(file - entry.files.begin());
      entry.mentions.push_back({symbol, occurrence.range.begin, occurrence.range.end, fileIndex, occurrence.declares});
    }
  }
  std::ranges::sort(entry.mentions, std::less(), &Mention::symbol);
  entry.mentions.shrink_to_fit();

  entry.namesRead = program.namesReadBy(view.module);
  const auto digest = program.digestOf(view.unit);
  entry.digest.assign(digest.begin(), digest.end());
  for (const sema::FileLink& link : program.linksOf(view.unit)) {
    entry.missesFile |= !link.target;
    if (link.target)
      entry.links.emplace_back(program.unit(link.target).file().path());
  }
  entries[view.parsed().file().path()] = std::move(entry);
}

/// What lies before or after all the changes keeps its symbol. Whatever uses any other is out of date.
void ReferenceIndex::moveAnchors(const SourceFile& before, const SourceFile& after) {
  const Text old = before.text();
  const Text now = after.text();
  const size_t start = std::ranges::mismatch(old, now).in1 - old.begin();
  size_t kept = 0;
  while (start + kept < std::min(old.size(), now.size()) && old[old.size() - 1 - kept] == now[now.size() - 1 - kept])
    ++kept;

  std::vector<SymbolId> lost;
  std::vector<Anchor> moved;
  for (Anchor anchor : anchors[before.path()]) {
    if (anchor.offset >= start && anchor.offset < old.size() - kept) {
      lost.push_back(anchor.symbol);
      continue;
    }
    if (anchor.offset >= start)
      anchor.offset = static_cast<uint32_t>(anchor.offset + now.size() - old.size());
    moved.push_back(anchor);
  }
  anchors[before.path()] = std::move(moved);

  for (const SymbolId symbol : lost)
    for (auto& [path, entry] : entries)
      entry.isCurrent =
          entry.isCurrent && !std::ranges::binary_search(entry.mentions, symbol, std::less(), &Mention::symbol);
}

void ReferenceIndex::noteText(const std::shared_ptr<const SourceFile>& file) {
  const auto before = std::exchange(versions[file->path()], file);
  if (!before || before == file)
    return;
  moveAnchors(*before, *file);

  const auto isThis = [&](const auto& read) { return read->path() == file->path(); };
  bool isRead = false;
  for (auto& [path, entry] : entries) {
    if (llvm::none_of(entry.files, isThis))
      continue;
    isRead = entry.isEdited = true;
    entry.isCurrent = false;
  }
  if (!isRead)
    outdateImporters(file->path());
}

void ReferenceIndex::noteListing(Text changed) {
  namespace paths = llvm::sys::path;
  const auto isNamesake = [&](Text other) { return paths::filename(other) == paths::filename(changed); };
  entries.erase(changed.str());

  std::vector<std::string> affected;
  for (const auto& [path, entry] : entries)
    if (entry.missesFile || llvm::any_of(entry.links, [&](Name link) { return isNamesake(link.text()); }) ||
        llvm::any_of(entry.files, [&](const auto& file) { return isNamesake(file->path()); }))
      affected.push_back(path);
  // A link that leads elsewhere now shows in no digest.
  for (const std::string& path : affected) {
    entries[path].isCurrent = false;
    entries[path].isEdited = true;
    entries[path].digest.clear();
  }
}

void ReferenceIndex::outdateImporters(Text changed) {
  llvm::DenseMap<Name, std::vector<Name>> importers;
  std::vector<Name> pending{Name(changed)};
  for (const auto& [path, entry] : entries)
    for (const Name link : entry.links) {
      importers[link].emplace_back(path);
      // A file that has not been indexed yet may import anything.
      if (versions.contains(link.text()) && !entries.contains(link.str()))
        pending.push_back(link);
    }

  for (llvm::DenseSet<Name> seen; !pending.empty();) {
    const Name next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second)
      continue;
    if (const auto entry = entries.find(next.str()); entry != entries.end())
      entry->second.isCurrent = false;
    llvm::append_range(pending, importers.lookup(next));
  }
}

std::vector<std::string> ReferenceIndex::editedFiles() const {
  std::vector<std::string> paths;
  for (const auto& [path, entry] : entries)
    if (entry.isEdited)
      paths.push_back(path);
  return paths;
}

void ReferenceIndex::noteDeclarations(const View& view) {
  const std::string& path = view.parsed().file().path();
  Entry& entry = entries[path];
  auto changed = view.program.digestOf(view.unit);
  const auto before = std::exchange(entry.digest, {changed.begin(), changed.end()});
  entry.isEdited = entry.isCurrent = false;
  for (const auto& [name, hash] : before)
    if (const auto [now, isGone] = changed.try_emplace(name); !isGone && now->second == hash)
      changed.erase(now);

  if (changed.contains(Name()))
    outdateImporters(path);
  if (changed.empty())
    return;
  const auto hasChanged = [&](Name name) { return changed.contains(name); };
  for (auto& [otherPath, other] : entries)
    other.isCurrent = other.isCurrent && llvm::none_of(other.namesRead, hasChanged);
}

llvm::StringSet<> ReferenceIndex::currentFiles() const {
  llvm::StringSet<> paths;
  for (const auto& [path, entry] : entries)
    if (entry.isCurrent)
      for (const auto& file : entry.files)
        paths.insert(file->path());
  return paths;
}

std::vector<Use> ReferenceIndex::usesOf(const Identity& declaration) const {
  std::vector<Use> uses;
  const auto known = anchors.find(pathOf(declaration));
  if (known == anchors.end())
    return uses;
  const auto anchor = llvm::find_if(known->second, [&](const Anchor& each) {
    return each.offset == declaration.offset && each.name == declaration.name;
  });
  if (anchor == known->second.end())
    return uses;

  for (const auto& [path, entry] : entries) {
    if (!entry.isCurrent)
      continue;
    for (const Mention& mention :
         std::ranges::equal_range(entry.mentions, anchor->symbol, std::less(), &Mention::symbol))
      uses.push_back({{entry.files[mention.file].get(), mention.begin, mention.end}, mention.declares});
  }
  return uses;
}

} // namespace patois::ide
