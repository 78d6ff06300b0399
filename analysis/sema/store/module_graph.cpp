// Loads modules: follows `import`, `__include` and `implementing`, and works out who sees whom.
#include "analysis/sema/store/module_graph.h"

#include "analysis/base/module_file.h"
#include "analysis/base/same_file.h"
#include "analysis/sema/store/unit_shape.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace patois::sema {
namespace {

using UnitPointer = std::shared_ptr<const syntax::Unit>;

constexpr Message<Name> missingFile{1, "cannot find a file for '{0}'"};
constexpr Message<Name> importCycle{38200, "'{0}' imports itself, directly or through other modules"};
constexpr Message<Name> notImplementing{30500,
                                        "'{0}' is included, so it must start with an 'implementing' declaration"};
constexpr Message<Name> includesModule{30501, "'{0}' is a module of its own: use 'import', not '__include'"};
constexpr Message<Name> importsPart{30503, "'{0}' implements part of another module: import that module instead"};
constexpr Message<Name> implementsOther{30502, "'{0}' says that it implements another module than this one"};
constexpr Message<Name> implementsPart{30505, "'{0}' is only a part of a module: name that module instead"};

/// What is left of a module's name without its folders and its ending, whatever the case.
std::string simpleName(Name module) {
  StringRef name = module.text();
  name.consume_back(".slang");
  std::string simple = name.substr(name.find_last_of("./\\") + 1).lower();
  std::ranges::replace(simple, '-', '_');
  return simple;
}

NodeId findDeclaration(const syntax::Tree& tree, Kind kind) {
  const auto top = tree.list(tree.root, syntax::Body);
  const auto* found = llvm::find_if(top, [&](NodeId node) { return tree[node].kind == kind; });
  return found == top.end() ? NodeId() : *found;
}

llvm::SmallVector<std::string, 2> fileNamesFor(const syntax::Node& link) {
  std::string name = link.name.str();
  std::ranges::replace(name, '\\', '/');
  const StringRef text = link.name.text();
  if (link.has(syntax::Quoted) && (text.ends_with(".slang") || text.ends_with(".slangh") || isModuleFile(text)))
    return {name};
  if (!link.has(syntax::Quoted))
    std::ranges::replace(name, '.', '/');
  llvm::SmallVector<std::string, 2> names{name + ".slang"};
  std::ranges::replace(name, '_', '-');
  if (name + ".slang" != names[0])
    names.push_back(name + ".slang");
  if (link.has(syntax::Quoted) && llvm::sys::path::has_extension(name))
    names.push_back(link.name.str());
  return names;
}

/// Where a link's source may be, or else its compiled module, nearest first.
std::vector<std::string> pathsFor(const syntax::Node& link, llvm::ArrayRef<StringRef> folders, bool areCompiled) {
  std::vector<std::string> paths;
  for (const StringRef folder : folders)
    for (const StringRef name : fileNamesFor(link)) {
      llvm::SmallString<256> path(llvm::sys::path::is_absolute(name) ? "" : folder);
      llvm::sys::path::append(path, name);
      llvm::sys::path::remove_dots(path, true);
      if (areCompiled)
        llvm::sys::path::replace_extension(path, moduleEnding);
      if (!areCompiled || (link.kind == Kind::Import && name.ends_with(".slang")))
        paths.emplace_back(path);
    }
  return paths;
}

std::string whereItIsNot(const std::string& name, llvm::ArrayRef<StringRef> folders) {
  std::string list;
  for (const StringRef folder : folders)
    list += (list.empty() ? "'" : ", '") + (folder.empty() ? "." : folder.str()) + "'";
  return "looked for '" + name + "' in " + list + "; add its folder with -I or in patois.json";
}

UnitPointer findFile(ModuleGraph& graph, const syntax::Node& link, StringRef importer, std::string* searched) {
  llvm::SmallVector<StringRef, 8> folders{llvm::sys::path::parent_path(importer)};
  llvm::append_range(folders, graph.options.includeFolders);
  const std::vector<std::string> sources = pathsFor(link, folders, false);
  const std::vector<std::string> compiled = pathsFor(link, folders, true);
  std::string unreadable;
  const auto loadFirst = [&](llvm::ArrayRef<std::string> paths) -> UnitPointer {
    for (const std::string& path : paths) {
      const auto unit = graph.source.load(path, graph.options);
      if (unit)
        return *unit;
      if (unit.getError() != std::errc::no_such_file_or_directory && unit.getError() != std::errc::not_a_directory)
        unreadable = "cannot read '" + path + "': " + unit.getError().message();
    }
    return nullptr;
  };

  // A build takes a compiled module before its source. Whoever searches a workspace is working on its sources.
  if (auto unit = graph.importSearch ? nullptr : loadFirst(compiled))
    return unit;
  if (auto unit = loadFirst(sources))
    return unit;
  if (auto unit = graph.importSearch ? loadFirst(compiled) : nullptr)
    return unit;
  for (const std::string& name : fileNamesFor(link))
    if (const auto path = graph.importSearch ? graph.importSearch(name, importer) : std::nullopt)
      if (auto unit = loadFirst(*path))
        return unit;

  if (searched)
    *searched = !unreadable.empty() ? unreadable : whereItIsNot(fileNamesFor(link)[0], folders);
  return nullptr;
}

UnitPointer findLinked(ModuleGraph& graph, UnitId id, NodeId node, std::string* searched) {
  const UnitState& unit = graph.units[id];
  const syntax::Node& link = unit.loaded->tree(0)[node];
  const UnitState& primary = graph.units[graph.modules[unit.module].units[0]];

  // An `import` in an included header is relative to that header.
  UnitPointer file = findFile(graph, link, unit.loaded->rangeOf(0, link.focus).file->path(), searched);
  if (!file)
    file = findFile(graph, link, unit.loaded->file().path(), nullptr);
  if (!file && link.kind == Kind::Include)
    file = findFile(graph, link, primary.loaded->file().path(), nullptr);
  return file;
}

UnitId unitIn(const ModuleGraph& graph, ModuleId module, const syntax::Unit& file) {
  for (const UnitId id : graph.unitsByPath.lookup(file.file().path()))
    if (graph.units[id].module == module)
      return id;
  return {};
}

bool hasModifier(const syntax::Tree& tree, NodeId node, Attr wanted) {
  return llvm::any_of(tree.list(node, syntax::Modifiers),
                      [&](NodeId each) { return tree[each].attribute() == wanted; });
}

ModuleId loadModule(ModuleGraph& graph, const UnitPointer& file);
UnitId loadUnit(ModuleGraph& graph, const UnitPointer& file, ModuleId module);

/// Links on disk can give one module several paths.
ModuleId importModule(ModuleGraph& graph, const UnitPointer& file) {
  for (const ModuleId known : graph.modulesBySize.lookup(file->file().text().size()))
    if (areOneFile(graph.units[graph.modules[known].units[0]].loaded->file(), file->file()))
      return known;
  return loadModule(graph, file);
}

void followLink(ModuleGraph& graph, UnitId id, NodeId node) {
  UnitState& unit = graph.units[id];
  ModuleState& module = graph.modules[unit.module];
  const syntax::Node& link = unit.loaded->tree(0)[node];
  const Place place{id, 0, node};
  const auto report = [&](const Message<Name>& message) -> Diagnostic& {
    return unit.linkProblems.emplace_back(
        Diagnostic{.code = message.code, .place = place, .message = fillMessage(message.format, {link.name.str()})});
  };

  if (!link.name) {
    module.hasMissingImport = true;
    return;
  }
  if (link.kind == Kind::Import && link.name == "glsl") {
    module.seesGlsl = true;
    return;
  }
  if (link.kind == Kind::Implementing) {

    if (module.units[0] != id && findDeclaration(graph.units[module.units[0]].loaded->tree(0), Kind::Implementing))
      report(implementsPart);
    unit.links.push_back({place, module.units[0]});
    return;
  }

  std::string searched;
  const UnitPointer file = findLinked(graph, id, node, &searched);
  if (!file) {
    report(missingFile).notes.push_back({.message = searched});
    module.hasMissingImport = true;
    unit.links.push_back({place, {}});
    return;
  }

  const NodeId implementing = findDeclaration(file->tree(0), Kind::Implementing);
  const bool isPart = static_cast<bool>(implementing);
  if (link.kind == Kind::Include) {
    UnitId part = unitIn(graph, unit.module, *file);
    if (!part && !isPart)
      report(findDeclaration(file->tree(0), Kind::Module) ? includesModule : notImplementing);
    else if (!part && module.name && simpleName(file->tree(0)[implementing].name) != simpleName(module.name))
      report(implementsOther);
    if (!part)
      part = loadUnit(graph, file, unit.module);
    unit.links.push_back({place, part});
    return;
  }

  if (isPart)
    report(importsPart);
  const ModuleId imported = importModule(graph, file);
  const ModuleState& target = graph.modules[imported];
  // The cycle is reported at each import that leads into it.
  if (target.isLoading || target.isInCycle) {
    module.isInCycle = true;
    report(importCycle);
  }
  module.imports.push_back(imported);
  if (hasModifier(unit.loaded->tree(0), node, Attr::Exported)) {
    module.exports.push_back(imported);
    module.hasMissingImport |= target.hasMissingImport;
  }
  unit.links.push_back({place, target.units[0]});
}

UnitId loadUnit(ModuleGraph& graph, const UnitPointer& file, ModuleId owner) {
  const UnitId id = graph.units.add({.loaded = file, .syntax = file, .module = owner});
  graph.unitsByPath[file->file().path()].push_back(id);
  // What a missing header would have declared is not reported again, name by name.
  graph.modules[owner].hasMissingImport |= missesHeader(*file);

  const syntax::Tree& tree = file->tree(0);
  ModuleState& module = graph.modules[owner];
  module.units.push_back(id);
  module.seesGlsl |= graph.options.allowGlsl || file->isGlsl();
  module.actsUnnamed |= actsUnnamed(tree, tree.root);
  for (const NodeId node : frameNodes(tree))
    if (isLink(tree[node].kind))
      followLink(graph, id, node);
  return id;
}

ModuleId loadModule(ModuleGraph& graph, const UnitPointer& file) {
  for (const UnitId known : graph.unitsByPath.lookup(file->file().path()))
    if (const ModuleId module = graph.units[known].module; graph.modules[module].units[0] == known)
      return module;

  const ModuleId id = graph.modules.add({});
  graph.modulesBySize[file->file().text().size()].push_back(id);
  ModuleState& module = graph.modules[id];
  const syntax::Tree& tree = file->tree(0);
  const NodeId declaration = findDeclaration(tree, Kind::Module);
  module.name = declaration ? tree[declaration].name : Name(llvm::sys::path::stem(file->file().path()));
  module.version = file->languageVersion().value_or(graph.options.version);
  if (usesAccessControl(tree) || module.version > LanguageVersion::Legacy)
    module.defaultVisibility = Visibility::Internal;
  if (declaration && hasModifier(tree, declaration, Attr::Public))
    module.defaultVisibility = Visibility::Public;

  module.isLoading = true;
  loadUnit(graph, file, id);
  module.isLoading = false;
  survey(graph, id);
  return id;
}

void addReached(const ModuleGraph& graph, ModuleId module, Reach& reach) {
  if (reach.reached.test(module.index))
    return;
  reach.reached.set(module.index);
  for (const ModuleId imported : graph.modules[module].imports)
    addReached(graph, imported, reach);
  reach.modules.push_back(module);
  if (graph.modules[module].actsUnnamed)
    reach.acting.push_back(module);
}

void addVisible(const ModuleGraph& graph, ArrayRef<ModuleId> modules, Reach& reach) {
  for (const ModuleId module : modules) {
    if (reach.visible.test(module.index))
      continue;
    reach.visible.set(module.index);
    addVisible(graph, graph.modules[module].exports, reach);
  }
}

} // namespace

ModuleGraph::ModuleGraph(syntax::UnitSource& source, LanguageOptions options, Program::ImportSearch search)
    : source(source), options(std::move(options)), importSearch(std::move(search)) {
  modules[modules.add({})].name = Name("core");
}

LoadedFile loadFile(ModuleGraph& graph, const UnitPointer& file) {
  // The module's own file is usually beside this one or in a folder above it.
  const syntax::Tree& tree = file->tree(0);
  UnitPointer primary;
  if (const NodeId implementing = findDeclaration(tree, Kind::Implementing))
    for (StringRef from = file->file().path(); !primary && !from.empty(); from = llvm::sys::path::parent_path(from))
      primary = findFile(graph, tree[implementing], from, nullptr);

  const ModuleId module = loadModule(graph, primary ? primary : file);
  if (unitIn(graph, module, *file))
    return {module};

  loadUnit(graph, file, module);
  survey(graph, module);
  for (uint32_t i = 0; i < graph.modules.size(); ++i)
    graph.modules[ModuleId(i)].reach.reset();
  return {module, true};
}

UnitId addLibraryUnit(ModuleGraph& graph, const UnitPointer& fragment) {
  UnitId& id = graph.libraryUnits[fragment.get()];
  if (!id)
    id = graph.units.add({.loaded = fragment, .syntax = fragment, .module = libraryModule});
  return id;
}

void survey(ModuleGraph& graph, ModuleId id) {
  ModuleState& module = graph.modules[id];
  module.hasErrors = false;
  for (const UnitId unit : module.units) {
    const syntax::Unit& file = *graph.units[unit].loaded;
    module.hasErrors |= !graph.units[unit].linkProblems.empty() || hasErrors(file.diagnostics(0));
    for (const syntax::Node& node : file.tree(0).nodes)
      if (node.kind >= Kind::Namespace && node.kind <= Kind::GlobalValueParameter && node.kind != Kind::Parameter)
        module.names.insert(node.name);
  }
}

const Reach& computeReach(ModuleGraph& graph, ModuleId module) {
  Reach& reach = *(graph.modules[module].reach = std::make_unique<Reach>());
  reach.reached.resize(graph.modules.size());
  addReached(graph, module, reach);
  addReached(graph, libraryModule, reach);
  reach.view = graph.views.try_emplace(reach.acting, graph.views.size()).first->second;

  reach.visible.resize(graph.modules.size());
  reach.visible.set(module.index);
  reach.visible.set(libraryModule.index);
  addVisible(graph, graph.modules[module].imports, reach);
  return reach;
}

} // namespace patois::sema
