// Loads modules: follows `import`, `__include` and `implementing`, and works out who sees whom.
#include "analysis/base/module_file.h"
#include "analysis/sema/checker.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace patois::sema {
namespace {

constexpr Message<Name> missingFile{1, "cannot find a file for '{0}'"};
constexpr Message<Name> importCycle{38200, "'{0}' imports itself, directly or through other modules"};
constexpr Message<Name> notImplementing{30500,
                                        "'{0}' is included, so it must start with an 'implementing' declaration"};
constexpr Message<Name> includesModule{30501, "'{0}' is a module of its own: use 'import', not '__include'"};
constexpr Message<Name> importsPart{30503, "'{0}' implements part of another module: import that module instead"};

NodeId findDeclaration(const syntax::Tree& tree, Kind kind) {
  const auto top = tree.list(tree.root, syntax::Body);
  const auto* found = llvm::find_if(top, [&](NodeId node) { return tree[node].kind == kind; });
  return found == top.end() ? NodeId() : *found;
}

/// A module written before access control existed shows everything.
bool usesAccessControl(const syntax::Tree& tree) {
  return llvm::any_of(tree.nodes, [](const syntax::Node& node) {
    return node.kind == Kind::Module || node.kind == Kind::Include ||
           (node.kind == Kind::Modifier &&
            llvm::is_contained({Attr::Public, Attr::Internal, Attr::Private}, node.attribute()));
  });
}

llvm::SmallVector<std::string, 2> fileNamesFor(const syntax::Node& link) {
  std::string name = link.name.str();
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

} // namespace

Checker::Checker(syntax::UnitSource& source, LanguageOptions options, Program::ImportSearch search)
    : source(source), options(std::move(options)), importSearch(std::move(search)) {
  modules[modules.add({})].name = Name("core");
  rootContext.module = libraryModule;
  rootContext.body = &rootBody;
  rootContext.findings = &rootBody.findings;
  globalScope = newDecl(DeclKind::Namespace, {}, {}, {});
  rootContext.owner = globalScope;
  computeVisibility();
}

UnitId Checker::addUnit(std::shared_ptr<const syntax::Unit> unit, ModuleId module) {
  const UnitId id = units.add({.syntax = unit, .loaded = std::move(unit), .module = module});
  if (module != libraryModule)
    unitsByPath[units[id].syntax->file().path()] = id;
  return id;
}

llvm::ErrorOr<ModuleId> Checker::open(StringRef path) {
  auto unit = source.load(path, options);
  if (!unit)
    return unit.getError();
  const syntax::Tree& tree = (*unit)->tree(0);
  const std::string& filePath = (*unit)->file().path();
  ModuleId module;
  if (const NodeId implementing = findDeclaration(tree, Kind::Implementing)) {
    // The module's own file is usually beside this one or in a folder above it.
    std::shared_ptr<const syntax::Unit> primary;
    for (StringRef from = filePath; !primary && !from.empty(); from = llvm::sys::path::parent_path(from))
      primary = findFile(tree[implementing], from, nullptr);
    if (primary && primary != *unit)
      module = loadModule(primary);
  }
  if (const auto known = unitsByPath.find(filePath); known != unitsByPath.end()) {
    module = units[known->second].module;
  } else if (module) {
    loadUnit(addUnit(*unit, module));
    // So that what this file imports is marked too.
    modules[module].visible.clear();
  } else {
    module = loadModule(*unit);
  }
  rootContext.module = module;
  facetCache.clear();
  computeVisibility();
  registerExtensions();
  return module;
}

ModuleId Checker::loadModule(std::shared_ptr<const syntax::Unit> unit) {
  if (const auto known = unitsByPath.find(unit->file().path()); known != unitsByPath.end())
    return units[known->second].module;
  const ModuleId id = modules.add({});
  ModuleState& module = modules[id];
  const syntax::Tree& tree = unit->tree(0);
  const NodeId declaration = findDeclaration(tree, Kind::Module);
  module.name = declaration ? tree[declaration].name : Name(llvm::sys::path::stem(unit->file().path()));
  module.version = unit->languageVersion().value_or(options.version);
  if (usesAccessControl(tree) || module.version > LanguageVersion::Legacy)
    module.defaultVisibility = Visibility::Internal;
  const auto isPublic = [&](NodeId modifier) { return tree[modifier].attribute() == Attr::Public; };
  if (declaration && llvm::any_of(tree.list(declaration, syntax::Modifiers), isPublic))
    module.defaultVisibility = Visibility::Public;
  module.isLoading = true;
  loadUnit(addUnit(std::move(unit), id));
  module.isLoading = false;
  return id;
}

void Checker::loadUnit(UnitId id) {
  UnitState& unit = units[id];
  modules[unit.module].units.push_back(id);
  modules[unit.module].seesGlsl |= unit.module != libraryModule && (options.allowGlsl || unit.syntax->isGlsl());
  const Enter enter(*this, globalScope);
  cx->module = unit.module;
  cx->unit = id;
  cx->tree = &unit.syntax->tree(0);
  cx->findings = &unit.findings;
  for (const NodeId node : list(cx->tree->root, syntax::Body))
    declare(node, globalScope);
}

std::shared_ptr<const syntax::Unit> Checker::findFile(const syntax::Node& link, StringRef importer,
                                                      std::string* searched) {
  llvm::SmallVector<StringRef, 8> folders{llvm::sys::path::parent_path(importer)};
  llvm::append_range(folders, options.includeFolders);
  const std::vector<std::string> sources = pathsFor(link, folders, false);
  const std::vector<std::string> compiled = pathsFor(link, folders, true);
  std::string unreadable;
  const auto loadFirst = [&](llvm::ArrayRef<std::string> paths) -> std::shared_ptr<const syntax::Unit> {
    for (const std::string& path : paths) {
      const auto unit = source.load(path, options);
      if (unit)
        return *unit;
      if (unit.getError() != std::errc::no_such_file_or_directory && unit.getError() != std::errc::not_a_directory)
        unreadable = "cannot read '" + path + "': " + unit.getError().message();
    }
    return nullptr;
  };

  // A build takes a compiled module before its source. Whoever searches a workspace is working on its sources.
  if (auto unit = importSearch ? nullptr : loadFirst(compiled))
    return unit;
  if (auto unit = loadFirst(sources))
    return unit;
  if (auto unit = importSearch ? loadFirst(compiled) : nullptr)
    return unit;
  for (const std::string& name : fileNamesFor(link))
    if (const auto path = importSearch ? importSearch(name, importer) : std::nullopt)
      if (auto unit = loadFirst(*path))
        return unit;

  if (searched)
    *searched = !unreadable.empty() ? unreadable : whereItIsNot(fileNamesFor(link)[0], folders);
  return nullptr;
}

void Checker::followLink(NodeId node) {
  const syntax::Node& link = at(node);
  ModuleState& module = modules[cx->module];
  if (!link.name) {
    module.hasMissingImport = true;
    return;
  }
  if (link.kind == Kind::Import && link.name == "glsl") {
    module.seesGlsl = true;
    return;
  }
  if (link.kind == Kind::Implementing) {
    units[cx->unit].links.push_back({place(node), module.units[0]});
    return;
  }
  std::string searched;
  // An `import` in an included header is relative to that header.
  auto file = findFile(link, rangeOf(place(node)).file->path(), &searched);
  if (!file)
    file = findFile(link, units[cx->unit].syntax->file().path(), nullptr);
  if (!file && link.kind == Kind::Include)
    file = findFile(link, units[module.units[0]].syntax->file().path(), nullptr);
  if (!file) {
    report(node, missingFile, link.name);
    note({}, searched);
    module.hasMissingImport = true;
    units[cx->unit].links.push_back({place(node), {}});
    return;
  }
  const std::string path = file->file().path();
  const syntax::Tree& tree = file->tree(0);
  if (link.kind == Kind::Import) {
    if (findDeclaration(tree, Kind::Implementing))
      report(node, importsPart, link.name);
    const ModuleId imported = loadModule(std::move(file));
    // The cycle is reported at each import that leads into it.
    if (modules[imported].isLoading || modules[imported].isInCycle) {
      module.isInCycle = true;
      report(node, importCycle, link.name);
    }
    module.imports.push_back(imported);
    if (llvm::any_of(list(node, syntax::Modifiers), [&](NodeId m) { return at(m).attribute() == Attr::Exported; })) {
      module.exports.push_back(imported);
      module.hasMissingImport |= modules[imported].hasMissingImport;
    }
  } else if (!unitsByPath.contains(path)) {
    if (!findDeclaration(tree, Kind::Implementing))
      report(node, findDeclaration(tree, Kind::Module) ? includesModule : notImplementing, link.name);
    loadUnit(addUnit(std::move(file), cx->module));
  }
  units[cx->unit].links.push_back({place(node), unitsByPath.lookup(path)});
}

void Checker::computeVisibility() {
  const auto mark = [&](llvm::BitVector& seen, ModuleId from, auto edges) {
    seen.set(libraryModule.index);
    seen.set(from.index);
    std::vector<ModuleId> pending = modules[from].imports;
    while (!pending.empty()) {
      const ModuleId next = pending.back();
      pending.pop_back();
      if (!seen.test(next.index))
        llvm::append_range(pending, modules[next].*edges);
      seen.set(next.index);
    }
  };
  for (uint32_t i = 0; i < modules.size(); ++i) {
    ModuleState& module = modules[ModuleId(i)];
    const bool isNew = module.visible.empty();
    module.visible.resize(modules.size());
    module.reachable.resize(modules.size());
    if (isNew) {
      mark(module.visible, ModuleId(i), &ModuleState::exports);
      mark(module.reachable, ModuleId(i), &ModuleState::imports);
    }
  }
}

bool Checker::refresh() {
  std::vector<std::pair<UnitId, std::shared_ptr<const syntax::Unit>>> changed;
  for (const auto& entry : unitsByPath) {
    const UnitState& unit = units[entry.second];
    auto now = source.load(entry.first(), options);
    const bool awaitsFile = llvm::any_of(unit.links, [](const FileLink& link) { return !link.target; });
    if (!now || awaitsFile || (*now)->hash(0) != unit.loaded->hash(0))
      return false;
    if (*now != unit.loaded)
      changed.emplace_back(entry.second, std::move(*now));
  }
  for (auto& [id, now] : changed) {
    UnitState& unit = units[id];
    for (const auto& [tree, owner] : unit.treeOwners) {
      if (state(owner).body && unit.syntax->hash(tree) != now->hash(tree)) {
        state(owner).body.reset();
        state(owner).bodyStep = Progress::NotStarted;
      }
    }
    unit.syntax = unit.loaded = std::move(now);
  }
  overloadSets.clear();
  return true;
}

} // namespace patois::sema
