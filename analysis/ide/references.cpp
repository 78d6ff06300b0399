// Every use of a declaration or a macro.
#include "analysis/ide/features.h"
#include "analysis/ide/mentions.h"
#include "analysis/ide/relations.h"
#include "analysis/ide/typed.h"

namespace patois::ide {
namespace {

/// A call spells the name of the type.
void addConstructorCalls(const View& view, DeclId constructor, Workspace* workspace, std::vector<Use>& uses) {
  sema::Program& program = view.program;
  const Identity wanted = identityOf(program, constructor);
  const DeclId type = program[subjectOf(program, program[constructor].parent)].decl;
  if (!type)
    return;
  visitOccurrences(view, program[type].name.text(), workspace, [&](const View& each, const Occurrence& occurrence) {
    const TermId called = occurrence.declares ? TermId() : constructorCalledAt(each, occurrence);
    if (called && identityOf(each.program, each.program[called].decl) == wanted)
      uses.push_back({occurrence.range});
  });
}

} // namespace

std::vector<Use> references(const View& view, uint32_t offset, Workspace* workspace) {
  std::vector<Use> uses;
  if (const auto found = view.macroAt(offset)) {
    const FileRange definition = found->macro->definition;
    visitViews(view, textOf(found->range), workspace, [&](const View& each) {
      for (const MacroUse& use : each.macroUses())
        if (use.macro->definition == definition)
          uses.push_back({use.range, use.range == each.expanded().spellingOf(use.macro->name)});
    });
  } else if (const auto start = view.occurrenceAt(offset)) {
    const DeclId named = namedBy(view.program, *start);
    const Identity wanted = identityOf(view.program, named);
    const llvm::StringRef word =
        view.program[named].kind == DeclKind::Constructor || !isWordCharacter(textOf(start->range).front())
            ? textOf(start->range)
            : view.program[named].name.text();
    visitOccurrences(view, word, nullptr, [&](const View& each, const Occurrence& occurrence) {
      if (identityOf(each.program, namedBy(each.program, occurrence)) == wanted)
        uses.push_back({occurrence.range, occurrence.declares});
    });
    if (view.program[named].kind == DeclKind::Constructor)
      addConstructorCalls(view, named, workspace, uses);
    else if (workspace && !isFileLocal(view.program[named]))
      llvm::append_range(uses, workspace->usesOf(wanted, word));
  }
  llvm::erase_if(uses, [&](const Use& use) { return !workspace && use.range.file != &view.file; });
  std::ranges::sort(uses, comesBefore, &Use::range);
  uses.erase(std::ranges::unique(uses, {}, &Use::range).begin(), uses.end());
  return uses;
}

} // namespace patois::ide
