#include "analysis/format/indenter.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::format {
namespace {

bool isCase(const Piece& piece) { return piece.is("case") || piece.is("default"); }
bool hasHeader(const Piece& piece) { return llvm::is_contained({"if", "for", "while", "switch"}, piece.text); }

} // namespace

Indenter::Indenter(const SourceFile& file, llvm::ArrayRef<Piece> pieces, const Style& style)
    : file(file), pieces(pieces), width(static_cast<int>(style.indentWidth)) {}

int Indenter::originalColumn(size_t index) const {
  int column = 0;
  for (const char c : file.lineText(file.lineColumn(pieces[index].begin).line).take_while([](char c) {
         return c == ' ' || c == '\t';
       }))
    column += c == '\t' ? width - column % width : 1;
  return column;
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
  // A line that continues another keeps its distance from it, so what the author lined up stays so.
  const auto relativeTo = [&](Line start, int least) {
    const int distance = originalColumn(index) - start.original;
    return start.column + (distance > 0 ? distance : least);
  };
  if (piece.closes() && piece.partner >= 0)
    return piece.is("}") ? scope.owner.column : relativeTo(scope.owner, 0);
  if (!scope.isBlock)
    return relativeTo(scope.owner, width);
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
  const bool isFlush = originalColumn(first) <= scope.owner.original &&
                       file.lineColumn(pieces[first].begin).line != file.lineColumn(piece.begin).line;
  scope.hasFlushCases = isFlush;
  scope.inner = scope.owner.column + (isFlush && firstWord == "namespace" ? 0 : width);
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
    }
    if (piece.is("namespace"))
      firstWord = piece.text;
    if (piece.is("if"))
      scope.openIfs.push_back(scope.statement);
    scope.hasCases |= scope.isInLabel;
    scope.isInHeader |= hasHeader(piece);
    scope.awaitsBody = piece.is("else") || piece.is("do") || (scope.awaitsBody && piece.is("["));
    scope.isInStatement = !piece.is(";") && !(scope.isInLabel && piece.is(":"));
  }
  if (piece.opens() && piece.partner >= 0)
    open(index);
}

} // namespace patois::format
