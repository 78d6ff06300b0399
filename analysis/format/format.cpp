// A pass gives every gap its text from where the pieces now stand. Passes repeat until one changes nothing, so
// formatting the result again changes nothing either.
#include "analysis/format/indenter.h"
#include "analysis/format/spacing.h"
#include "analysis/format/wrap.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::format {
namespace {

using llvm::StringRef;

/// A pass wraps each line once.
constexpr int mostPasses = 64;

class Pass {
public:
  Pass(llvm::ArrayRef<Piece> pieces, const Style& style, StringRef lineEnd)
      : pieces(pieces), style(style), lineEnd(lineEnd), indenter(pieces, style) {}

  std::vector<std::string> run() {
    std::vector<std::string> gaps;
    for (const auto& [index, piece] : llvm::enumerate(pieces)) {
      const size_t breaks = index == 0 ? 0 : breaksBefore(index);
      const bool startsLine = breaks > 0 || index == 0;
      gaps.push_back(piece.isFrozen ? piece.gap
                     : startsLine   ? repeated(breaks) + indentationOf(index)
                                    : spaceBefore(index));

      column = columnAfter(gaps.back(), column, style.tab());
      if (startsLine)
        shift = column - piece.column;
      indenter.advance(index, column, startsLine);
      column = columnAfter(piece.text, column, style.tab());
    }
    return gaps;
  }

private:
  std::string repeated(size_t breaks) const {
    std::string text;
    for (size_t i = 0; i < breaks; ++i)
      text += lineEnd;
    return text;
  }

  std::string spaceBefore(size_t index) const {
    const Piece& piece = pieces[index];
    if (piece.startsLine)
      return " ";
    const bool isBetweenCode = piece.isCode() && pieces[index - 1].isCode();
    const bool wantsSpace = isBetweenCode ? isSpaced(pieces, index, indenter.isInList(), style) : !piece.gap.empty();
    const bool isPadded = piece.gap.size() > (wantsSpace ? 1 : 0) || piece.gap == "\t";
    if (!isPadded)
      return wantsSpace ? " " : "";

    // What is aligned keeps its column, whatever has changed before it on its line.
    const int padding = piece.column + shift - column;
    if (isAligned(pieces, index))
      return columnAfter(piece.gap, column, style.tab()) == column + padding
                 ? piece.gap
                 : std::string(std::max(padding, wantsSpace ? 1 : 0), ' ');
    return !isBetweenCode || (wantsSpace && indenter.isInList()) ? piece.gap : wantsSpace ? " " : "";
  }

  std::string indentationOf(size_t index) const {
    const Piece& piece = pieces[index];
    const StringRef old = StringRef(piece.gap).substr(piece.gap.find_last_of("\r\n") + 1);
    if (piece.startsLine && (keepsColumn(piece) || (old.empty() && precedesDirective(index))))
      return old.str();

    // Tabs indent, and spaces align.
    const int wanted = std::max(indenter.columnFor(index), 0);
    const int tabs = style.useTabs ? std::min(wanted, indenter.marginFor(index)) / style.tab() : 0;
    const bool isGood = style.useTabs && piece.startsLine && piece.column == wanted &&
                        old.take_while([](char c) { return c == '\t'; }).size() >= static_cast<size_t>(tabs);
    return isGood ? old.str() : std::string(tabs, '\t') + std::string(wanted - tabs * style.tab(), ' ');
  }

  /// Test directives are found at the start of a line, and a comment of several lines is a picture.
  static bool keepsColumn(const Piece& piece) {
    const bool isTestLine = piece.column == 0 && piece.text.size() > 2 && llvm::isUpper(piece.text[2]);
    return piece.role == Role::Directive || (piece.role == Role::Comment && (breaksIn(piece.text) > 0 || isTestLine));
  }

  bool precedesDirective(size_t index) const {
    while (index < pieces.size() && pieces[index].role == Role::Comment)
      ++index;
    return index < pieces.size() && pieces[index].role == Role::Directive;
  }

  /// Whether the piece is a brace of a block that spans several lines.
  bool isOfLongBlock(const Piece& brace) const {
    if (brace.partner < 0 || (!brace.is("{") && !brace.is("}")) || indenter.isInList())
      return false;
    const Piece& partner = pieces[brace.partner];
    return brace.role != Role::ListBrace && partner.role != Role::ListBrace && brace.line != partner.line;
  }

  size_t breaksBefore(size_t index) const {
    const Piece& before = pieces[index - 1];
    const Piece& piece = pieces[index];
    const size_t breaks = breaksIn(piece.gap);
    if (piece.isFrozen)
      return breaks;

    const bool followsHead = before.isCode() && (before.isWord() || before.is(")") || before.is(">"));
    if (piece.is("{") && isOfLongBlock(piece) && followsHead && indenter.nextBraces() != Braces::Keep)
      return indenter.nextBraces() == Braces::NextLine ? 1 : 0;
    const bool isAtBrace = (before.is("{") && isOfLongBlock(before)) || (piece.is("}") && isOfLongBlock(piece));
    return breaks == 0 && isAtBrace && piece.isCode() ? 1 : std::min<size_t>(breaks, style.mostBlankLines + 1);
  }

  llvm::ArrayRef<Piece> pieces;
  const Style& style;
  StringRef lineEnd;
  Indenter indenter;
  /// Where the new text ends, and how far its line has moved.
  int column = 0;
  int shift = 0;
};

StringRef lineEndOf(StringRef text) {
  return text.contains("\r\n") ? "\r\n" : text.contains('\r') && !text.contains('\n') ? "\r" : "\n";
}

void settle(std::vector<Piece>& pieces, const Style& style, StringRef lineEnd) {
  for (int pass = 0; pass < mostPasses; ++pass) {
    measure(pieces, style.tab());
    std::vector<std::string> gaps = Pass(pieces, style, lineEnd).run();
    const auto isSettled = [&] { return std::ranges::equal(pieces, gaps, {}, &Piece::gap); };
    if (!isSettled()) {
      for (auto&& [piece, gap] : llvm::zip(pieces, gaps))
        piece.gap = std::move(gap);
      continue;
    }

    wrap(pieces, style, lineEnd);
    if (isSettled())
      return;
  }
}

} // namespace

std::vector<Edit> formatEdits(const syntax::Unit& unit, const Style& style) {
  if (style.isDisabled)
    return {};
  const StringRef text = unit.file().text();
  std::vector<Piece> pieces = piecesOf(unit);
  settle(pieces, style, lineEndOf(text));

  std::vector<Edit> edits;
  uint32_t done = 0;
  for (Piece& piece : pieces) {
    if (text.slice(done, piece.begin) != piece.gap)
      edits.push_back({done, piece.begin, std::move(piece.gap)});
    done = piece.end();
  }
  const bool endsFreely = !pieces.empty() && !pieces.back().isFrozen && !pieces.back().text.ends_with("\\");
  if (endsFreely && text.substr(done) != lineEndOf(text))
    edits.push_back({done, static_cast<uint32_t>(text.size()), lineEndOf(text).str()});
  return edits;
}

std::string applyEdits(StringRef text, llvm::ArrayRef<Edit> edits) {
  std::string result;
  uint32_t done = 0;
  for (const Edit& edit : edits) {
    result += text.slice(done, edit.begin).str() + edit.text;
    done = edit.end;
  }
  return result + text.substr(done).str();
}

} // namespace patois::format
