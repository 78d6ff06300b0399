// Loads modules: follows `import`, `__include` and `implementing`, and works out who sees whom.
#include "analysis/sema/store/modules.h"

#include "analysis/base/module_file.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/store/declare.h"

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

ModuleId loadModule(Context& cx, std::shared_ptr<const syntax::Unit> unit) {
  if (const auto known = cx.store.unitsByPath.find(unit->file().path()); known != cx.store.unitsByPath.end())
    return cx.units[known->second].module;
  const ModuleId id = cx.modules.add({});
  ModuleState& module = cx.modules[id];
  const syntax::Tree& tree = unit->tree(0);
  const NodeId declaration = findDeclaration(tree, Kind::Module);
  module.name = declaration ? tree[declaration].name : Name(llvm::sys::path::stem(unit->file().path()));
  module.version = unit->languageVersion().value_or(cx.options.version);
  if (usesAccessControl(tree) || module.version > LanguageVersion::Legacy)
    module.defaultVisibility = Visibility::Internal;
  const auto isPublic = [&](NodeId modifier) { return tree[modifier].attribute() == Attr::Public; };
  if (declaration && llvm::any_of(tree.list(declaration, syntax::Modifiers), isPublic))
    module.defaultVisibility = Visibility::Public;
  module.isLoading = true;
  loadUnit(cx, addUnit(cx, std::move(unit), id));
  module.isLoading = false;
  return id;
}

std::shared_ptr<const syntax::Unit> findFile(Declarations& store, const syntax::Node& link, StringRef importer,
                                             std::string* searched) {
  llvm::SmallVector<StringRef, 8> folders{llvm::sys::path::parent_path(importer)};
  llvm::append_range(folders, store.options.includeFolders);
  const std::vector<std::string> sources = pathsFor(link, folders, false);
  const std::vector<std::string> compiled = pathsFor(link, folders, true);
  std::string unreadable;
  const auto loadFirst = [&](llvm::ArrayRef<std::string> paths) -> std::shared_ptr<const syntax::Unit> {
    for (const std::string& path : paths) {
      const auto unit = store.source.load(path, store.options);
      if (unit)
        return *unit;
      if (unit.getError() != std::errc::no_such_file_or_directory && unit.getError() != std::errc::not_a_directory)
        unreadable = "cannot read '" + path + "': " + unit.getError().message();
    }
    return nullptr;
  };

  // A build takes a compiled module before its source. Whoever searches a workspace is working on its sources.
  if (auto unit = store.importSearch ? nullptr : loadFirst(compiled))
    return unit;
  if (auto unit = loadFirst(sources))
    return unit;
  if (auto unit = store.importSearch ? loadFirst(compiled) : nullptr)
    return unit;
  for (const std::string& name : fileNamesFor(link))
    if (const auto path = store.importSearch ? store.importSearch(name, importer) : std::nullopt)
      if (auto unit = loadFirst(*path))
        return unit;

  if (searched)
    *searched = !unreadable.empty() ? unreadable : whereItIsNot(fileNamesFor(link)[0], folders);
  return nullptr;
}

} // namespace

UnitId addUnit(Declarations& store, std::shared_ptr<const syntax::Unit> unit, ModuleId module) {
  const UnitId id = store.units.add({.syntax = unit, .loaded = std::move(unit), .module = module});
  if (module != libraryModule)
    store.unitsByPath[store.units[id].syntax->file().path()] = id;
  return id;
}

llvm::ErrorOr<ModuleId> open(Context& cx, StringRef path) {
  auto unit = cx.store.source.load(path, cx.options);
  if (!unit)
    return unit.getError();
  const syntax::Tree& tree = (*unit)->tree(0);
  const std::string& filePath = (*unit)->file().path();
  ModuleId module;
  if (const NodeId implementing = findDeclaration(tree, Kind::Implementing)) {
    // The module's own file is usually beside this one or in a folder above it.
    std::shared_ptr<const syntax::Unit> primary;
    for (StringRef from = filePath; !primary && !from.empty(); from = llvm::sys::path::parent_path(from))
      primary = findFile(cx, tree[implementing], from, nullptr);
    if (primary && primary != *unit)
      module = loadModule(cx, primary);
  }
  if (const auto known = cx.store.unitsByPath.find(filePath); known != cx.store.unitsByPath.end()) {
    module = cx.units[known->second].module;
  } else if (module) {
    loadUnit(cx, addUnit(cx, *unit, module));
    // So that what this file imports is marked too.
    cx.modules[module].visible.clear();
  } else {
    module = loadModule(cx, *unit);
  }
  cx.store.focus = module;
  cx.store.facetCache.clear();
  computeVisibility(cx);
  registerExtensions(cx);
  return module;
}

void loadUnit(Context& caller, UnitId id) {
  UnitState& unit = caller.units[id];
  caller.modules[unit.module].units.push_back(id);
  caller.modules[unit.module].seesGlsl |=
      unit.module != libraryModule && (caller.options.allowGlsl || unit.syntax->isGlsl());
  Context cx(caller, globalScope);
  cx.module = unit.module;
  cx.unit = id;
  cx.tree = &unit.syntax->tree(0);
  cx.findings = &unit.findings;
  for (const NodeId node : cx.list(cx.tree->root, syntax::Body))
    declare(cx, node, globalScope);
}

void followLink(Context& cx, NodeId node) {
  const syntax::Node& link = cx[node];
  ModuleState& module = cx.modules[cx.module];
  if (!link.name) {
    module.hasMissingImport = true;
    return;
  }
  if (link.kind == Kind::Import && link.name == "glsl") {
    module.seesGlsl = true;
    return;
  }
  if (link.kind == Kind::Implementing) {
    cx.units[cx.unit].links.push_back({cx.place(node), module.units[0]});
    return;
  }
  std::string searched;
  // An `import` in an included header is relative to that header.
  auto file = findFile(cx, link, cx.store.rangeOf(cx.place(node)).file->path(), &searched);
  if (!file)
    file = findFile(cx, link, cx.units[cx.unit].syntax->file().path(), nullptr);
  if (!file && link.kind == Kind::Include)
    file = findFile(cx, link, cx.units[module.units[0]].syntax->file().path(), nullptr);
  if (!file) {
    report(cx, node, missingFile, link.name);
    note(cx, {}, searched);
    module.hasMissingImport = true;
    cx.units[cx.unit].links.push_back({cx.place(node), {}});
    return;
  }
  const std::string path = file->file().path();
  const syntax::Tree& tree = file->tree(0);
  if (link.kind == Kind::Import) {
    if (findDeclaration(tree, Kind::Implementing))
      report(cx, node, importsPart, link.name);
    const ModuleId imported = loadModule(cx, std::move(file));
    // The cycle is reported at each import that leads into it.
    if (cx.modules[imported].isLoading || cx.modules[imported].isInCycle) {
      module.isInCycle = true;
      report(cx, node, importCycle, link.name);
    }
    module.imports.push_back(imported);
    if (llvm::any_of(cx.list(node, syntax::Modifiers), [&](NodeId m) { return cx[m].attribute() == Attr::Exported; })) {
      module.exports.push_back(imported);
      module.hasMissingImport |= cx.modules[imported].hasMissingImport;
    }
  } else if (!cx.store.unitsByPath.contains(path)) {
    if (!findDeclaration(tree, Kind::Implementing))
      report(cx, node, findDeclaration(tree, Kind::Module) ? includesModule : notImplementing, link.name);
    loadUnit(cx, addUnit(cx, std::move(file), cx.module));
  }
  cx.units[cx.unit].links.push_back({cx.place(node), cx.store.unitsByPath.lookup(path)});
}

void computeVisibility(Declarations& store) {
  const auto mark = [&](llvm::BitVector& seen, ModuleId from, auto edges) {
    seen.set(libraryModule.index);
    seen.set(from.index);
    std::vector<ModuleId> pending = store.modules[from].imports;
    while (!pending.empty()) {
      const ModuleId next = pending.back();
      pending.pop_back();
      if (!seen.test(next.index))
        llvm::append_range(pending, store.modules[next].*edges);
      seen.set(next.index);
    }
  };
  for (uint32_t i = 0; i < store.modules.size(); ++i) {
    ModuleState& module = store.modules[ModuleId(i)];
    const bool isNew = module.visible.empty();
    module.visible.resize(store.modules.size());
    module.reachable.resize(store.modules.size());
    if (isNew) {
      mark(module.visible, ModuleId(i), &ModuleState::exports);
      mark(module.reachable, ModuleId(i), &ModuleState::imports);
    }
  }
}

bool refresh(Declarations& store) {
  std::vector<std::pair<UnitId, std::shared_ptr<const syntax::Unit>>> changed;
  for (const auto& entry : store.unitsByPath) {
    const UnitState& unit = store.units[entry.second];
    auto now = store.source.load(entry.first(), store.options);
    const bool awaitsFile = llvm::any_of(unit.links, [](const FileLink& link) { return !link.target; });
    if (!now || awaitsFile || (*now)->hash(0) != unit.loaded->hash(0))
      return false;
    if (*now != unit.loaded)
      changed.emplace_back(entry.second, std::move(*now));
  }
  for (auto& [id, now] : changed) {
    UnitState& unit = store.units[id];
    for (const auto& [tree, owner] : unit.treeOwners) {
      if (store.state(owner).body && unit.syntax->hash(tree) != now->hash(tree)) {
        store.state(owner).body.reset();
        store.state(owner).bodyStep = Progress::NotStarted;
      }
    }
    unit.syntax = unit.loaded = std::move(now);
  }

  return true;
}

} // namespace patois::sema
