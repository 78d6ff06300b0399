#include "analysis/ide/undeclared.h"

#include "analysis/ide/relations.h"
#include "analysis/ide/semantic_help.h"
#include "analysis/ide/typed.h"
#include "analysis/ide/written.h"

namespace patois::ide {
namespace {

using syntax::Kind;

FileRange declarationOf(sema::Program& program, TermId type) {
  const DeclId decl = type ? program[type].decl : DeclId();
  return decl ? spellingAt(program, program[decl].place) : FileRange();
}

/// The innermost declaration around a node, or else the function whose body it is in.
Place declarationAround(const View& view, Place place, llvm::ArrayRef<NodeId> parents) {
  for (NodeId node = place.node; node; node = parents[node.index])
    if (isDeclaration(view.tree(place.tree)[node].kind))
      return {place.unit, place.tree, node};
  const DeclId function = enclosingFunction(view.program, place);
  return function ? view.program[function].place : Place();
}

std::optional<Meaning> meaningOfSelf(const View& view, Place place, Place declaration) {
  sema::Program& program = view.program;
  DeclId owner = declaration ? program.declAt(declaration) : DeclId();
  while (owner && (!program[owner].isAggregate() || program[owner].has(Trait::Lambda)))
    owner = program[owner].parent;
  if (!owner)
    return std::nullopt;

  const TermId type = subjectOf(program, owner);
  const std::string name = program.print(type);
  const FileRange range = spellingAt(program, place);
  return Meaning{{range, textOf(range) == "this" ? name + " this" : "typealias This = " + name},
                 declarationOf(program, type)};
}

/// A swizzle, or an element of a tuple.
std::optional<Meaning> meaningOfElements(const View& view, Place member) {
  sema::Program& program = view.program;
  const FileRange range = spellingAt(program, member);
  const NodeId base = view.tree(member.tree).child(member.node, 0);
  const std::vector<TypedExpr> typed = typedAt(view, member);
  const auto isSelection = [&](TypedExpr expr) {
    return expr->kind == sema::ExprKind::Swizzle || (expr->kind == sema::ExprKind::Field && !expr->term);
  };
  const auto selection = llvm::find_if(typed, isSelection);
  if (selection == typed.end())
    return std::nullopt;

  const TermId whole = (*selection->body)[(*selection)->operands[0]].type;
  const std::string note =
      ((*selection)->indices.size() <= 1 ? "An element of `" : "Elements of `") + program.print(whole) + "`.";
  const FileRange declared = declarationOf(program, whole);
  return Meaning{{range, program.print((*selection)->type) + " " + textOf(range).str(), {note}},
                 declared.file ? declared : spellingAt(program, {member.unit, member.tree, base})};
}

/// What the checker knows by itself, and the words that attributes and modifiers take.
std::optional<Meaning> meaningOfNode(const View& view, uint32_t token) {
  sema::Program& program = view.program;
  const auto [number, position] = view.parsed().treePosition(token);
  view.occurrences(number, view.expanded().tokens[token].text());
  const syntax::Tree& tree = view.tree(number);
  const FileRange range = view.expanded().spellingOf(view.expanded().tokens[token]);
  const std::vector<NodeId> parents = parentsIn(tree);

  for (const auto& [index, node] : llvm::enumerate(tree.nodes)) {
    const Place place{view.unit, number, NodeId(index)};
    const bool isFocus = node.focus.begin == position && node.focus.end > position;
    const bool isInside = node.span.begin <= position && position < node.span.end;
    const auto owner = [&] { return declarationAround(view, place, parents); };
    if (isFocus && node.kind == Kind::Name && (node.name == "this" || node.name == "This"))
      return meaningOfSelf(view, place, owner());
    if (isFocus && node.kind == Kind::Member)
      if (auto elements = meaningOfElements(view, place))
        return elements;
    if (isInside && node.kind == Kind::Semantic)
      return Meaning{{range, textOf(extentOf(program, place)).ltrim(": ").str(), {describeSemantic(node.name.text())}},
                     spellingAt(program, owner())};
    if (isInside && (node.kind == Kind::Modifier || node.kind == Kind::Attribute) &&
        node.attribute() != Attr::Unknown) {
      const AttributeInfo& info = infoOf(node.attribute());
      const std::string meaning = info.meaning.str() + " " + info.describeSupport();
      return Meaning{{range, textOf(extentOf(program, place)).str(), {llvm::StringRef(meaning).trim().str()}},
                     spellingAt(program, owner())};
    }
    if (isInside && node.kind == Kind::Module)
      return Meaning{{range, "module " + node.name.str()}, program.rangeOf(place)};
  }
  return std::nullopt;
}

/// The word at the offset, if no token that the checker read is spelled there.
const Token* unreadWordAt(const View& view, const WrittenText& written, uint32_t offset) {
  const Token* word = written.wordAt(offset);
  const std::optional<uint32_t> read = word ? view.tokenAt(word->offset) : std::nullopt;
  return read && view.expanded().tokens[*read].offset == word->offset ? nullptr : word;
}

} // namespace

std::optional<Meaning> meaningOfUndeclared(const View& view, uint32_t offset) {
  if (const auto token = view.tokenAt(offset); token && view.expanded().tokens[*token].isWord())
    return meaningOfNode(view, *token);

  const WrittenText written(view.file);
  const Token* word = written.wordAt(offset);
  if (!word)
    return std::nullopt;
  const FileRange range = written.rangeOf(*word);
  const llvm::ArrayRef<Token> directive = written.directiveAround(*word);
  if (const Token* parameter = written.macroParameterFor(*word))
    return Meaning{{range, word->text().str(), {"A parameter of the macro `" + directive[2].text().str() + "`."}},
                   written.rangeOf(*parameter)};

  const bool isTested = directive.size() > 2 && word != &directive[1] && !word->is("defined") &&
                        llvm::is_contained({"if", "ifdef", "ifndef", "elif", "undef"}, directive[1].text());
  if (isTested)
    return Meaning{{range, word->text().str(), {"No macro of this name is defined here."}}};
  return std::nullopt;
}

const preprocess::Macro* guessMacro(const View& view, uint32_t offset) {
  if (const auto token = view.tokenAt(offset); token && view.expanded().tokens[*token].isWord())
    return nullptr;
  const WrittenText written(view.file);
  const Token* word = written.wordAt(offset);
  if (!word || written.macroParameterFor(*word))
    return nullptr;
  for (const preprocess::Macro& macro : view.expanded().macros)
    if (macro.name.is(word->text()))
      return &macro;
  return nullptr;
}

std::optional<Occurrence> guessOccurrence(const View& view, uint32_t offset) {
  sema::Program& program = view.program;
  const WrittenText written(view.file);
  const Token* word = unreadWordAt(view, written, offset);
  if (!word || written.macroParameterFor(*word))
    return std::nullopt;

  const FileRange range = written.rangeOf(*word);
  const bool isMember = word != written.tokens.data() && word[-1].is('.');
  std::optional<Occurrence> nearest;
  const auto consider = [&](uint32_t number) {
    for (const Occurrence& other : view.occurrences(number, word->text())) {
      const Decl& decl = program[other.decl];
      const bool isOwn = decl.kind == DeclKind::Local || decl.kind == DeclKind::Parameter;
      const bool isInReach = !isOwn || touches(extentOf(program, program[decl.parent].place), view.file, offset);
      if (isInReach && (!isMember || !isOwn) && (!nearest || other.range.begin < offset))
        nearest = other;
    }
  };
  llvm::for_each(view.treesIn(offset, offset), consider);
  if (nearest)
    return Occurrence{nearest->place, range, nearest->decl, nearest->target, nearest->type};

  for (const TermId named : isMember ? llvm::SmallVector<TermId, 1>() : program.resolveName(view.module, word->text()))
    if (const DeclId decl = program[named].decl)
      return Occurrence{program[decl].place, range, decl, named};
  return std::nullopt;
}

} // namespace patois::ide
