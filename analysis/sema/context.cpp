// Enters declarations, collects diagnostics and references, and readies diagnostics for people.
#include "analysis/sema/context.h"

#include "analysis/base/stable_sort.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/items.h"

namespace patois::sema {
namespace {

/// Repeats are dropped whenever the list is full.
template <typename T>
void addRead(llvm::SmallVectorImpl<T>& reads, T read, auto order) {
  if (reads.size() == reads.capacity()) {
    std::ranges::sort(reads, {}, order);
    reads.erase(llvm::unique(reads), reads.end());
    reads.reserve(2 * reads.size() + 4);
  }
  reads.push_back(read);
}

} // namespace

Context::Context(Declarations& store)
    : store(store), inquiry(ownInquiry), owner(globalScope), module(store.focus), body(&scratch),
      findings(&scratch.findings) {}

Context::Context(Context& caller, DeclId decl, CheckedBody* given)
    : store(caller.store), inquiry(caller.inquiry), owner(decl), module(store[decl].module),
      unit(store[decl].place.unit), treeNumber(store[decl].place.tree), body(given ? given : &scratch),
      findings(&body->findings), item(state(decl).item) {
  const Place where = store[decl].place;
  if (where)
    tree = &treeOf(where);
  if (!item)
    return;

  Item& around = store.items[item];
  if (module != libraryModule && !std::exchange(around.isConsulted, true))
    store.consulted.push_back(item);

  // What a declaration reads, and what is wrong with it, belong to the text that holds it, whoever needed it.
  CheckedBody* holder = checkedTree(store, where);
  if (!given)
    findings = holder ? &holder->findings : &around.findings;
  if (!holder && !store[decl].has(Trait::Synthesized))
    holder = given;
  trail = holder ? &holder->trail : &around.trail;
}

std::string reporting::text(Context& /*cx*/, Name name) {
  if (name == "$init" || name == "$subscript")
    return "__" + name.text().drop_front().str();
  return name.text().starts_with("$") ? "(unnamed)" : name.str();
}

std::string reporting::text(Context& cx, DeclId decl) { return text(cx, cx[decl].name); }
std::string reporting::text(Context& cx, TermId term) { return print(cx, term); }

ExprId emit(Context& cx, Place where, uint32_t code, Severity severity, std::string message) {
  cx.findings->diagnostics.push_back(
      {.code = code, .severity = severity, .place = where, .message = std::move(message)});
  const ExprId result = severity == Severity::Error ? absorb(cx) : ExprId();
  cx.lastReportWasKept = true;
  return result;
}

ExprId absorb(Context& cx) {
  cx.lastReportWasKept = false;
  cx.body->hasErrors = true;
  return cx.body->exprs.add({});
}

void note(Context& cx, Place where, std::string message) {
  if (cx.lastReportWasKept && !cx.findings->diagnostics.empty())
    cx.findings->diagnostics.back().notes.push_back({.place = where, .message = std::move(message)});
}

bool succeeds(Context& cx, llvm::function_ref<void()> check) {
  Findings dropped;
  Findings* const findings = std::exchange(cx.findings, &dropped);
  const bool hadErrors = std::exchange(cx.body->hasErrors, false);
  check();
  cx.findings = findings;
  return !std::exchange(cx.body->hasErrors, hadErrors);
}

void record(Context& cx, NodeId node, TermId target, TermId type) {
  if (node && cx.module != libraryModule && (cx.isInLambda || !cx[cx.owner].has(Trait::Synthesized)))
    cx.findings->references.push_back({cx.place(node), target, type});
}

void noteRead(Context& cx, Name name) {
  if (cx.module != libraryModule)
    addRead(cx.trail->names, name, [](Name each) { return each.text().data(); });
}

void noteRead(Context& cx, DeclId decl) {
  const ItemId item = cx.state(decl).item;
  if (cx[decl].module != libraryModule && item && item != cx.item)
    addRead(cx.trail->items, item, &ItemId::index);
}

Diagnostics finish(const Declarations& store, Diagnostics diagnostics) {
  Diagnostics kept;
  for (Diagnostic& diagnostic : diagnostics) {
    std::optional<Severity> severity = diagnostic.severity;
    const bool isWarning = severity == Severity::Warning;
    for (Note& note : diagnostic.notes)
      if (note.place)
        note.range = store.rangeOf(note.place);
    if (const Place where = diagnostic.place; where && !diagnostic.range.file) {
      const syntax::Unit& unit = *store.units[where.unit].syntax;
      const syntax::Span span = store.treeOf(where)[where.node].focus;
      diagnostic.range = store.rangeOf(where);
      llvm::append_range(diagnostic.notes, unit.expansionNotes(where.tree, span));
      if (isWarning)
        severity = unit.warningLevel(diagnostic.code, where.tree, span);
    }
    if (isWarning && severity == Severity::Warning) {
      if (const auto level = store.options.warningLevels.find(diagnostic.code);
          level != store.options.warningLevels.end())
        severity = level->second;
      else if (store.options.warningsAsErrors)
        severity = Severity::Error;
    }
    if (!severity)
      continue;
    diagnostic.severity = *severity;
    kept.push_back(std::move(diagnostic));
  }
  const auto key = [](const Diagnostic& d) {
    return std::tuple(d.range.file ? StringRef(d.range.file->path()) : StringRef(), d.range.begin, d.code,
                      StringRef(d.message));
  };
  stableSort(kept, [&](const Diagnostic& a, const Diagnostic& b) { return key(a) < key(b); });
  kept.erase(std::unique(kept.begin(), kept.end(), [&](auto& a, auto& b) { return key(a) == key(b); }), kept.end());
  return kept;
}

} // namespace patois::sema
