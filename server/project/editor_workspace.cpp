#include "server/project/editor_workspace.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace patois::project {
namespace {

namespace paths = llvm::sys::path;
using Text = llvm::StringRef;

/// A program keeps what it has learnt of every version of a body, so it is replaced now and then.
constexpr unsigned mostRefreshes = 100;

/// Unrelated modules in one program slow each other's lookups, so a search starts a new one now and then.
constexpr unsigned mostSharedUnits = 300;

bool isHeader(Text path) { return llvm::is_contained({".h", ".slangh", ".hlsli"}, paths::extension(path)); }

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

/// The unit of the module that reads the file.
UnitId unitReading(const Opened& opened, const SourceFile& file) {
  const sema::Program& program = *opened.program;
  const auto reads = [&](UnitId unit) {
    return llvm::any_of(ide::parsedUnit(program, unit).text().files,
                        [&](const auto& read) { return read.get() == &file; });
  };
  if (const UnitId own = program.findUnit(file.path()); own && reads(own))
    return own;
  const auto& units = program.module(opened.module).units;
  const auto found = llvm::find_if(units, reads);
  return found == units.end() ? UnitId() : *found;
}

bool visitIn(const Opened& opened, const SourceFile& file, ide::Visitor visit) {
  const UnitId unit = unitReading(opened, file);
  // `visitEdited` may replace the program while the visitor runs.
  const auto program = opened.program;
  if (unit)
    visit({*program, opened.module, unit, file});
  return static_cast<bool>(unit);
}

} // namespace

void EditorWorkspace::forgetPrograms() {
  for (auto& [path, document] : documents)
    document.analysis = {};
}

void EditorWorkspace::configure(std::vector<std::string> newRoots, Settings newGiven, std::string newConfiguration) {
  forgetPrograms();
  projects.clear();
  roots = std::move(newRoots);
  given = std::move(newGiven);
  configuration = std::move(newConfiguration);
  refreshDisk(true);
  for (const std::string& root : roots)
    projectAt(root);
}

void EditorWorkspace::setText(const std::string& path, std::string text) {
  files.setBuffer(path, std::move(text));
  documents[path].file = *files.read(path);
  ++generation;
}

void EditorWorkspace::close(const std::string& path) {
  documents.erase(path);
  files.dropBuffer(path);
  projectOf(path).units().setEdited(path, false);
  refreshDisk(false);
}

void EditorWorkspace::refreshDisk(bool listing) {
  files.refresh();
  ++generation;
  unindexed.reset();
  if (!listing)
    return;
  forgetPrograms();
  for (auto& [root, project] : projects)
    project->forgetFiles();
}

void EditorWorkspace::abandonAnalysis() {
  const auto [oldRoots, oldGiven, oldConfiguration] = std::tuple(roots, given, configuration);
  std::map<std::string, std::string> texts;
  for (const auto& [path, document] : documents)
    if (document.file)
      texts[path] = document.file->text();
  std::construct_at(this, std::function(cancelled));
  configure(oldRoots, oldGiven, oldConfiguration);
  for (auto& [path, text] : texts)
    setText(path, std::move(text));
}

std::shared_ptr<const SourceFile> EditorWorkspace::read(const std::string& path) {
  auto file = files.read(path);
  return file ? *file : nullptr;
}

Project& EditorWorkspace::projectAt(const std::string& root) {
  auto& project = projects[root];
  if (!project) {
    const auto folder =
        llvm::find_if(roots, [&](const std::string& each) { return isInside(root, each) || isInside(each, root); });
    project = std::make_unique<Project>(root, files, given, folder == roots.end() ? root : *folder);
  }
  return *project;
}

Project& EditorWorkspace::projectOf(Text path) {
  const Text folder = paths::parent_path(path);
  const auto root = llvm::find_if(roots, [&](const std::string& each) { return isInside(folder, each); });
  return projectAt(Project::findRoot(folder).value_or(root == roots.end() ? folder.str() : *root));
}

std::string EditorWorkspace::configurationOf(const Project& project) const {
  const auto names = llvm::make_first_range(project.settings().configurations);
  return names.empty() || llvm::is_contained(names, configuration) ? configuration : *names.begin();
}

Diagnostics EditorWorkspace::settingsProblems() const {
  Diagnostics problems;
  for (const auto& [root, project] : projects)
    llvm::append_range(problems, project->settings().problems);
  return problems;
}

/// Walks up from a header through the files that name it, to the first source that really includes it.
std::string EditorWorkspace::contextOf(const SourceFile& file) {
  constexpr size_t mostCandidates = 32;
  if (!isHeader(file.path()))
    return file.path();
  Project& project = projectOf(file.path());
  std::vector<std::string> candidates{file.path()};
  for (size_t i = 0; i < std::min(candidates.size(), mostCandidates); ++i) {
    const std::string path = candidates[i];
    if (!isHeader(path)) {
      if (const auto opened = project.open(path, configurationOf(project)); opened && unitReading(*opened, file))
        return path;
      continue;
    }
    for (const std::string& other : project.shaderFiles())
      if (const auto text = read(other);
          text && text->text().contains(paths::filename(path)) && !llvm::is_contained(candidates, other))
        candidates.push_back(other);
  }
  return file.path();
}

bool EditorWorkspace::update(Analysis& analysis, const SourceFile& file, std::shared_ptr<sema::Program> reusable) {
  const auto& program = analysis.opened.program;
  const bool isCurrent = std::exchange(analysis.generation, generation) == generation;
  if (program &&
      (isCurrent || (++analysis.refreshes < mostRefreshes && program->refresh() && unitReading(analysis.opened, file))))
    return true;
  analysis.opened = {};
  analysis.refreshes = 0;
  if (analysis.context.empty())
    analysis.context = contextOf(file);
  Project& project = projectOf(analysis.context);
  if (documents.contains(file.path()))
    project.units().setEdited(file.path(), true);
  auto opened = project.open(analysis.context, configurationOf(project), std::move(reusable));
  if (opened)
    analysis.opened = std::move(*opened);
  if (analysis.context == file.path() || (opened && unitReading(analysis.opened, file)))
    return static_cast<bool>(opened);
  // The header is no longer included there.
  analysis = {.context = file.path()};
  return update(analysis, file);
}

bool EditorWorkspace::visit(const std::string& path, ide::Visitor visit) {
  const auto file = read(path);
  Analysis transient;
  Analysis& analysis = documents.contains(path) ? documents[path].analysis : transient;
  return file && update(analysis, *file) && visitIn(analysis.opened, *file, visit);
}

void EditorWorkspace::visitEdited(const SourceFile& file, std::string text, ide::Visitor visitor) {
  const std::string path = file.path();
  const auto document = documents.find(path);
  if (document == documents.end())
    return;
  files.setBuffer(path, std::move(text));
  ++generation;
  const auto restore = llvm::make_scope_exit([&] {
    files.setBuffer(document->second.file);
    ++generation;
  });
  visit(path, visitor);
}

std::vector<std::string> EditorWorkspace::allFiles() {
  std::vector<std::string> all;
  for (const std::string& root : roots)
    llvm::append_range(all, projectAt(root).shaderFiles());
  llvm::copy_if(llvm::make_first_range(documents), std::back_inserter(all), std::not_fn(worker::isJobFile));
  llvm::sort(all);
  all.erase(llvm::unique(all), all.end());
  return all;
}

bool EditorWorkspace::visitMentions(Text word, ide::Visitor visitor) {
  std::map<const Project*, std::shared_ptr<sema::Program>> shared;
  const std::vector<std::string> all = allFiles();
  const llvm::StringSet<> headers = shaderHeaders(all, files);
  for (const std::string& path : all) {
    if (cancelled())
      return false;
    if (path.ends_with(".h") && !headers.contains(paths::filename(path)) && !documents.contains(path))
      continue;
    const auto file = read(path);
    if (!file || !ide::containsWord(file->text(), word))
      continue;
    if (documents.contains(path)) {
      visit(path, visitor);
      continue;
    }
    Analysis analysis{.context = contextOf(*file)};
    auto& program = shared[&projectOf(analysis.context)];
    if ((analysis.context == path && path.ends_with(".h")) || !update(analysis, *file, program))
      continue;
    program = analysis.opened.program->unitCount() < mostSharedUnits ? analysis.opened.program : nullptr;
    visitIn(analysis.opened, *file, visitor);
  }
  return true;
}

std::vector<std::string> EditorWorkspace::filesNear(const SourceFile& file) {
  return projectOf(file.path()).shaderFiles();
}

size_t EditorWorkspace::indexSome(llvm::function_ref<bool()> shouldStop) {
  if (!unindexed) {
    unindexed = allFiles();
    llvm::erase_if(*unindexed, [](const std::string& path) { return path.ends_with(".h"); });
    symbols.keepOnly(*unindexed);
  }
  LanguageOptions options;
  llvm::cantFail(applyCompilerFlags(given.flags, "", options));
  for (; !unindexed->empty() && !shouldStop(); unindexed->pop_back())
    if (auto file = read(unindexed->back()))
      symbols.update(std::move(file), options);
  return unindexed->size();
}

const ide::SymbolIndex& EditorWorkspace::index(bool complete) {
  if (complete) {
    unindexed.reset();
    indexSome(cancelled);
  }
  return symbols;
}

llvm::Error EditorWorkspace::prepare(worker::Request& request) {
  for (const auto& [path, document] : documents)
    request.unsaved[path] = document.file->text();
  Project& project = projectOf(request.file);
  return project.prepare(request, configurationOf(project));
}

} // namespace patois::project
