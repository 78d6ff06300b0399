#include "analysis/ide/view.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace patois::ide {

using syntax::Kind;

llvm::StringRef textOf(FileRange range) { return range.file ? range.file->text().slice(range.begin, range.end) : ""; }

llvm::StringRef nameIn(const Token& token) {
  return token.kind == preprocess::TokenKind::String ? token.text().trim('"') : token.text();
}

std::string placeOf(FileRange range) {
  return (llvm::sys::path::filename(range.file->path()) + ":" + llvm::Twine(range.file->lineColumn(range.begin).line))
      .str();
}

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }

bool containsWord(llvm::StringRef text, llvm::StringRef word) {
  for (size_t at = text.find(word); at != llvm::StringRef::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !isWordCharacter(text[at - 1])) && (end == text.size() || !isWordCharacter(text[end])))
      return true;
  }
  return false;
}

const syntax::ParsedUnit& parsedUnit(const sema::Program& program, UnitId unit) {
  return static_cast<const syntax::ParsedUnit&>(program.unit(unit));
}

const syntax::Node& nodeAt(const sema::Program& program, Place place) {
  return program.unit(place.unit).tree(place.tree)[place.node];
}

FileRange spellingAt(const sema::Program& program, Place place) {
  if (!place)
    return {};
  const syntax::ParsedUnit& unit = parsedUnit(program, place.unit);
  const Token& token = unit.text().tokens[unit.tokenIndex(place.tree, nodeAt(program, place).focus.begin)];
  const FileRange range = unit.text().spellingOf(token);
  const bool isQuoted =
      token.kind == preprocess::TokenKind::String && textOf(range) == token.text() && token.length > 1;
  return isQuoted ? FileRange{range.file, range.begin + 1, range.end - 1} : range;
}

FileRange extentOf(const sema::Program& program, Place place) {
  return place ? program.unit(place.unit).rangeOf(place.tree, nodeAt(program, place).span) : FileRange();
}

bool isDeclaration(Kind kind) {
  return (kind >= Kind::Namespace && kind <= Kind::GlobalValueParameter && kind != Kind::Using) ||
         kind == Kind::TypeParameter || kind == Kind::ValueParameter;
}

NodeId calleeName(const syntax::Tree& tree, NodeId callee) {
  while (callee && (tree[callee].kind == Kind::Generic || tree[callee].kind == Kind::Paren))
    callee = tree.child(callee, 0);
  return callee;
}

const syntax::ParsedUnit& View::parsed() const { return parsedUnit(program, unit); }

std::optional<uint32_t> View::tokenAt(uint32_t offset) const {
  const preprocess::Expanded& text = expanded();
  std::optional<uint32_t> found;
  for (uint32_t index = 0; index < text.tokens.size(); ++index) {
    const Token& token = text.tokens[index];
    if (token.offset > offset || offset > token.offset + token.length || text.files[token.file].get() != &file)
      continue;
    if (token.isWord())
      return index;
    if (!token.isEnd() && !token.invented && offset < token.offset + token.length && !found)
      found = index;
  }
  return found;
}

std::optional<uint32_t> View::tokenBefore(uint32_t offset) const {
  const auto& tokens = expanded().tokens;
  for (auto index = static_cast<uint32_t>(tokens.size() - 1); index-- > 0;)
    if (tokens[index].offset < offset && !tokens[index].invented && shows(tokens[index]))
      return index;
  return std::nullopt;
}

std::vector<uint32_t> View::treesIn(uint32_t begin, uint32_t end) const {
  std::vector<uint32_t> numbers{0};
  for (const auto& [index, body] : llvm::enumerate(parsed().bodies())) {
    const FileRange range = parsed().rangeOf(index + 1, {0, body.close - body.open + 1});
    if (range.file == &file && range.begin <= end && begin <= range.end)
      numbers.push_back(index + 1);
  }
  return numbers;
}

namespace {

/// The references that checking left in one tree, a later one for a node after an earlier.
std::vector<sema::Reference> referencesIn(const View& view, uint32_t number) {
  sema::Program& program = view.program;
  std::vector<sema::Reference> references;
  const auto addBodyOf = [&](DeclId decl) {
    if (const sema::Body* body = decl ? program.bodyOf(decl) : nullptr)
      llvm::append_range(references, body->findings.references);
  };
  if (number > 0) {
    addBodyOf(program.ownerOfTree(view.unit, number));
    return references;
  }
  references = program.checkDeclarations(view.unit).references;
  for (uint32_t index = 0; index < view.tree(0).nodes.size(); ++index) {
    const Kind kind = view.tree(0).nodes[index].kind;
    if ((kind == Kind::Variable || kind == Kind::Parameter) && view.tree(0).child(NodeId(index), syntax::Body))
      addBodyOf(program.declAt({view.unit, 0, NodeId(index)}));
  }
  return references;
}

DeclId declOf(const sema::Program& program, TermId target) {
  while (target && (program[target].kind == TermKind::Forward || program[target].kind == TermKind::Backward))
    target = program[target].args.front();
  return target ? program[target].decl : DeclId();
}

} // namespace

std::vector<Occurrence> View::occurrences(uint32_t number, llvm::StringRef name) const {
  const std::vector<sema::Reference> references = referencesIn(*this, number);
  const auto isWanted = [&](Place place) {
    const syntax::Span focus = nodeAt(program, place).focus;
    return focus.begin < focus.end &&
           (name.empty() || nameIn(expanded().tokens[parsed().tokenIndex(number, focus.begin)]) == name);
  };
  std::map<uint32_t, Occurrence> byPosition;
  for (const auto& [place, target, type] : references)
    if (place.unit == unit && place.tree == number && declOf(program, target) && isWanted(place))
      byPosition[nodeAt(program, place).focus.begin] = {place, spellingAt(program, place), declOf(program, target),
                                                        target, type};
  for (uint32_t index = 0; index < tree(number).nodes.size(); ++index) {
    const Place place{unit, number, NodeId(index)};
    const syntax::Node node = nodeAt(program, place);
    const bool isNamed = (isDeclaration(node.kind) || node.kind == Kind::CompileTimeFor) && node.name &&
                         !node.name.text().starts_with("$anonymous");
    if (const DeclId decl = isNamed && isWanted(place) ? program.declAt(place) : DeclId())
      byPosition[node.focus.begin] = {place, spellingAt(program, place), decl, program.selfTerm(decl), {}, true};
  }
  const auto found = llvm::to_vector<0>(llvm::make_second_range(byPosition));
  return {found.begin(), found.end()};
}

std::optional<Occurrence> View::occurrenceAt(uint32_t offset) const {
  const auto index = tokenAt(offset);
  if (!index)
    return std::nullopt;
  const auto [number, position] = parsed().treePosition(*index);
  for (const Occurrence& occurrence : occurrences(number, nameIn(expanded().tokens[*index])))
    if (nodeAt(program, occurrence.place).focus.begin == position)
      return occurrence;
  return std::nullopt;
}

std::vector<MacroUse> View::macroUses() const {
  const preprocess::Expanded& text = expanded();
  std::vector<MacroUse> uses;
  for (const preprocess::Macro& macro : text.macros)
    uses.push_back({&macro, text.spellingOf(macro.name)});
  for (const preprocess::MacroMention& mention : text.mentions)
    uses.push_back({mention.macro, mention.range});
  for (const preprocess::Expansion& use : text.expansions)
    if (const FileRange name = text.spellingOf(use.name); textOf(name) == use.name.text())
      uses.push_back({use.macro, name, {name.file, name.begin, use.end}});
  return uses;
}

std::optional<MacroUse> View::macroAt(uint32_t offset) const {
  for (const MacroUse& use : macroUses())
    if (touches(use.range, file, offset))
      return use;
  return std::nullopt;
}

} // namespace patois::ide
