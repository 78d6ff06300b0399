// Collects diagnostics and references, and readies diagnostics for people.
#include "analysis/sema/checker.h"

namespace patois::sema {

Checker::Enter::Enter(Checker& checker, DeclId decl, Body* body) : checker(checker), outer(checker.cx) {
  const Decl& d = checker.at(decl);
  context.owner = decl;
  context.module = d.module;
  context.unit = d.place.unit;
  context.treeNumber = d.place.tree;
  context.body = body ? body : &scratch;
  context.findings = &context.body->findings;
  if (d.place) {
    context.tree = &checker.treeOf(d.place);
    // What is wrong with a declaration belongs to the text that holds it, whoever happened to need it.
    UnitState& unit = checker.units[d.place.unit];
    const DeclId treeOwner = unit.treeOwners.lookup(d.place.tree);
    if (!body && !treeOwner)
      context.findings = &unit.findings;
    else if (!body && checker.state(treeOwner).body)
      context.findings = &checker.state(treeOwner).body->findings;
  }
  checker.cx = &context;
}

std::string Checker::text(Name name) {
  if (name == "$init" || name == "$subscript")
    return "__" + name.text().drop_front().str();
  return name.text().starts_with("$") ? "(unnamed)" : name.str();
}

std::string Checker::text(DeclId decl) { return text(at(decl).name); }

ExprId Checker::emit(Place where, uint32_t code, Severity severity, std::string message) {
  cx->findings->diagnostics.push_back(
      {.code = code, .severity = severity, .place = where, .message = std::move(message)});
  const ExprId result = severity == Severity::Error ? absorb() : ExprId();
  lastReportWasKept = true;
  return result;
}

ExprId Checker::absorb() {
  lastReportWasKept = false;
  cx->body->hasErrors = true;
  return cx->body->exprs.add({});
}

void Checker::note(Place where, std::string message) {
  if (lastReportWasKept && !cx->findings->diagnostics.empty())
    cx->findings->diagnostics.back().notes.push_back({.place = where, .message = std::move(message)});
}

bool Checker::succeeds(llvm::function_ref<void()> check) {
  Findings dropped;
  Findings* const findings = std::exchange(cx->findings, &dropped);
  const bool hadErrors = std::exchange(cx->body->hasErrors, false);
  check();
  cx->findings = findings;
  return !std::exchange(cx->body->hasErrors, hadErrors);
}

void Checker::record(NodeId node, TermId target, TermId type) {
  if (node && cx->module != libraryModule && !at(cx->owner).has(Trait::Synthesized))
    cx->findings->references.push_back({place(node), target, type});
}

FileRange Checker::rangeOf(Place where) const {
  if (!where)
    return {};
  return units[where.unit].syntax->rangeOf(where.tree, treeOf(where)[where.node].focus);
}

Diagnostics Checker::finish(Diagnostics diagnostics) const {
  Diagnostics kept;
  for (Diagnostic& diagnostic : diagnostics) {
    std::optional<Severity> severity = diagnostic.severity;
    const bool isWarning = severity == Severity::Warning;
    for (Note& note : diagnostic.notes)
      if (note.place)
        note.range = rangeOf(note.place);
    if (const Place where = diagnostic.place; where && !diagnostic.range.file) {
      const syntax::Unit& unit = *units[where.unit].syntax;
      const syntax::Span span = treeOf(where)[where.node].focus;
      diagnostic.range = rangeOf(where);
      llvm::append_range(diagnostic.notes, unit.expansionNotes(where.tree, span));
      if (isWarning)
        severity = unit.warningLevel(diagnostic.code, where.tree, span);
    }
    if (isWarning && severity == Severity::Warning) {
      if (const auto level = options.warningLevels.find(diagnostic.code); level != options.warningLevels.end())
        severity = level->second;
      else if (options.warningsAsErrors)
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
  std::sort(kept.begin(), kept.end(), [&](const Diagnostic& a, const Diagnostic& b) { return key(a) < key(b); });
  kept.erase(std::unique(kept.begin(), kept.end(), [&](auto& a, auto& b) { return key(a) == key(b); }), kept.end());
  return kept;
}

} // namespace patois::sema
