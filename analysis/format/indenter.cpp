#include "analysis/format/indenter.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::format {
namespace {

bool isCase(const Piece& piece) { return piece.is("case") || piece.is("default"); }

} // namespace

Indenter::Indenter(llvm::ArrayRef<Piece> pieces, const Style& style)
    : pieces(pieces), style(style), width(static_cast<int>(style.indentWidth)) {}

/// A line that starts under something in an earlier line of its statement stays under that.
std::optional<int> Indenter::alignedColumn(size_t index) const {
  constexpr size_t farthest = 400;
  const Piece& piece = pieces[index];
  const Scope& scope = scopes.back();
  const Piece& previous = pieces[index - (index > 0)];
  if (piece.role == Role::Comment && previous.role == Role::Comment && previous.column == piece.column && index > 0 &&
      previous.line + 1 == piece.line && piece.column > pieces[nextCode(index)].indentation)
    return columns[index - 1];
  if (!piece.startsLine || (scope.isBlock && (!scope.isInStatement || scope.awaitsBody || piece.is("{"))) ||
      piece.closes())
    return std::nullopt;

  const size_t first = scope.isBlock ? scope.start : scope.bracket;
  // The first argument comes first. A sign may hang to its left.
  const Piece& argument = pieces[first + 1];
  if (!scope.isBlock && first + 1 < index && !argument.startsLine && std::abs(argument.column - piece.column) <= 1)
    return columns[first + 1] + piece.column - argument.column;
  for (size_t other = index; other-- > first && index - other < farthest;)
    if (pieces[other].column == piece.column && !pieces[other].startsLine &&
        (!pieces[other].gap.empty() || pieces[other - 1].opens() || pieces[other - 1].is("<")))
      return columns[other];
  return std::nullopt;
}

int Indenter::marginFor(size_t index) const {
  const Scope& block = innermostBlock();
  return alignedColumn(index) && block.isInStatement ? block.statement.column : columnFor(index);
}

const Indenter::Scope& Indenter::innermostBlock() const {
  return *llvm::find_if(llvm::reverse(scopes), [](const Scope& scope) { return scope.isBlock; });
}

Braces Indenter::nextBraces() const {
  const Scope& scope = scopes.back();
  const bool isAccessor = llvm::is_contained({"get", "set", "ref"}, pieces[columns.size() - 1].text);
  if (!scope.isBlock || !scope.isInStatement || isAccessor)
    return Braces::Keep;
  if (scope.awaitsBody)
    return style.statementBraces;
  return firstWord == "namespace" ? style.namespaceBraces : declaresType ? style.typeBraces : style.functionBraces;
}

size_t Indenter::nextCode(size_t index) const {
  while (index + 1 < pieces.size() && !pieces[index].isCode())
    ++index;
  return index;
}

bool Indenter::isInList() const {
  return llvm::any_of(scopes, [](const Scope& scope) { return scope.isList; });
}

int Indenter::columnFor(size_t index) const {
  const Scope& scope = scopes.back();
  const Piece& piece = pieces[index];
  if (const std::optional<int> aligned = alignedColumn(index))
    return *aligned;

  // A line that continues another keeps its distance from it, so what the author lined up stays so.
  const auto relativeTo = [&](Line start, int least) {
    const int distance = originalColumn(index) - start.original;
    return start.column + (distance > 0 ? distance : least);
  };
  if (piece.closes() && piece.partner >= 0)
    return piece.is("}") ? scope.owner.column : relativeTo(scope.owner, 0);
  if (!scope.isBlock) {
    // A bracket may open on a line that is itself aligned far to the right.
    const Line statement = innermostBlock().statement;
    const bool isFurtherOut =
        originalColumn(index) < scope.owner.original && originalColumn(index) > statement.original;
    return relativeTo(isFurtherOut ? statement : scope.owner, width);
  }
  const Piece& code = pieces[nextCode(index)];
  if (scope.isInStatement && piece.is("{"))
    return scope.statement.column;
  if (scope.isInStatement)
    return scope.awaitsBody ? scope.statement.column + (code.is("{") ? 0 : width) : relativeTo(scope.statement, 0);
  if (code.is("else") && !scope.openIfs.empty())
    return scope.openIfs.back().column;
  if (isCase(code) || (piece.is("{") && scope.hasCases && index > 0 && pieces[index - 1].is(":")))
    return scope.hasFlushCases ? scope.owner.column : scope.inner;
  return scope.inner + (scope.hasCases && !scope.hasFlushCases ? width : 0);
}

void Indenter::followDirective(llvm::StringRef directive) {
  if (directive.starts_with("if"))
    beforeConditional.push_back(scopes);
  else if (directive.starts_with("el") && !beforeConditional.empty())
    scopes = beforeConditional.back();
  else if (directive.starts_with("endif") && !beforeConditional.empty())
    beforeConditional.pop_back();
}

void Indenter::open(size_t index) {
  const Piece& piece = pieces[index];
  const Scope& outer = scopes.back();
  Scope scope{.isBlock = piece.is("{") && piece.role != Role::ListBrace, .isList = piece.role == Role::ListBrace};
  scope.owner = piece.is("{") && outer.isBlock ? outer.statement : line;
  const size_t first = nextCode(std::min(index + 1, pieces.size() - 1));
  // Whether a namespace's contents and a switch's cases are indented is the author's choice.
  const bool isFlush = originalColumn(first) <= scope.owner.original && pieces[first].line != piece.line;
  scope.hasFlushCases = !style.indentsCases.value_or(!isFlush);
  scope.inner =
      scope.owner.column + (firstWord == "namespace" && !style.indentsNamespaces.value_or(!isFlush) ? 0 : width);
  scope.bracket = index;
  scopes.push_back(std::move(scope));
}

void Indenter::close(const Piece& piece) {
  const bool wasBlock = scopes.back().isBlock;
  const Line owner = scopes.back().owner;
  scopes.pop_back();
  Scope& scope = scopes.back();
  const bool endsAttribute = piece.is("]") && firstWord == "[";
  if (wasBlock || endsAttribute) {
    scope.isInStatement = endsAttribute && scope.awaitsBody;
    scope.statement = endsAttribute ? scope.statement : owner;
  } else if (piece.is(")") && std::exchange(scope.isInHeader, false)) {
    scope.awaitsBody = true;
  }
}

void Indenter::advance(size_t index, int column, bool startsLine) {
  const Piece& piece = pieces[index];
  columns.push_back(column);
  if (piece.role == Role::Directive)
    return followDirective(piece.text.drop_front().ltrim());
  if (startsLine)
    line = {column, originalColumn(index)};
  if (!piece.isCode())
    return;
  if (piece.closes() && piece.partner >= 0 && scopes.size() > 1)
    return close(piece);

  if (Scope& scope = scopes.back(); scope.isBlock) {
    const bool isFirst = !scope.isInStatement;
    if (isFirst && piece.is("else") && !scope.openIfs.empty())
      scope.openIfs.pop_back();
    else if (isFirst)
      scope.openIfs.clear();
    if (isFirst || (scope.awaitsBody && !piece.is("{"))) {
      scope.statement = piece.is("[") && !isFirst ? scope.statement : line;
      scope.isInLabel = isCase(piece);
      firstWord = piece.text;
      scope.start = index;
      declaresType = false;
    }
    declaresType |= llvm::is_contained({"struct", "class", "interface", "enum", "cbuffer", "tbuffer"}, piece.text);
    if (piece.is("namespace"))
      firstWord = piece.text;
    if (piece.is("if"))
      scope.openIfs.push_back(scope.statement);
    scope.hasCases |= scope.isInLabel;
    scope.isInHeader |= piece.isControl();
    scope.awaitsBody = piece.is("else") || piece.is("do") || (scope.awaitsBody && piece.is("["));
    scope.isInStatement = !piece.is(";") && !(scope.isInLabel && piece.is(":"));
  }
  if (piece.opens() && piece.partner >= 0)
    open(index);
}

} // namespace patois::format
