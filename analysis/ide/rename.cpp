// Renames a declaration everywhere, with the requirements it satisfies and their other implementations, or refuses.
#include "analysis/ide/features.h"
#include "analysis/ide/mentions.h"
#include "analysis/ide/relations.h"
#include "analysis/ide/words.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace patois::ide {
namespace {

using Text = llvm::StringRef;

llvm::Error refuse(const llvm::Twine& reason) { return llvm::createStringError(reason); }

std::string placeOf(FileRange range) {
  return (llvm::sys::path::filename(range.file->path()) + ":" + llvm::Twine(range.file->lineColumn(range.begin).line))
      .str();
}

std::vector<DeclId> familyOf(sema::Program& program, DeclId decl) {
  std::vector<DeclId> family = requirementsOf(program, decl);
  family.push_back(decl);
  return family;
}

class Renamer {
public:
  Renamer(const View& view, const Occurrence& start, Text newName) : oldName(textOf(start.range)), newName(newName) {
    const DeclId named = namedBy(view.program, start);
    isLocal = isFileLocal(view.program[named]);
    for (const DeclId member : familyOf(view.program, named))
      family.push_back(identityOf(view.program, member));
    if (const DeclId owner = view.program[named].parent; isLocal && owner)
      scope = extentOf(view.program, view.program[owner].place);
    isMember = view.program[named].parent && view.program[view.program[named].parent].isAggregate() && !isLocal;
  }

  llvm::Expected<std::vector<TextEdit>> run(const View& view, Workspace& workspace) {
    if (!isLocal && !isMember && !stdlib::find(newName).empty())
      return refuse("'" + newName + "' is a name of the standard library");
    visitViews(view, oldName, isLocal ? nullptr : &workspace, [&](const View& each) { collect(each); });
    llvm::sort(ranges, comesBefore);
    for (const FileRange other : others)
      if (std::ranges::binary_search(ranges, other, comesBefore))
        object("a macro at " + placeOf(other) + " uses '" + oldName + "' for something else as well");
    if (!objection.empty())
      return refuse(objection);
    ranges.erase(llvm::unique(ranges), ranges.end());
    std::vector<TextEdit> edits;
    for (const FileRange range : ranges)
      edits.push_back({range, newName.str()});
    return edits;
  }

private:
  void object(const llvm::Twine& reason) {
    if (objection.empty())
      objection = reason.str();
  }

  bool belongs(sema::Program& program, DeclId decl) {
    return llvm::any_of(familyOf(program, decl),
                        [&](DeclId member) { return llvm::is_contained(family, identityOf(program, member)); });
  }

  void collect(const View& view) {
    const size_t before = ranges.size();
    for (const uint32_t number : treesMentioning(view, oldName)) {
      bool isUnqualified = false;
      const std::vector<Occurrence> occurrences = view.occurrences(number, oldName);
      checkUnresolved(view, number, occurrences);
      for (const Occurrence& occurrence : occurrences) {
        const DeclId decl = namedBy(view.program, occurrence);
        if (!belongs(view.program, decl)) {
          others.push_back(occurrence.range);
          continue;
        }
        if (textOf(occurrence.range) != oldName)
          object("a macro at " + placeOf(occurrence.range) + " puts this name together with '##'");
        if (occurrence.declares)
          checkSiblings(view, decl);
        isUnqualified |=
            nodeAt(view.program, occurrence.place).kind != syntax::Kind::Member && !(occurrence.declares && isMember);
        ranges.push_back(occurrence.range);
      }
      if (isUnqualified)
        checkCapture(view, number);
    }
    if (ranges.size() > before)
      checkPreprocessor(view);
  }

  /// A use that the checker could not follow may be of this declaration.
  void checkUnresolved(const View& view, uint32_t number, llvm::ArrayRef<Occurrence> resolved) {
    const SourceFile* home = family.back().file;
    const auto isHome = [&](const auto& file) { return file.get() == home; };
    if (home && !view.program.findUnit(home->path()) && llvm::none_of(view.expanded().files, isHome))
      return;
    const syntax::Tree& tree = view.tree(number);
    llvm::DenseSet<uint32_t> explained;
    for (const Occurrence& occurrence : resolved)
      explained.insert(tree[occurrence.place.node].focus.begin);
    const bool mayBeSwizzle = oldName.find_first_not_of("xyzwrgba") == Text::npos;
    llvm::DenseSet<uint32_t> uses;
    for (const syntax::Node& node : tree.nodes) {
      if (node.kind == syntax::Kind::Name || (node.kind == syntax::Kind::Member && !mayBeSwizzle && !isLocal))
        uses.insert(node.focus.begin);
      // An attribute's path and a semantic's arguments name no declaration.
      const uint32_t end = node.kind == syntax::Kind::Semantic    ? node.span.end
                           : node.kind == syntax::Kind::Attribute ? node.focus.end
                                                                  : 0;
      for (uint32_t position = node.span.begin; position < end; ++position)
        explained.insert(position);
    }
    const bool isDamaged = hasErrors(view.parsed().diagnostics(number));
    for (const auto& [index, token] : llvm::enumerate(view.expanded().tokens)) {
      const auto [owner, position] = token.is(oldName) ? view.parsed().treePosition(index) : std::pair(UINT32_MAX, 0U);
      if (owner == number && !explained.contains(position) && (isDamaged || uses.contains(position)) &&
          isInScope(view.expanded().rangeOf(token)))
        object("it is not clear what '" + oldName + "' means at " + placeOf(view.expanded().rangeOf(token)) +
               "; mend any error there first");
    }
  }

  void checkSiblings(const View& view, DeclId id) {
    const DeclId parent = view.program[id].parent;
    if (!parent || isLocal)
      return;
    std::vector<DeclId> siblings = view.program[parent].kind == DeclKind::Namespace
                                       ? view.program.module(view.module).declarations
                                       : llvm::ArrayRef(view.program[parent].members).vec();
    for (const DeclId sibling : siblings)
      if (view.program[sibling].name == newName && view.program[sibling].parent == parent)
        object("'" + newName + "' is already declared at " +
               placeOf(spellingAt(view.program, view.program[sibling].place)));
  }

  bool isInScope(FileRange range) const { return !scope.file || touches(scope, *range.file, range.begin); }

  /// Where both names stand unqualified, one would come to mean the other.
  void checkCapture(const View& view, uint32_t number) {
    std::vector<uint32_t> numbers{number};
    if (scope.file)
      numbers = view.treesIn(scope.begin, scope.end);
    for (const uint32_t each : numbers)
      for (const Occurrence& rival : view.occurrences(each, newName)) {
        const Decl& decl = view.program[rival.decl];
        const bool isSeparate = each == 0 && !isLocal && (isFileLocal(decl) || decl.kind == DeclKind::Field);
        if (nodeAt(view.program, rival.place).kind != syntax::Kind::Member && !isSeparate && isInScope(rival.range))
          object("'" + newName + "' already means something else at " + placeOf(rival.range));
      }
  }

  void checkPreprocessor(const View& view) {
    for (const preprocess::Macro& macro : view.expanded().macros)
      if (macro.name.is(newName))
        object("'" + newName + "' is a macro, defined at " + placeOf(macro.definition));
    for (const FileRange inactive : view.expanded().inactiveRanges)
      if (isInScope(inactive) && containsWord(textOf(inactive), oldName))
        object("the inactive branch at " + placeOf(inactive) + " mentions '" + oldName + "', and would be left behind");
  }

  Text oldName;
  Text newName;
  std::vector<Identity> family;
  bool isLocal = false;
  bool isMember = false;
  /// Of a local name: the declaration that it is in.
  FileRange scope;
  std::vector<FileRange> ranges;
  std::vector<FileRange> others;
  std::string objection;
};

llvm::Expected<Occurrence> renamable(const View& view, uint32_t offset) {
  sema::Program& program = view.program;
  if (view.macroAt(offset))
    return refuse("macros cannot be renamed");
  const auto occurrence = view.occurrenceAt(offset);
  if (!occurrence)
    return refuse("there is no name here");
  const DeclId named = namedBy(program, *occurrence);
  const Text text = textOf(occurrence->range);
  for (const DeclId member : familyOf(program, named))
    if (program.isInLibrary(program[member].place))
      return refuse("'" + text + "' is a name of the standard library");
  if (program[named].name != text || program[named].has(Trait::Synthesized) ||
      program[named].kind == DeclKind::Accessor || !isWordCharacter(text.front()))
    return refuse("the language gives '" + text + "' its name");
  if (program.attributeOf(named, Attr::AttributeUsage))
    return refuse("'" + text + "' also names an attribute");
  return *occurrence;
}

} // namespace

llvm::Expected<FileRange> renameTarget(const View& view, uint32_t offset) {
  auto occurrence = renamable(view, offset);
  if (!occurrence)
    return occurrence.takeError();
  return occurrence->range;
}

llvm::Expected<std::vector<TextEdit>> rename(const View& view, uint32_t offset, Text newName, Workspace& workspace) {
  auto start = renamable(view, offset);
  if (!start)
    return start.takeError();
  if (newName.empty() || llvm::isDigit(newName.front()) || !llvm::all_of(newName, isWordCharacter))
    return refuse("'" + newName + "' is not a valid name");
  if (llvm::is_contained(statementKeywords, newName) || llvm::is_contained(declarationKeywords, newName) ||
      llvm::is_contained(commonKeywords, newName))
    return refuse("'" + newName + "' is a keyword");
  if (newName == textOf(start->range))
    return std::vector<TextEdit>();
  return Renamer(view, *start, newName).run(view, workspace);
}

} // namespace patois::ide
