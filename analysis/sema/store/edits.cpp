// An item whose syntax is the same keeps its declarations, and its places move to the new tree. Any other is dropped,
// and its names change their meaning. That drops the bodies which read one, where it stops, and the items which read
// one, whose names change in turn.
#include "analysis/sema/store/edits.h"

#include "analysis/sema/store/items.h"
#include "analysis/sema/store/unit_shape.h"

#include <llvm/ADT/SetVector.h>

namespace patois::sema {
namespace {

using UnitPointer = std::shared_ptr<const syntax::Unit>;

/// Where the nodes and the bodies of a unit's old declarations are in its new ones.
class Moves {
public:
  Moves(UnitId unit, const syntax::Unit& before, const syntax::Unit& after)
      : unit(unit), before(before.tree(0)), after(after.tree(0)), nodes(this->before.nodes.size()),
        trees(before.treeCount()) {
    for (const auto& [old, now] : llvm::zip(frameNodes(this->before), frameNodes(this->after)))
      nodes[old.index] = now;
    pairItems();
  }

  /// None for what is gone.
  NodeId of(NodeId node) const { return nodes[node.index]; }
  /// Zero for what is gone.
  uint32_t ofTree(uint32_t tree) const { return trees[tree]; }
  bool keepsItem(NodeId node) const { return kept.contains(node); }

  void apply(Place& place) const {
    if (!place || place.unit != unit)
      return;
    if (place.tree == 0)
      place.node = of(place.node);
    else
      place = ofTree(place.tree) == 0 ? Place() : Place{unit, ofTree(place.tree), place.node};
  }

  void apply(Diagnostics& diagnostics) const {
    for (Diagnostic& diagnostic : diagnostics) {
      apply(diagnostic.place);
      for (Note& note : diagnostic.notes)
        apply(note.place);
    }
  }

  void apply(Findings& findings, Trail& trail) const {
    apply(findings.diagnostics);
    for (Reference& reference : findings.references)
      apply(reference.place);
    for (DeferredCheck& check : trail.deferred)
      apply(check.place);
  }

  void apply(CheckedBody& body) const {
    apply(body.findings, body.trail);
    for (uint32_t i = 0; i < body.exprs.size(); ++i)
      apply(body.exprs[ExprId(i)].place);
    for (uint32_t i = 0; i < body.stmts.size(); ++i)
      apply(body.stmts[StmtId(i)].place);
  }

private:
  /// The items that are kept stay in their order, since that can settle a tie.
  void pairItems() {
    std::multimap<uint64_t, NodeId> unpaired;
    for (const ItemNode& item : itemNodes(after))
      unpaired.emplace(item.hash, item.node);

    NodeId last;
    for (const ItemNode& item : itemNodes(before)) {
      auto match = unpaired.lower_bound(item.hash);
      while (match != unpaired.end() && match->first == item.hash && last && !(last < match->second))
        match = unpaired.erase(match);
      if (match == unpaired.end() || match->first != item.hash || !pair(item.node, match->second))
        continue;
      last = match->second;
      kept.insert(item.node);
    }
  }

  /// False when a node that two items shared (`int a, b;`) has become two.
  bool pair(NodeId old, NodeId now) {
    if (!old || of(old))
      return !old || of(old) == now;
    nodes[old.index] = now;
    if (before[old].kind == Kind::LazyBody)
      trees[before[old].value] = static_cast<uint32_t>(after[now].value);
    return std::ranges::equal(before.children(old), after.children(now),
                              [&](NodeId a, NodeId b) { return pair(a, b); });
  }

  UnitId unit;
  const syntax::Tree& before;
  const syntax::Tree& after;
  std::vector<NodeId> nodes;
  std::vector<uint32_t> trees;
  llvm::DenseSet<NodeId> kept;
};

class Editor {
public:
  explicit Editor(Declarations& store) : store(store) {}

  void replace(UnitId id, const UnitPointer& now) {
    UnitState& unit = store.units[id];
    // Somebody may have looked in vain for a name that it has now.
    Context cx(store);
    declareModule(cx, unit.module);

    const UnitPointer before = std::exchange(unit.syntax, now->withOwnBodies(unit.syntax.get()));
    unit.loaded = now;
    survey(store.graph, unit.module);
    if (before->hash(0) == now->hash(0))
      return forgetBodiesThatDiffer(id, *before);

    const Moves moves(id, *before, *now);
    moves.apply(unit.linkProblems);
    for (FileLink& link : unit.links)
      moves.apply(link.place);

    edited.insert(unit.module);
    open(unit.module);
    for (uint32_t tree = 1; tree < before->treeCount(); ++tree)
      if (moves.ofTree(tree) != 0 && before->hash(tree) != now->hash(moves.ofTree(tree)))
        forgetBody(unit.declared.treeOwners[tree], tree);
    for (const ItemId item : unit.declared.items)
      moves.keepsItem(store.items[item].node) ? move(store.items[item], moves) : drop(item);
    moveTables(unit, moves);
  }

  /// False when the store has to go.
  bool finish() {
    if (edited.empty())
      return true;
    unflip();

    const uint32_t firstNew = store.items.size();
    if (!republish())
      return false;
    for (uint32_t i = firstNew; i < store.items.size(); ++i)
      changeNamesOf(store.items[ItemId(i)]);

    while (!losesStore && dropReaders()) {
    }
    llvm::erase_if(store.consulted, [&](ItemId id) { return !store.items[id].node; });
    store.defaultValues.clear();
    return republish();
  }

private:
  /// Its items are about to change.
  void open(ModuleId module) {
    if (withdrawn.insert(module))
      withdraw(store, module);
  }

  bool republish() {
    Context cx(store);
    for (const ModuleId module : withdrawn.takeVector())
      if (!losesStore)
        publish(cx, module);
    return !losesStore;
  }

  void retire(DeclId decl) {
    store[decl].place = {};
    store.state(decl) = {};
    ++store.garbage;
  }

  /// `tree` is the body's own, or zero for an initializer.
  void forgetBody(DeclId owner, uint32_t tree) {
    if (!owner || !store.state(owner).body)
      return;
    DeclState& state = store.state(owner);
    state.body.reset();
    state.bodyStep = Progress::NotStarted;
    ++store.garbage;

    llvm::erase_if(store.items[state.item].decls, [&](DeclId decl) {
      const bool isInside = tree != 0 && store[decl].place.tree == tree;
      if (isInside)
        retire(decl);
      return isInside;
    });
  }

  void forgetBodiesThatDiffer(UnitId id, const syntax::Unit& before) {
    const UnitState& unit = store.units[id];
    for (uint32_t tree = 1; tree < unit.declared.treeOwners.size(); ++tree)
      if (before.hash(tree) != unit.syntax->hash(tree))
        forgetBody(unit.declared.treeOwners[tree], tree);
  }

  /// A guess was flipped because of what a name meant then.
  void unflip() {
    for (const UnitId id : std::exchange(store.flippedUnits, {})) {
      UnitState& unit = store.units[id];
      const UnitPointer before = std::exchange(unit.syntax, unit.loaded->withOwnBodies(unit.syntax.get()));
      forgetBodiesThatDiffer(id, *before);
    }
  }

  void move(Item& item, const Moves& moves) {
    item.node = moves.of(item.node);
    moves.apply(item.findings, item.trail);
    for (const DeclId decl : item.decls) {
      moves.apply(store[decl].place);
      if (const auto& body = store.state(decl).body)
        moves.apply(*body);
    }
  }

  void moveTables(UnitState& unit, const Moves& moves) {
    UnitState::Declared& declared = unit.declared;
    const auto decls = std::exchange(declared.declsByNode, std::vector<DeclId>(unit.syntax->tree(0).nodes.size()));
    for (const auto& [node, decl] : llvm::enumerate(decls))
      if (decl && moves.of(NodeId(node)))
        declared.declsByNode[moves.of(NodeId(node)).index] = decl;

    const auto owners = std::exchange(declared.treeOwners, std::vector<DeclId>(unit.syntax->treeCount()));
    for (const auto& [tree, owner] : llvm::enumerate(owners))
      if (moves.ofTree(tree) != 0)
        declared.treeOwners[moves.ofTree(tree)] = owner;

    for (const DeclId space : llvm::make_first_range(store.openings))
      moves.apply(store[space].place);
  }

  void changeNamesOf(const Item& item) {
    const ModuleId module = store.units[item.unit].module;
    losesStore |= item.actsUnnamed;
    for (const Name name : llvm::make_first_range(item.names))
      if (auto& modules = changed[name]; module != libraryModule && !llvm::is_contained(modules, module))
        modules.push_back(module);
  }

  void drop(ItemId id) {
    Item& item = store.items[id];
    open(store.units[item.unit].module);
    changeNamesOf(item);
    for (const DeclId decl : item.decls)
      retire(decl);
    item = {.unit = item.unit};
  }

  /// A diagnostic may point anywhere that its module reaches, and suggest any name there.
  bool isStale(const Findings& findings, const Trail& trail, ModuleId module) {
    const auto isReached = [&](ModuleId other) { return reachOf(store.graph, module).reaches(other); };
    if (!findings.diagnostics.empty() && llvm::any_of(edited, isReached))
      return true;
    return llvm::any_of(trail.names, [&](Name name) {
      const auto found = changed.find(name);
      return found != changed.end() && llvm::any_of(found->second, isReached);
    });
  }

  void forgetStaleBodies(const Item& item, ModuleId module) {
    for (const DeclId decl : llvm::to_vector(item.decls)) {
      const CheckedBody* body = store.state(decl).body.get();
      const Place place = store[decl].place;
      if (!body || place.tree != 0 || store[decl].has(Trait::Synthesized) ||
          !isStale(body->findings, body->trail, module))
        continue;
      const syntax::Tree& tree = store.treeOf(place);
      const syntax::Node& content = tree[tree.child(place.node, syntax::Body)];
      forgetBody(decl, content.kind == Kind::LazyBody ? static_cast<uint32_t>(content.value) : 0);
    }
  }

  /// Whether it dropped an item, which may make others stale.
  bool dropReaders() {
    bool hasDropped = false;
    for (const ItemId id : store.consulted) {
      const Item& item = store.items[id];
      const ModuleId module = store.units[item.unit].module;
      if (!item.node)
        continue;
      if (isStale(item.findings, item.trail, module)) {
        drop(id);
        hasDropped = true;
      } else {
        forgetStaleBodies(item, module);
      }
    }
    return hasDropped;
  }

  Declarations& store;
  /// The modules whose declarations the user changed.
  llvm::SmallSetVector<ModuleId, 4> edited;
  llvm::SmallSetVector<ModuleId, 4> withdrawn;
  /// The names that mean something else now, each with the modules that declare or declared it.
  llvm::DenseMap<Name, llvm::SmallVector<ModuleId, 1>> changed;
  bool losesStore = false;
};

} // namespace

Outdated applyEdits(Declarations& store, ArrayRef<UnitId> units) {
  std::vector<std::pair<UnitId, UnitPointer>> changed;
  for (const UnitId id : units) {
    const syntax::Unit& loaded = *store.units[id].loaded;
    const auto now = store.graph.source.load(loaded.file().path(), store.options);
    if (now && now->get() == &loaded)
      continue;
    const bool keepsOutline = now && (*now)->hash(0) == loaded.hash(0) && (*now)->isGlsl() == loaded.isGlsl();
    if (!now || missesHeader(**now) != missesHeader(loaded) || (!keepsOutline && frameHash(**now) != frameHash(loaded)))
      return Outdated::Graph;
    changed.emplace_back(id, *now);
  }

  store.retiredUnits.clear();
  Editor editor(store);
  for (const auto& [id, now] : changed)
    editor.replace(id, now);

  constexpr size_t tolerableGarbage = 10'000;
  const bool isUsable = editor.finish() && store.garbage <= std::max<size_t>(tolerableGarbage, store.decls.size() / 2);
  return isUsable ? Outdated::Nothing : Outdated::Store;
}

} // namespace patois::sema
