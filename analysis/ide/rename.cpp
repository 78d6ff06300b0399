// Renames a declaration everywhere, with the requirements it satisfies and their other implementations, or refuses.
#include "analysis/ide/features.h"
#include "analysis/ide/mentions.h"
#include "analysis/ide/relations.h"
#include "analysis/ide/rename_macro.h"
#include "analysis/ide/verify.h"
#include "analysis/ide/words.h"
#include "analysis/ide/written.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace patois::ide {
namespace {

using Text = llvm::StringRef;

llvm::Error refuse(const llvm::Twine& reason) { return llvm::createStringError(reason); }

/// Each takes a parse and a check of its own.
constexpr size_t mostBranches = 48;

std::vector<DeclId> familyOf(sema::Program& program, DeclId decl) {
  std::vector<DeclId> family = requirementsOf(program, decl);
  family.push_back(decl);
  return family;
}

/// What the same declaration has in every branch of an `#if`.
std::string qualifiedName(sema::Program& program, DeclId decl) {
  std::string name = std::to_string(static_cast<int>(program[decl].kind));
  for (; decl; decl = program[decl].parent)
    name += " " + (program[decl].kind == DeclKind::Extension ? program.print(program.typeOf(decl))
                                                             : program[decl].name.str());
  return name;
}

class Renamer {
public:
  Renamer(const View& view, const Occurrence& start, Text newName, Workspace& workspace)
      : oldName(textOf(start.range)), newName(newName), workspace(workspace) {
    const DeclId named = namedBy(view.program, start);
    isLocal = isFileLocal(view.program[named]);
    for (const DeclId member : familyOf(view.program, named))
      family.push_back(identityOf(view.program, member));
    home = family.back();
    qualified = qualifiedName(view.program, named);
    if (const DeclId owner = view.program[named].parent; isLocal && owner)
      scope = extentOf(view.program, view.program[owner].place);
    isMember = view.program[named].parent && view.program[view.program[named].parent].isAggregate() && !isLocal;
  }

  llvm::Expected<Change> run(const View& view) {
    if (!isLocal && !isMember && !stdlib::find(newName).empty())
      return refuse("'" + newName + "' is a name of the standard library");
    visitViews(view, oldName, isLocal ? nullptr : &workspace, [&](const View& each) {
      collect(each);
      noteUnread(each);
    });
    if (objection.empty())
      readInactiveBranches();

    Change change;
    takeUnread(change);
    llvm::sort(ranges, comesBefore);
    for (const FileRange other : others)
      if (std::ranges::binary_search(ranges, other, comesBefore))
        object("through a macro or an #if, '" + oldName + "' at " + placeOf(other) + " means something else as well");
    if (!objection.empty())
      return refuse(objection);

    ranges.erase(llvm::unique(ranges), ranges.end());
    for (const FileRange range : ranges)
      change.edits.push_back({range, newName.str()});
    return change;
  }

private:
  /// A mention that the checker has not read, in an inactive branch or in a macro that nothing uses.
  struct Unread {
    FileRange range;
    bool isInactive = false;
    /// The file whose unit has it.
    std::string context;
  };

  void object(const llvm::Twine& reason) {
    if (objection.empty())
      objection = reason.str();
  }

  /// While a branch is tried, its file is a copy with the same offsets.
  const SourceFile* original(const SourceFile* file) const {
    return tried && file && file->path() == tried->path() ? tried : file;
  }
  FileRange original(FileRange range) const { return {original(range.file), range.begin, range.end}; }
  Identity originalOf(sema::Program& program, DeclId decl) const {
    const Identity identity = identityOf(program, decl);
    return {original(identity.file), identity.offset, identity.name};
  }

  bool belongs(sema::Program& program, DeclId decl) {
    return llvm::any_of(familyOf(program, decl),
                        [&](DeclId member) { return llvm::is_contained(family, originalOf(program, member)); });
  }

  bool reachesHome(const View& view) const {
    const auto isHome = [&](const auto& file) { return file->path() == home.file->path(); };
    const auto readsHome = [&](uint32_t unit) {
      const syntax::Unit& other = view.program.unit(UnitId(unit));
      return other.reads(home.file->path()) && view.program.findUnit(other.file().path());
    };
    return !home.file || llvm::any_of(view.expanded().files, isHome) ||
           llvm::any_of(llvm::seq(view.program.unitCount()), readsHome);
  }

  void collect(const View& view) {
    const size_t before = ranges.size();
    for (const uint32_t number : treesMentioning(view, oldName)) {
      bool isUnqualified = false;
      const std::vector<Occurrence> occurrences = view.occurrences(number, oldName);
      if (!tried)
        checkUnresolved(view, number, occurrences);
      for (const Occurrence& occurrence : occurrences) {
        const DeclId decl = namedBy(view.program, occurrence);
        if (!belongs(view.program, decl)) {
          others.push_back(original(occurrence.range));
          continue;
        }
        if (textOf(occurrence.range) != oldName)
          object("a macro at " + placeOf(occurrence.range) + " puts this name together with '##'");
        if (occurrence.declares)
          checkSiblings(view, decl);
        isUnqualified |=
            nodeAt(view.program, occurrence.place).kind != syntax::Kind::Member && !(occurrence.declares && isMember);
        ranges.push_back(original(occurrence.range));
      }
      if (isUnqualified)
        checkCapture(view, number);
    }

    for (const preprocess::Macro& macro : view.expanded().macros)
      if (ranges.size() > before && macro.name.is(newName))
        object("'" + newName + "' is a macro, defined at " + placeOf(macro.definition));
  }

  void noteUnread(const View& view) {
    const preprocess::Expanded& text = view.expanded();
    for (const Token& token : text.tokens)
      if (token.is(oldName))
        read.push_back(text.spellingOf(token));
    const auto mayImport = [](FileRange branch) {
      return textOf(branch).contains("import") || textOf(branch).contains("include");
    };
    const bool isInReach = reachesHome(view);
    if (!isInReach && llvm::none_of(text.inactiveRanges, mayImport))
      return;

    for (const auto& file : text.files) {
      if (!containsWord(file->text(), oldName) || !searched.insert(file.get()).second)
        continue;
      const WrittenText written(*file);
      for (const Token* mention : written.mentionsOf(oldName)) {
        const FileRange range = written.rangeOf(*mention);
        const bool isInactive =
            llvm::any_of(text.inactiveRanges, [&](FileRange branch) { return touches(branch, *file, range.begin); });
        const llvm::ArrayRef<Token> directive = written.directiveAround(*mention);
        const bool isCode = directive.empty() || (directive[1].is("define") && mention != &directive[2]);
        if (isCode && isInScope(range) && (isInactive || isInReach))
          unread.push_back({range, isInactive, view.file.path()});
      }
    }
  }

  bool isSettled(FileRange range) const {
    return llvm::is_contained(read, range) || llvm::is_contained(ranges, range) || llvm::is_contained(others, range);
  }

  /// A declaration of the same name that takes the place of ours in another branch is renamed with it.
  void adoptAlternatives(const View& view) {
    const auto holdsHome = [&](FileRange branch) { return touches(original(branch), *home.file, home.offset); };
    if (!home.file || llvm::none_of(view.expanded().inactiveRanges, holdsHome))
      return;
    for (const uint32_t number : treesMentioning(view, oldName))
      for (const Occurrence& occurrence : view.occurrences(number, oldName))
        if (occurrence.declares && !isSettled(original(occurrence.range)) && isInScope(occurrence.range) &&
            qualifiedName(view.program, occurrence.decl) == qualified)
          family.push_back(originalOf(view.program, occurrence.decl));
  }

  /// Checks each with its conditions replaced, so that its names are resolved as any others are.
  void readInactiveBranches() {
    // Alternatives are found in the declaration's own file, and the others' branches may use them.
    std::ranges::sort(unread, {}, [&](const Unread& mention) {
      return std::tuple(mention.range.file != home.file, Text(mention.range.file->path()), mention.range.begin);
    });
    std::set<std::string> texts;
    for (const Unread& mention : unread) {
      if (!mention.isInactive || isSettled(mention.range) || texts.size() == mostBranches)
        continue;
      const auto [text, isNew] = texts.insert(WrittenText(*mention.range.file).activating(mention.range.begin));
      if (!isNew)
        continue;

      tried = mention.range.file;
      workspace.withTexts({{tried->path(), *text}}, [&] {
        workspace.visit(mention.context, [&](const View& view) {
          adoptAlternatives(view);
          collect(view);
          const bool isInReach = reachesHome(view);
          for (const Token& token : view.expanded().tokens)
            if (token.is(oldName) && !isInReach)
              read.push_back(original(view.expanded().spellingOf(token)));
        });
      });
    }
    tried = nullptr;
  }

  /// What is still unread goes by its spelling, if the name means nothing else anywhere.
  void takeUnread(Change& change) {
    const bool isUnique = llvm::none_of(others, [&](FileRange other) { return isInScope(other); }) &&
                          stdlib::find(oldName).empty() && !mayBeSwizzle();
    for (const Unread& mention : unread) {
      if (isSettled(mention.range))
        continue;
      if (isUnique)
        ranges.push_back(mention.range);
      else if (mention.isInactive)
        object("it is not clear what '" + oldName + "' means in the inactive branch at " + placeOf(mention.range));
      if (change.warnings.empty())
        change.warnings.push_back("The '" + oldName.str() + "' at " + placeOf(mention.range) +
                                  " could not be checked, and was " +
                                  (isUnique ? "renamed by its spelling." : "left as it is."));
    }
  }

  bool mayBeSwizzle() const { return oldName.size() <= 4 && oldName.find_first_not_of("xyzwrgba") == Text::npos; }

  /// A use that the checker could not follow may be of this declaration.
  void checkUnresolved(const View& view, uint32_t number, llvm::ArrayRef<Occurrence> resolved) {
    if (!reachesHome(view))
      return;
    const syntax::Tree& tree = view.tree(number);
    llvm::DenseSet<uint32_t> explained;
    for (const Occurrence& occurrence : resolved)
      explained.insert(tree[occurrence.place.node].focus.begin);

    llvm::DenseSet<uint32_t> uses;
    for (const syntax::Node& node : tree.nodes) {
      if (node.kind == syntax::Kind::Name || (node.kind == syntax::Kind::Member && !mayBeSwizzle() && !isLocal))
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

  bool isInScope(FileRange range) const { return !scope.file || touches(scope, *original(range.file), range.begin); }

  /// Where both names stand unqualified, one would come to mean the other.
  void checkCapture(const View& view, uint32_t number) {
    std::vector<uint32_t> numbers{number};
    if (scope.file && !tried)
      numbers = view.treesIn(scope.begin, scope.end);
    for (const uint32_t each : numbers)
      for (const Occurrence& rival : view.occurrences(each, newName)) {
        const Decl& decl = view.program[rival.decl];
        const bool isSeparate = each == 0 && !isLocal && (isFileLocal(decl) || decl.kind == DeclKind::Field);
        if (nodeAt(view.program, rival.place).kind != syntax::Kind::Member && !isSeparate && isInScope(rival.range))
          object("'" + newName + "' already means something else at " + placeOf(rival.range));
      }
  }

  Text oldName;
  Text newName;
  Workspace& workspace;
  std::vector<Identity> family;
  Identity home;
  std::string qualified;
  bool isLocal = false;
  bool isMember = false;
  /// Of a local name: the declaration that it is in.
  FileRange scope;
  std::vector<FileRange> ranges;
  std::vector<FileRange> others;
  /// Every spelling that reached the parser, and the files that have been searched for any others.
  std::vector<FileRange> read;
  llvm::DenseSet<const SourceFile*> searched;
  std::vector<Unread> unread;
  /// The file of the inactive branch that is being checked.
  const SourceFile* tried = nullptr;
  std::string objection;
};

llvm::Expected<Occurrence> renamable(const View& view, uint32_t offset) {
  sema::Program& program = view.program;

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
  if (const std::optional<FileRange> macro = macroNameAt(view, offset))
    return *macro;
  auto occurrence = renamable(view, offset);
  if (!occurrence)
    return occurrence.takeError();
  return occurrence->range;
}

llvm::Expected<Change> rename(const View& view, uint32_t offset, Text newName, Workspace& workspace) {
  llvm::Expected<FileRange> name = renameTarget(view, offset);
  if (!name)
    return name.takeError();
  if (newName.empty() || llvm::isDigit(newName.front()) || !llvm::all_of(newName, isWordCharacter))
    return refuse("'" + newName + "' is not a valid name");
  if (llvm::is_contained(statementKeywords, newName) || llvm::is_contained(declarationKeywords, newName) ||
      llvm::is_contained(commonKeywords, newName))
    return refuse("'" + newName + "' is a keyword");
  if (newName == textOf(*name))
    return Change();

  llvm::Expected<Change> change =
      macroNameAt(view, offset) ? renameMacro(view, *name, newName, workspace)
                                : Renamer(view, llvm::cantFail(renamable(view, offset)), newName, workspace).run(view);
  if (!change)
    return change;
  if (llvm::Error error = checkEdits(change->edits, workspace))
    return error;
  warnOfHostFiles(*change, workspace);
  return change;
}

} // namespace patois::ide
