// From a name to where it, or its type, is declared.
#include "analysis/ide/features.h"
#include "analysis/ide/relations.h"
#include "analysis/ide/typed.h"
#include "analysis/ide/undeclared.h"

namespace patois::ide {
namespace {

std::vector<FileRange> rangesOf(const sema::Program& program, llvm::ArrayRef<DeclId> decls) {
  std::vector<FileRange> ranges;
  for (const DeclId decl : decls)
    if (const Place place = decl ? program[decl].place : Place()) {
      // A name that a macro spells out is shown there; one that it pastes together, at the macro's use.
      const FileRange spelled = spellingAt(program, place);
      ranges.push_back(program[decl].name == textOf(spelled) ? spelled : program.rangeOf(place));
    }
  return ranges;
}

std::vector<DeclId> derivativesOf(sema::Program& program, DeclId function) {
  const auto [forward, backward, substitute] = program.customDerivativesOf(program.selfTerm(function));
  std::vector<DeclId> decls;
  for (const TermId term : {forward, backward, substitute})
    if (term && program[term].decl)
      decls.push_back(program[writtenFunction(program, term)].decl);
  return decls;
}

std::vector<DeclId> derivativePartners(const View& view, DeclId function) {
  sema::Program& program = view.program;
  std::vector<DeclId> partners = derivativesOf(program, function);
  for (const DeclId other : program.definitionsOf(view.module))
    if (program[other].isFunction() && llvm::is_contained(derivativesOf(program, other), function))
      partners.push_back(other);
  return partners;
}

std::vector<FileRange> definitionsOfUndeclared(const View& view, uint32_t offset) {
  if (const preprocess::Macro* macro = guessMacro(view, offset))
    return {view.expanded().spellingOf(macro->name)};
  if (const auto meaning = meaningOfUndeclared(view, offset))
    return meaning->definition.file ? std::vector{meaning->definition} : std::vector<FileRange>();
  const auto guess = guessOccurrence(view, offset);
  return guess ? rangesOf(view.program, guess->decl) : std::vector<FileRange>();
}

} // namespace

std::vector<Link> links(const View& view) {
  std::vector<Link> found;
  for (const auto& [name, target] : view.expanded().inclusions)
    found.push_back({name, target});
  for (const auto& [place, target] : view.program.linksOf(view.unit))
    if (target && !view.program.isInLibrary({target, 0, NodeId(0)}))
      found.push_back({view.program.rangeOf(place), &view.program.unit(target).file()});
  llvm::erase_if(found, [&](const Link& link) { return link.range.file != &view.file; });
  return found;
}

std::vector<FileRange> definitions(const View& view, uint32_t offset) {
  sema::Program& program = view.program;
  if (const auto use = view.macroAt(offset))
    return {view.expanded().spellingOf(use->macro->name)};
  for (const Link& link : links(view))
    if (touches(link.range, view.file, offset))
      return {{link.target, 0, 0}};
  const auto occurrence = view.occurrenceAt(offset);
  if (!occurrence)
    return definitionsOfUndeclared(view, offset);
  if (const TermId constructor = constructorCalledAt(view, *occurrence))
    return rangesOf(program, program[constructor].decl);

  const Decl& decl = program[occurrence->decl];
  if (occurrence->declares && decl.kind == DeclKind::Function)
    if (const auto partners = derivativePartners(view, occurrence->decl); !partners.empty())
      return rangesOf(program, partners);
  const TermKind kind = program[occurrence->target].kind;
  if (kind == TermKind::Forward || kind == TermKind::Backward) {
    const auto custom = program.customDerivativesOf(program.selfTerm(occurrence->decl));
    if (const TermId written = kind == TermKind::Forward ? custom.forward : custom.backward)
      return rangesOf(program, program[writtenFunction(program, written)].decl);
  }
  const bool isWritten = !decl.has(Trait::Synthesized) && !program.isInLibrary(decl.place);
  return rangesOf(program, isWritten ? definitionOf(program, occurrence->decl) : namedBy(program, *occurrence));
}

std::vector<FileRange> declarations(const View& view, uint32_t offset) {
  const auto occurrence = view.occurrenceAt(offset);
  if (!occurrence)
    return definitions(view, offset);
  const std::vector<DeclId> requirements = requirementsOf(view.program, occurrence->decl);
  return rangesOf(view.program, requirements.empty() ? std::vector{occurrence->decl} : requirements);
}

std::vector<FileRange> typeDefinitions(const View& view, uint32_t offset) {
  sema::Program& program = view.program;
  const auto occurrence = view.occurrenceAt(offset);
  if (!occurrence)
    return {};
  const Decl& decl = program[occurrence->decl];
  TermId type = occurrence->type;
  if (!type && decl.isFunction())
    type = program.signatureOf(occurrence->target).result;
  else if (!type)
    type = decl.isVariable() || decl.kind == DeclKind::Property || decl.kind == DeclKind::TypeAlias
               ? program.typeOf(occurrence->target)
               : occurrence->target;
  if (!type)
    return {};
  // Of `StructuredBuffer<Light>`, the user wants `Light`.
  std::vector<DeclId> own;
  for (std::vector<TermId> parts{type}; !parts.empty();) {
    const Term& part = program[parts.back()];
    parts.pop_back();
    if (part.decl && !program.isInLibrary(program[part.decl].place) && !llvm::is_contained(own, part.decl))
      own.push_back(part.decl);
    else
      llvm::append_range(parts, part.args);
  }
  return rangesOf(program, own.empty() ? std::vector{program[type].decl} : own);
}

} // namespace patois::ide
