#include "analysis/format/indenter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::format {
namespace {

using llvm::StringRef;

constexpr size_t mostBlankLines = 2;
constexpr size_t longestTableRow = 1000;

bool isWord(const Piece& piece) { return llvm::isAlnum(piece.text[0]) || piece.text[0] == '_'; }

/// The space between two pieces on one line. Where a token could be read two ways, the author's choice stays.
StringRef spaceBetween(const Piece& left, const Piece& right, StringRef original, bool isInList, bool isTabular) {
  if (!left.isCode() || !right.isCode())
    return original;
  if (right.is(",") || right.is(")") || right.is("]") || (right.is(";") && !left.is(";")))
    return left.is(";") || (isInList && right.is(",")) ? original.take_front() : "";
  if (left.is("(") || left.is("[") || (left.role == Role::PrefixOperator && (isWord(right) || right.is("("))))
    return "";
  const auto isOperator = [](const Piece& piece) { return piece.role == Role::BinaryOperator || piece.is("="); };
  const auto isBlockBrace = [&](const Piece& piece) {
    return !isInList && piece.role != Role::ListBrace && (piece.is("{") || piece.is("}"));
  };
  const bool needsSpace = left.is(",") || (left.is(";") && !right.is(";")) || isOperator(left) ||
                          (isOperator(right) && !left.is("operator") && !left.is(">")) ||
                          (isBlockBrace(right) && !left.is("{")) || (isBlockBrace(left) && !right.is("}")) ||
                          (left.is(")") && right.is("where")) ||
                          (right.is("(") && llvm::is_contained({"if", "for", "while", "switch", "return"}, left.text));
  if (isTabular && !original.empty())
    return original;
  return needsSpace || !original.empty() ? " " : "";
}

class Formatter {
public:
  Formatter(const syntax::Unit& unit, const Style& style)
      : file(unit.file()), style(style), pieces(piecesOf(unit)), indenter(file, pieces, style),
        lineEnd(file.text().contains("\r\n")                                ? "\r\n"
                : file.text().contains('\r') && !file.text().contains('\n') ? "\r"
                                                                            : "\n") {}

  std::vector<Edit> run() {
    int column = 0;
    for (size_t index = 0; index < pieces.size(); ++index) {
      const Piece& piece = pieces[index];
      const uint32_t begin = index == 0 ? 0 : pieces[index - 1].end();
      const StringRef gap = file.text().slice(begin, piece.begin);
      const size_t breaks = index == 0 ? 0 : breaksBefore(index, gap);
      const bool startsLine = breaks > 0 || index == 0;
      const StringRef indentation = gap.substr(gap.find_last_of("\r\n") + 1);
      if (startsLine)
        column = indenter.columnFor(index);
      if (!piece.isFrozen && (index == 0 || !pieces[index - 1].text.ends_with("\\"))) {
        std::string text;
        for (size_t i = 0; i < breaks; ++i)
          text += lineEnd;
        text += !startsLine ? spaceBetween(pieces[index - 1], piece, breaksIn(gap) > 0 ? " " : gap, indenter.isInList(),
                                           isTabular(index))
                                  .str()
                : keepsColumn(piece, indentation) || (indentation.empty() && precedesDirective(index))
                    ? indentation.str()
                    : indent(column);
        replace(begin, piece.begin, std::move(text));
      }
      indenter.advance(index, column, startsLine);
    }
    if (!pieces.empty() && !pieces.back().isFrozen && !pieces.back().text.ends_with("\\"))
      replace(pieces.back().end(), static_cast<uint32_t>(file.text().size()), lineEnd.str());
    return std::move(edits);
  }

private:
  static size_t breaksIn(StringRef gap) { return std::max(gap.count('\n'), gap.count('\r')); }

  /// Test directives are found at the start of a line, and a comment of several lines is a picture.
  static bool keepsColumn(const Piece& piece, StringRef indentation) {
    return piece.role == Role::Directive ||
           (piece.role == Role::Comment && (breaksIn(piece.text) > 0 || (indentation.empty() && piece.text.size() > 2 &&
                                                                         llvm::isUpper(piece.text[2]))));
  }

  /// Whether spaces here may line up columns: in a list, or before a comment at the end of the line.
  bool isTabular(size_t index) const {
    const StringRef rest = file.text().substr(pieces[index].begin, longestTableRow).take_until([](char c) {
      return c == '\n' || c == '\r';
    });
    return indenter.isInList() || rest.contains("//");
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
    return brace.role != Role::ListBrace && partner.role != Role::ListBrace &&
           file.lineColumn(brace.begin).line != file.lineColumn(partner.begin).line;
  }

  size_t breaksBefore(size_t index, StringRef gap) const {
    const Piece& before = pieces[index - 1];
    const Piece& piece = pieces[index];
    const size_t breaks = breaksIn(gap);
    if (piece.isFrozen)
      return breaks;
    const bool followsHead = before.isCode() && (isWord(before) || before.is(")") || before.is(">"));
    if (piece.is("{") && isOfLongBlock(piece) && followsHead && style.braces != Braces::Keep)
      return style.braces == Braces::NextLine ? 1 : 0;
    const bool isAtBrace = (before.is("{") && isOfLongBlock(before)) || (piece.is("}") && isOfLongBlock(piece));
    return breaks == 0 && isAtBrace && piece.isCode() ? 1 : std::min(breaks, mostBlankLines + 1);
  }

  std::string indent(int column) const {
    const auto columns = static_cast<unsigned>(std::max(column, 0));
    return style.useTabs
               ? std::string(columns / style.indentWidth, '\t') + std::string(columns % style.indentWidth, ' ')
               : std::string(columns, ' ');
  }

  void replace(uint32_t begin, uint32_t end, std::string text) {
    if (file.text().slice(begin, end) != text)
      edits.push_back({begin, end, std::move(text)});
  }

  const SourceFile& file;
  const Style& style;
  std::vector<Piece> pieces;
  Indenter indenter;
  StringRef lineEnd;
  std::vector<Edit> edits;
};

} // namespace

std::vector<Edit> formatEdits(const syntax::Unit& unit, const Style& style) { return Formatter(unit, style).run(); }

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
