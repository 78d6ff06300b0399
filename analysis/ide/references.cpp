// Every use of a declaration or a macro.
#include "analysis/ide/features.h"
#include "analysis/ide/mentions.h"
#include "analysis/ide/relations.h"

namespace patois::ide {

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
    if (workspace && !isFileLocal(view.program[named]))
      llvm::append_range(uses, workspace->usesOf(wanted, word));
  }
  llvm::erase_if(uses, [&](const Use& use) { return !workspace && use.range.file != &view.file; });
  std::ranges::sort(uses, comesBefore, &Use::range);
  uses.erase(std::ranges::unique(uses, {}, &Use::range).begin(), uses.end());
  return uses;
}

} // namespace patois::ide
