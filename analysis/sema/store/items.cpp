#include "analysis/sema/store/items.h"

#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/unit_shape.h"
#include "analysis/stdlib/library.h"

namespace patois::sema {
namespace {

/// The units of one module that have been walked.
using Walked = llvm::SmallDenseSet<UnitId, 4>;
using KeptItems = llvm::DenseMap<NodeId, ItemId>;

void publishUnit(Context& caller, UnitId id, Walked& walked);

DeclId openNamespace(Context& cx, NodeId node, DeclId parent) {
  if (parent == globalScope)
    loadLibrary(cx, cx[node].name);
  const auto known = cx.state(parent).names.lookup(cx[node].name);
  const auto* found = llvm::find_if(known, [&](DeclId decl) { return cx[decl].kind == DeclKind::Namespace; });
  const DeclId space = found == known.end() ? newNamespace(cx, node, parent) : *found;

  cx.units[cx.unit].declared.declsByNode[node.index] = space;
  if (cx.module != libraryModule)
    cx.store.openings[space].push_back(cx.place(node));
  return space;
}

ItemId declareItem(Context& cx, NodeId node, DeclId scope) {
  const bool acts = cx.modules[cx.module].actsUnnamed && actsUnnamed(*cx.tree, node);
  cx.item = cx.store.items.add({.unit = cx.unit, .node = node, .scope = scope, .actsUnnamed = acts});
  declare(cx, node, scope);
  return cx.item;
}

void publishItem(Context& cx, ItemId id) {
  const Item& item = cx.store.items[id];
  cx.units[cx.unit].declared.items.push_back(id);
  for (const auto& [name, decl] : item.names)
    cx.state(item.scope).names[name].push_back(decl);
  if (cx.module != libraryModule)
    llvm::append_range(cx.modules[cx.module].declarations, item.roots);
}

void publishScope(Context& cx, NodeId scopeNode, DeclId scope, const KeptItems& kept, Walked& walked) {
  for (const NodeId node : cx.list(scopeNode, syntax::Body)) {
    const Kind kind = cx[node].kind;
    if (kind == Kind::Namespace) {
      publishScope(cx, node, openNamespace(cx, node, scope), kept, walked);
    } else if (kind == Kind::Include) {
      for (const FileLink& link : cx.units[cx.unit].links)
        if (link.place.node == node && link.target)
          publishUnit(cx, link.target, walked);
    } else if (!isFrame(kind)) {
      const ItemId known = kept.lookup(node);
      publishItem(cx, known ? known : declareItem(cx, node, scope));
    }
  }
}

void publishUnit(Context& caller, UnitId id, Walked& walked) {
  if (!walked.insert(id).second)
    return;
  UnitState& unit = caller.units[id];
  if (unit.syntax == unit.loaded && unit.module != libraryModule)
    unit.syntax = unit.loaded->withOwnBodies(nullptr);

  Context cx(caller, globalScope);
  cx.module = unit.module;
  cx.unit = id;
  cx.tree = &unit.syntax->tree(0);
  unit.declared.declsByNode.resize(cx.tree->nodes.size());
  unit.declared.treeOwners.resize(unit.syntax->treeCount());

  KeptItems kept;
  for (const ItemId item : std::exchange(unit.declared.items, {}))
    if (const NodeId node = cx.store.items[item].node)
      kept[node] = item;
  publishScope(cx, cx.tree->root, globalScope, kept, walked);
}

/// A namespace stands where the first of the modules in sight opens it.
void placeNamespaces(Context& cx) {
  const Reach& reach = cx.reach();
  for (const auto& [space, places] : cx.store.openings) {
    size_t best = SIZE_MAX;
    for (const Place place : places) {
      const ModuleId module = cx.units[place.unit].module;
      if (cx[space].module != libraryModule && reach.sees(module) && reach.rankOf(module) < best) {
        best = reach.rankOf(module);
        cx[space].place = place;
        cx[space].module = module;
      }
    }
  }
}

} // namespace

void focusOn(Context& cx, ModuleId module) {
  cx.store.focus = cx.module = module;
  for (const ModuleId acting : cx.reach().acting)
    declareModule(cx, acting);
  declareVisible(cx);
  placeNamespaces(cx);
  registerExtensions(cx);
}

void declareModule(Context& cx, ModuleId module) {
  if (!std::exchange(cx.modules[module].isDeclared, true))
    publish(cx, module);
}

void declareVisible(Context& cx, Name name) {
  auto& undeclared = cx.modules[cx.module].undeclared;
  if (!undeclared) {
    undeclared.emplace();
    for (const unsigned module : cx.reach().visible.set_bits())
      undeclared->emplace_back(module);
  }

  llvm::erase_if(*undeclared, [&](ModuleId module) {
    if (!name || cx.modules[module].names.mayHold(name))
      declareModule(cx, module);
    return cx.modules[module].isDeclared;
  });
}

void loadLibrary(Context& cx, Name key) {
  if (!key || !cx.store.loadedLibraryKeys.insert(key).second)
    return;
  const auto fragments = stdlib::find(key.text());
  Walked walked;
  for (const auto& fragment : fragments)
    publishUnit(cx, addLibraryUnit(cx.store.graph, fragment), walked);
  if (!fragments.empty())
    return;

  Context inner(cx, globalScope);
  if (const DeclId alias = numericAlias(inner, key))
    cx.state(globalScope).names[key].push_back(alias);
}

void withdraw(Declarations& store, ModuleId module) {
  store.modules[module].declarations.clear();
  for (const UnitId unit : store.modules[module].units)
    for (const ItemId id : store.units[unit].declared.items)
      for (const auto& [name, decl] : store.items[id].names)
        llvm::erase(store.state(store.items[id].scope).names[name], decl);

  for (auto& [space, places] : store.openings)
    llvm::erase_if(places, [&](Place place) { return store.units[place.unit].module == module; });
}

void publish(Context& cx, ModuleId module) {
  Walked walked;
  for (const UnitId unit : cx.modules[module].units)
    publishUnit(cx, unit, walked);
}

CheckedBody* checkedTree(Declarations& store, Place place) {
  const DeclId owner = place.tree == 0 ? DeclId() : store.units[place.unit].declared.treeOwners[place.tree];
  return owner ? store.state(owner).body.get() : nullptr;
}

} // namespace patois::sema
