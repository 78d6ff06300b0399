// Callers and callees, supertypes and implementations.
#include "analysis/ide/features.h"
#include "analysis/ide/mentions.h"
#include "analysis/ide/relations.h"

#include <llvm/ADT/StringSet.h>

namespace patois::ide {
namespace {

std::optional<Symbol> symbolOf(sema::Program& program, DeclId id) {
  const Decl& decl = program[id];
  if (!decl.place)
    return std::nullopt;
  const FileRange name = program.rangeOf(decl.place);
  const FileRange extent = extentOf(program, decl.place);
  const bool encloses = extent.file == name.file && extent.begin <= name.begin && name.end <= extent.end;
  return Symbol{program.print(decl.isAggregate() ? subjectOf(program, id) : program.selfTerm(id)),
                program.printDeclaration(program.selfTerm(id)), categoryOf(program, id), encloses ? extent : name,
                name};
}

bool addOnce(std::vector<Symbol>& symbols, const std::optional<Symbol>& symbol) {
  if (!symbol || llvm::any_of(symbols, [&](const Symbol& known) { return known.nameRange == symbol->nameRange; }))
    return false;
  symbols.push_back(*symbol);
  return true;
}

/// A call that an `#include` brings into a body has no site in the caller's file.
void addSite(std::vector<Related>& related, const std::optional<Symbol>& symbol, FileRange site, FileRange caller) {
  if (!symbol)
    return;
  // Sites mostly come a function at a time.
  const auto found = llvm::find_if(llvm::reverse(related),
                                   [&](const Related& known) { return known.symbol.nameRange == symbol->nameRange; });
  Related& entry = found == related.rend() ? related.emplace_back(Related{*symbol}) : *found;
  if (site.file == caller.file && !llvm::is_contained(entry.sites, site))
    entry.sites.push_back(site);
}

DeclId functionDeclAt(const View& view, uint32_t offset) {
  const auto occurrence = view.occurrenceAt(offset);
  return occurrence && view.program[occurrence->decl].isFunction() ? definitionOf(view.program, occurrence->decl)
                                                                   : DeclId();
}

DeclId typeDeclAt(const View& view, uint32_t offset) {
  const auto occurrence = view.occurrenceAt(offset);
  const DeclId named = occurrence ? namedBy(view.program, *occurrence) : DeclId();
  return named && view.program[named].isAggregate() ? named : DeclId();
}

/// A type names only its direct bases, so the search goes on under the name of each subtype found.
std::vector<Symbol> subtypes(const View& view, DeclId base, Workspace& workspace) {
  const Identity wanted = identityOf(view.program, base);
  std::vector<Symbol> found;
  std::vector<Name> names{view.program[base].name};
  for (size_t i = 0; i < names.size(); ++i)
    visitViews(view, names[i].text(), &workspace, [&](const View& each) {
      sema::Program& program = each.program;
      for (uint32_t index = 0; index < each.tree(0).nodes.size(); ++index) {
        const bool hasBases =
            isDeclaration(each.tree(0).nodes[index].kind) && each.tree(0).child(NodeId(index), syntax::Bases);
        const DeclId decl = hasBases ? program.declAt({each.unit, 0, NodeId(index)}) : DeclId();
        if (!decl || !program[decl].isAggregate())
          continue;
        const bool derives = llvm::any_of(supertypesOf(program, decl),
                                          [&](DeclId super) { return identityOf(program, super) == wanted; });
        if (derives && addOnce(found, symbolOf(program, decl)) && program[decl].kind == DeclKind::Interface)
          names.push_back(program[decl].name);
      }
    });
  return found;
}

} // namespace

std::optional<Symbol> functionAt(const View& view, uint32_t offset) {
  const DeclId function = functionDeclAt(view, offset);
  return function ? symbolOf(view.program, function) : std::nullopt;
}

std::optional<Symbol> typeAt(const View& view, uint32_t offset) {
  const DeclId type = typeDeclAt(view, offset);
  return type ? symbolOf(view.program, type) : std::nullopt;
}

std::vector<Related> callers(const View& view, uint32_t offset, Workspace& workspace) {
  std::vector<Related> related;
  const DeclId function = functionDeclAt(view, offset);
  if (!function)
    return related;
  const Identity wanted = identityOf(view.program, function);
  const Name word = view.program[namedBy(view.program, {.decl = function})].name;
  visitOccurrences(view, word.text(), &workspace, [&](const View& each, const Occurrence& occurrence) {
    const DeclId caller = enclosingFunction(each.program, occurrence.place);
    if (caller && identityOf(each.program, occurrence.decl) == wanted)
      addSite(related, symbolOf(each.program, caller), each.program.rangeOf(occurrence.place),
              each.program.rangeOf(each.program[caller].place));
  });
  return related;
}

std::vector<Related> callees(const View& view, uint32_t offset) {
  sema::Program& program = view.program;
  std::vector<Related> related;
  const DeclId function = functionDeclAt(view, offset);
  const Place place = function ? program[function].place : Place();
  const NodeId body =
      place && place.unit == view.unit ? view.tree(place.tree).child(place.node, syntax::Body) : NodeId();
  if (!body || view.tree(place.tree)[body].kind != syntax::Kind::LazyBody)
    return related;
  for (const Occurrence& use : view.occurrences(static_cast<uint32_t>(view.tree(place.tree)[body].value)))
    if (program[use.decl].isFunction() && !use.declares && !program.isInLibrary(program[use.decl].place))
      addSite(related, symbolOf(program, definitionOf(program, use.decl)), program.rangeOf(use.place),
              program.rangeOf(place));
  return related;
}

std::vector<Symbol> supertypes(const View& view, uint32_t offset) {
  std::vector<Symbol> found;
  if (const DeclId type = typeDeclAt(view, offset))
    for (const DeclId super : supertypesOf(view.program, type))
      if (!view.program[super].name.text().starts_with("__"))
        addOnce(found, symbolOf(view.program, super));
  return found;
}

std::vector<Symbol> implementations(const View& view, uint32_t offset, Workspace& workspace) {
  if (const DeclId type = typeDeclAt(view, offset))
    return subtypes(view, type, workspace);
  std::vector<Symbol> found;
  const auto start = view.occurrenceAt(offset);
  if (!start || isFileLocal(view.program[start->decl]))
    return found;
  const Identity wanted = identityOf(view.program, start->decl);
  const llvm::StringRef word = textOf(start->range);
  visitViews(view, word, &workspace, [&](const View& each) {
    for (const Occurrence& occurrence : each.occurrences(0, word))
      if (occurrence.declares && llvm::any_of(requirementsOf(each.program, occurrence.decl), [&](DeclId required) {
            return identityOf(each.program, required) == wanted;
          }))
        addOnce(found, symbolOf(each.program, occurrence.decl));
  });
  return found;
}

} // namespace patois::ide
