#include "analysis/sema/rules/module.h"

#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/items.h"
#include "analysis/sema/store/resolve.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/SetVector.h>

namespace patois::sema {
namespace {

const Findings& checkItem(Context& cx, ItemId id) {
  Item& item = cx.store.items[id];
  for (const DeclId root : item.roots)
    if (!cx[root].has(Trait::Transparent))
      validate(cx, root);
  runDeferredChecks(cx, item.trail, item.findings);
  return item.findings;
}

void forEachTrail(Context& cx, ModuleId module, llvm::function_ref<void(const Trail&)> visit) {
  for (const UnitId unit : cx.modules[module].units)
    for (const ItemId id : cx.units[unit].declared.items) {
      visit(cx.store.items[id].trail);
      for (const DeclId decl : cx.store.items[id].decls)
        if (const auto& body = cx.state(decl).body)
          visit(body->trail);
    }
}

/// Visits the items of other modules that a module uses, and those that these use once they have been visited.
void forEachUsedItem(Context& cx, ModuleId module, llvm::function_ref<void(ItemId)> visit) {
  llvm::SetVector<ItemId> used;
  const auto addUsedBy = [&](const Trail& trail) {
    for (const ItemId id : trail.items)
      if (cx.units[cx.store.items[id].unit].module != module)
        used.insert(id);
  };
  forEachTrail(cx, module, addUsedBy);
  for (size_t i = 0; i < used.size(); ++i) {
    visit(used[i]);
    addUsedBy(cx.store.items[used[i]].trail);
  }
}

void addErrors(Diagnostics& all, const Diagnostics& found) {
  llvm::copy_if(found, std::back_inserter(all),
                [](const Diagnostic& each) { return each.severity == Severity::Error; });
}

bool holdsError(Context& cx, const DeclState& state) {
  const auto isBroken = [&](TermId term) { return term && cx[term].hasError; };
  return isBroken(state.type) || isBroken(state.constant) || llvm::any_of(state.bases, isBroken) ||
         llvm::any_of(state.clauses, [&](const Clause& clause) { return isBroken(clause.bound); });
}

bool hasOwnErrors(Context& cx, const CheckedBody& body) {
  const syntax::Unit& unit = *cx.units[cx[body.decl].place.unit].syntax;
  const syntax::Node& content = unit.tree(0)[slotOf(cx, body.decl, syntax::Body)];
  return hasErrors(body.findings.diagnostics) ||
         (content.kind == Kind::LazyBody && hasErrors(unit.diagnostics(content.value)));
}

/// Whether something in the item has absorbed an error that was reported elsewhere.
bool isPoisoned(Context& cx, const Item& item) {
  if (hasErrors(item.findings.diagnostics))
    return false;
  return llvm::any_of(item.decls, [&](DeclId decl) {
    const DeclState& state = cx.state(decl);
    if (cx[decl].place.tree != 0 || cx[decl].has(Trait::Synthesized))
      return false;
    return holdsError(cx, state) || (state.body && state.body->hasErrors && !hasOwnErrors(cx, *state.body));
  });
}

bool isPoisoned(Context& cx, ModuleId module) {
  return llvm::any_of(cx.modules[module].units, [&](UnitId unit) {
    return llvm::any_of(cx.units[unit].declared.items,
                        [&](ItemId item) { return isPoisoned(cx, cx.store.items[item]); });
  });
}

void addErrorsOfImports(Context& cx, ModuleId module, Diagnostics& all) {
  for (const ModuleId imported : reachOf(cx.store.graph, module).modules) {
    if (imported == module || !cx.modules[imported].hasErrors)
      continue;
    for (const UnitId unit : cx.modules[imported].units) {
      addErrors(all, cx.units[unit].syntax->diagnostics(0));
      addErrors(all, cx.units[unit].linkProblems);
    }
  }

  // Each used item is checked whole, so that the result does not depend on what other modules needed of it. That can
  // cost as much as the module itself.
  if (!cx.modules[module].hasErrors && isPoisoned(cx, module))
    forEachUsedItem(cx, module, [&](ItemId item) { addErrors(all, checkItem(cx, item).diagnostics); });
}

void addFindingsOutsideBodies(Context& cx, UnitId id, Diagnostics& all) {
  const UnitState& unit = cx.units[id];
  llvm::append_range(all, unit.linkProblems);
  for (const ItemId item : unit.declared.items)
    llvm::append_range(all, checkItem(cx, item).diagnostics);
  for (const auto& [tree, owner] : llvm::enumerate(unit.declared.treeOwners))
    if (owner || tree == 0)
      llvm::append_range(all, unit.syntax->diagnostics(tree));
}

} // namespace

Findings checkItems(Context& cx, UnitId unit) {
  const std::vector<ItemId>& items = cx.units[unit].declared.items;
  for (const ItemId item : items)
    checkItem(cx, item);

  Findings all;
  for (const ItemId item : items) {
    llvm::append_range(all.diagnostics, cx.store.items[item].findings.diagnostics);
    llvm::append_range(all.references, cx.store.items[item].findings.references);
  }
  return all;
}

Diagnostics checkModule(Context& cx, ModuleId module, const std::function<bool()>& cancelled) {
  const ModuleState& state = cx.modules[module];
  for (const UnitId unit : state.units)
    for (const ItemId item : cx.units[unit].declared.items)
      checkItem(cx, item);
  validateEntryPoints(cx, module);
  Diagnostics all = std::exchange(cx.findings->diagnostics, {});

  std::vector<DeclId> definitions;
  for (const DeclId decl : state.declarations)
    collectDefinitions(cx, decl, definitions);
  for (const DeclId definition : definitions) {
    if (cancelled && cancelled())
      return all;
    if (const Body* body = bodyOf(cx, definition))
      llvm::append_range(all, body->findings.diagnostics);
  }

  for (const UnitId unit : state.units)
    addFindingsOutsideBodies(cx, unit, all);
  addErrorsOfImports(cx, module, all);
  return all;
}

Diagnostics errorsBehind(Context& cx, DeclId decl) {
  const DeclState& state = cx.state(decl);
  const bool hasBrokenBody = state.body && state.body->hasErrors;
  if (!state.item || (!hasBrokenBody && !holdsError(cx, state)))
    return {};

  llvm::SetVector<ItemId> used;
  used.insert(state.item);
  if (hasBrokenBody)
    used.insert(state.body->trail.items.begin(), state.body->trail.items.end());

  Diagnostics all;
  for (size_t i = 0; i < used.size(); ++i) {
    addErrors(all, checkItem(cx, used[i]).diagnostics);
    const Item& item = cx.store.items[used[i]];
    used.insert(item.trail.items.begin(), item.trail.items.end());
  }
  return all;
}

Diagnostics checkLibrary(Context& cx) {
  for (const StringRef key : stdlib::names())
    loadLibrary(cx, Name(key));
  registerExtensions(cx);

  Diagnostics all;
  for (uint32_t i = 0, count = cx.store.decls.size(); i < count; ++i) {
    const Decl& decl = cx[DeclId(i)];
    if (const Body* body = decl.isFunction() || decl.isVariable() ? bodyOf(cx, DeclId(i)) : nullptr)
      llvm::append_range(all, body->findings.diagnostics);
  }
  for (uint32_t i = 0; i < cx.units.size(); ++i)
    addFindingsOutsideBodies(cx, UnitId(i), all);
  return all;
}

std::vector<Name> namesReadBy(Context& cx, ModuleId module) {
  llvm::SetVector<Name, std::vector<Name>> names;
  const auto addNames = [&](const Trail& trail) { names.insert(trail.names.begin(), trail.names.end()); };
  forEachTrail(cx, module, addNames);
  forEachUsedItem(cx, module, [&](ItemId item) { addNames(cx.store.items[item].trail); });
  return names.takeVector();
}

} // namespace patois::sema
