#include "server/project/editor_workspace.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Path.h>

namespace patois::project {
namespace {

namespace paths = llvm::sys::path;
using Text = llvm::StringRef;

} // namespace

bool isHeader(Text path) {
  return llvm::is_contained({".h", ".slangh", ".hlsli", ".fxh", ".ush"}, paths::extension(path));
}

void EditorWorkspace::noteEdit(const std::string& path) {
  if (!llvm::is_contained(edited, path))
    edited.push_back(path);
}

void EditorWorkspace::applyEdits() {
  if (edited.empty())
    return;
  for (const ProgramsByProject* each : {&shared, &sweeping})
    for (const Programs& programs : llvm::make_second_range(*each))
      for (const auto& program : programs)
        program->refresh(edited);
  edited.clear();
}

void EditorWorkspace::forgetPrograms() {
  shared.clear();
  sweeping.clear();
  for (auto& [path, document] : documents)
    document = {document.file};
}

void EditorWorkspace::configure(std::vector<std::string> newRoots, Settings newGiven, std::string newConfiguration) {
  forgetPrograms();
  projects.clear();
  references = {};
  roots = std::move(newRoots);
  given = std::move(newGiven);
  configuration = std::move(newConfiguration);
  refreshDisk(true);
  for (const std::string& root : roots)
    projectAt(root);
}

void EditorWorkspace::setText(const std::string& path, std::string text) {
  if (!files.read(path))
    forgetPrograms();
  if (!documents.contains(path))
    projectOf(path).units().setEdited(path, true);

  files.setBuffer(path, std::move(text));
  documents[path].file = read(path);
  references.noteText(documents[path].file);
  noteEdit(path);
}

void EditorWorkspace::close(const std::string& path) {
  documents.erase(path);
  if (!includers[path].isChosen)
    includers.erase(path);
  files.dropBuffer(path);
  Project& project = projectOf(path);
  project.units().setEdited(path, false);
  refreshDisk(false);

  for (const auto& program : shared[&project])
    program->trim();
}

bool EditorWorkspace::refreshDisk(bool listing) {
  const DiskFiles::Changes changes = files.refresh();
  llvm::append_range(edited, changes.edited);
  if (listing || changes.areStructural)
    forgetPrograms();
  if (listing)
    for (auto& [root, project] : projects)
      project->forgetFiles();

  withoutSymbols.reset();
  withoutReferences.reset();
  return listing || changes.areStructural || !changes.edited.empty();
}

std::unique_ptr<EditorWorkspace> EditorWorkspace::successor() const {
  auto next = std::make_unique<EditorWorkspace>(poll);
  next->configure(roots, given, configuration);
  next->includers = includers;
  for (const auto& [path, document] : documents)
    if (document.file)
      next->setText(path, document.file->text().str());
  return next;
}

std::shared_ptr<const SourceFile> EditorWorkspace::read(const std::string& path) {
  auto file = files.read(path);
  return file ? *file : nullptr;
}

const std::string& EditorWorkspace::baseOf(const std::string& root) const {
  const auto folder =
      llvm::find_if(roots, [&](const std::string& each) { return isInside(root, each) || isInside(each, root); });
  return folder == roots.end() ? root : *folder;
}

Project& EditorWorkspace::projectAt(const std::string& root) {
  auto& project = projects[root];
  if (!project)
    project = std::make_unique<Project>(root, files, given, baseOf(root));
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

llvm::ErrorOr<Opened> EditorWorkspace::open(const std::string& path, ProgramsByProject& programs) {
  applyEdits();
  Project& project = projectOf(path);
  return project.open(path, configurationOf(project), &programs[&project]);
}

bool EditorWorkspace::visitIn(Document& document, ProgramsByProject& programs, ide::Visitor visit) {
  const std::shared_ptr<const SourceFile> file = read(document.file->path());
  if (document.context.empty())
    document.context = contextOf(*file, programs);

  const auto opened = open(document.context, programs);
  if (const UnitId unit = opened ? unitReading(*opened, *file) : UnitId()) {
    document.program = opened->program;
    visit({*opened->program, opened->module, unit, *file});
    return true;
  }
  // The header is no longer included there.
  const std::string old = std::exchange(document.context, contextOf(*file, programs));
  return document.context != old && visitIn(document, programs, visit);
}

bool EditorWorkspace::visit(const std::string& path, ide::Visitor visit) {
  Document closed{read(path)};
  const auto open = documents.find(path);
  return closed.file && visitIn(open == documents.end() ? closed : open->second, shared, visit);
}

void EditorWorkspace::withTexts(const std::map<std::string, std::string>& texts, llvm::function_ref<void()> work) {
  std::vector<std::shared_ptr<const SourceFile>> originals;
  const auto restore = llvm::make_scope_exit([&] {
    for (const auto& original : originals) {
      files.setBuffer(original);
      if (!documents.contains(original->path()))
        files.dropBuffer(original->path());
      noteEdit(original->path());
    }
  });
  for (const auto& [path, text] : texts)
    if (auto original = read(path)) {
      originals.push_back(std::move(original));
      files.setBuffer(path, text);
      noteEdit(path);
    }
  work();
}

std::vector<std::string> EditorWorkspace::filesNear(const SourceFile& file) {
  return projectOf(file.path()).shaderFiles();
}

llvm::Error EditorWorkspace::prepare(worker::Request& request, CompilerFlags own) {
  for (const auto& [path, document] : documents)
    request.unsaved[path] = document.file->text();
  Project& project = projectOf(request.file);
  applyEdits();
  if (own.empty())
    return project.prepare(request, configurationOf(project), &shared[&project]);

  Settings settings = given;
  settings.flags.insert(settings.flags.begin(), own.begin(), own.end());
  return Project(project.root(), files, std::move(settings), baseOf(project.root()))
      .prepare(request, configurationOf(project));
}

std::vector<std::string> EditorWorkspace::optionWords(const Project& project) const {
  std::vector<std::string> words;
  for (const auto& [name, value] : given.flags) {
    words.push_back(name);
    if (name == "-I" && !paths::is_absolute(value))
      words.push_back(normalPath(baseOf(project.root()) + "/" + value));
    else if (!value.empty())
      words.push_back(value);
  }
  return words;
}

} // namespace patois::project
