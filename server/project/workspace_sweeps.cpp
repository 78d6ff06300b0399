// What goes through every file of the workspace: searches, and the two indexes.
#include "server/project/editor_workspace.h"

#include <llvm/Support/Path.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace patois::project {
namespace {

namespace paths = llvm::sys::path;
using Text = llvm::StringRef;

/// Thrown out of the indexing of one file, when the background has to give way.
struct Interrupted {};

/// The names of the headers that shaders include, directly or not. Any other `.h` file is C++.
llvm::StringSet<> shaderHeaders(llvm::ArrayRef<std::string> all, FileSystem& files) {
  std::multimap<Text, Text> unreached;
  std::vector<Text> pending;
  for (const std::string& path : all) {
    if (path.ends_with(".h"))
      unreached.emplace(paths::filename(path), path);
    else
      pending.emplace_back(path);
  }
  llvm::StringSet<> names;
  while (!pending.empty() && !unreached.empty()) {
    const auto file = files.read(pending.back());
    pending.pop_back();
    for (Text rest = file ? (*file)->text().split("include").second : ""; !rest.empty();
         rest = rest.split("include").second) {
      const Text spelled = rest.ltrim(" \t\"<").take_until([](char c) { return c == '"' || c == '>' || c == '\n'; });
      const Text name = paths::filename(spelled, paths::Style::windows);
      while (auto header = unreached.extract(name)) {
        names.insert(name);
        pending.push_back(header.mapped());
      }
    }
  }
  return names;
}

} // namespace

std::vector<std::string> EditorWorkspace::allFiles() {
  std::vector<std::string> all;
  for (const std::string& root : roots)
    llvm::append_range(all, projectAt(root).shaderFiles());
  llvm::copy_if(llvm::make_first_range(documents), std::back_inserter(all), std::not_fn(worker::isJobFile));
  llvm::sort(all);
  all.erase(llvm::unique(all), all.end());
  return all;
}

void EditorWorkspace::sweep(const std::string& path, ide::Visitor visit) {
  const auto open = documents.find(path);
  Document document{read(path), open == documents.end() ? "" : open->second.context};
  if (!document.file)
    return;
  if (document.context.empty())
    document.context = contextOf(*document.file, sweeping);

  const bool isForHost = path.ends_with(".h") && document.context == path && open == documents.end();
  if (!isForHost && visitIn(document, sweeping, visit))
    document.program->trim();
}

void EditorWorkspace::sweepMentions(Text word, const llvm::StringSet<>& skipped, ide::Visitor visit) {
  std::vector<std::string> all = allFiles();
  const llvm::StringSet<> headers = shaderHeaders(all, files);
  llvm::erase_if(all, [&](const std::string& path) {
    if (skipped.contains(path) ||
        (path.ends_with(".h") && !headers.contains(paths::filename(path)) && !documents.contains(path)))
      return true;
    const auto file = read(path);
    return !file ||
           !(ide::isWordCharacter(word.front()) ? ide::containsWord(file->text(), word) : file->text().contains(word));
  });

  for (const auto& [done, path] : llvm::enumerate(all)) {
    poll(done, all.size());
    sweep(path, visit);
  }
}

void EditorWorkspace::visitMentions(Text word, ide::Visitor visit) { sweepMentions(word, {}, visit); }

/// Tells the index of every change, so that what it calls current is.
void EditorWorkspace::catchUpReferences() {
  const std::vector<std::string> before = std::exchange(listed, allFiles());
  std::vector<std::string> cameOrWent;
  std::ranges::set_symmetric_difference(before, listed, std::back_inserter(cameOrWent));
  for (const std::string& path : cameOrWent)
    references.noteListing(path);

  const llvm::StringSet<> headers = shaderHeaders(listed, files);
  for (const std::string& path : listed)
    if (const auto file = !path.ends_with(".h") || headers.contains(paths::filename(path)) ? read(path) : nullptr)
      references.noteText(file);
  for (const std::string& path : references.editedFiles())
    sweep(path, [&](const ide::View& view) { references.noteDeclarations(view); });
}

std::vector<ide::Use> EditorWorkspace::usesOf(const ide::Identity& declaration, Text word) {
  catchUpReferences();
  sweepMentions(word, references.currentFiles(), [&](const ide::View& view) { references.update(view, [] {}); });
  return references.usesOf(declaration);
}

void EditorWorkspace::indexSymbols(llvm::function_ref<bool()> shouldStop) {
  if (!withoutSymbols) {
    withoutSymbols = allFiles();
    llvm::erase_if(*withoutSymbols, [](const std::string& path) { return path.ends_with(".h"); });
    symbols.keepOnly(*withoutSymbols);
  }
  LanguageOptions options;
  llvm::cantFail(applyCompilerFlags(given.flags, "", options));
  for (; !withoutSymbols->empty() && !shouldStop(); withoutSymbols->pop_back())
    if (auto file = read(withoutSymbols->back()))
      symbols.update(std::move(file), options);
}

const ide::SymbolIndex& EditorWorkspace::index(bool complete) {
  if (!complete)
    return symbols;
  withoutSymbols.reset();
  size_t done = 0;
  indexSymbols([&] {
    poll(done, done + withoutSymbols->size());
    ++done;
    return false;
  });
  return symbols;
}

void EditorWorkspace::indexReferences(llvm::function_ref<bool()> shouldStop) {
  catchUpReferences();
  if (!withoutReferences) {
    // Open documents are likely to change, so they come first, from the back. Headers come with what includes them.
    const llvm::StringSet<> current = references.currentFiles();
    withoutReferences.emplace(listed.rbegin(), listed.rend());
    llvm::erase_if(*withoutReferences,
                   [&](const std::string& path) { return isHeader(path) || current.contains(path); });
    for (const std::string& path : llvm::make_first_range(documents))
      if (std::erase(*withoutReferences, path) > 0)
        withoutReferences->push_back(path);
  }

  const auto giveWay = [&] {
    if (shouldStop())
      throw Interrupted();
  };
  try {
    for (; !withoutReferences->empty(); withoutReferences->pop_back()) {
      giveWay();
      sweep(withoutReferences->back(), [&](const ide::View& view) { references.update(view, giveWay); });
    }
  } catch (const Interrupted&) {
    return;
  }

  sweeping.clear();
  for (auto& [root, project] : projects)
    project->units().dropUnused();
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

size_t EditorWorkspace::indexSome(llvm::function_ref<bool()> shouldStop) {
  indexSymbols(shouldStop);
  if (!withoutSymbols->empty())
    return withoutSymbols->size() + symbols.files().size();
  indexReferences(shouldStop);
  return withoutReferences->size();
}

} // namespace patois::project
