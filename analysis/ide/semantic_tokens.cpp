// What each name is, for colouring; which values carry derivatives; which lines are inactive.
#include "analysis/ide/features.h"
#include "analysis/ide/relations.h"

namespace patois::ide {
namespace {

bool isDifferentiable(sema::Program& program, DeclId function) {
  return function && program[function].isFunction() &&
         program.signatureOf(program.selfTerm(function)).differentiability != Differentiability::None;
}

/// A differentiable function, or one's parameter or local of a differentiable type.
bool carriesDerivative(sema::Program& program, const Occurrence& occurrence) {
  const Decl& decl = program[occurrence.decl];
  if (decl.isFunction())
    return isDifferentiable(program, occurrence.decl);
  if ((decl.kind != DeclKind::Local && decl.kind != DeclKind::Parameter) || decl.has(Trait::NoDiff))
    return false;
  const DeclId function = decl.place.tree > 0 ? enclosingFunction(program, decl.place) : decl.parent;
  return isDifferentiable(program, function) && program.differentialOf(program.typeOf(occurrence.decl), function);
}

} // namespace

std::vector<Highlight> semanticTokens(const View& view, uint32_t begin, uint32_t end) {
  sema::Program& program = view.program;
  const SourceFile& file = view.file;
  std::map<uint32_t, Highlight> byOffset;
  const auto add = [&](const Highlight& highlight) {
    const FileRange range = highlight.range;
    if (range.file == &file && range.begin < range.end && range.end > begin && range.begin < end &&
        !textOf(range).contains('\n'))
      byOffset.emplace(range.begin, highlight);
  };
  for (const MacroUse& use : view.macroUses())
    add({use.range, Category::Macro});
  for (const uint32_t number : view.treesIn(begin, end))
    for (const Occurrence& occurrence : view.occurrences(number)) {
      const DeclId named = namedBy(program, occurrence);
      const bool isAttribute = nodeAt(program, occurrence.place).kind == syntax::Kind::Attribute;
      const bool isName =
          program[named].name == textOf(occurrence.range) && isWordCharacter(textOf(occurrence.range).front());
      if ((isName || isAttribute) && program.rangeOf(occurrence.place) == occurrence.range)
        add({occurrence.range, isAttribute ? Category::Attribute : categoryOf(program, named), occurrence.declares,
             program[named].has(Trait::Const), program.isInLibrary(program[named].place),
             carriesDerivative(program, occurrence)});
    }
  for (const FileRange inactive : view.expanded().inactiveRanges) {
    if (inactive.file != &file)
      continue;
    for (uint32_t line = file.lineColumn(inactive.begin).line + 1; line < file.lineColumn(inactive.end).line; ++line)
      add({.range = {&file, file.lineStart(line),
                     file.lineStart(line) + static_cast<uint32_t>(file.lineText(line).size())},
           .isInactive = true});
  }
  std::vector<Highlight> highlights;
  for (const auto& [offset, highlight] : byOffset)
    if (highlights.empty() || highlights.back().range.end <= offset)
      highlights.push_back(highlight);
  return highlights;
}

} // namespace patois::ide
