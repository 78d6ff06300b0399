#include "analysis/format/spacing.h"

namespace patois::format {
namespace {

/// A statement of a table may take several lines, or have a comment.
constexpr int farthestRow = 4;
constexpr size_t mostPiecesCompared = 400;

bool isOperator(const Piece& piece) { return piece.role == Role::BinaryOperator || piece.is("="); }
bool isSign(const Piece& piece) { return piece.is("-") || piece.is("+") || piece.is("!") || piece.is("~"); }
bool isValue(const Piece& piece) {
  return piece.isWord() || piece.isNumber() || isSign(piece) || piece.is("(") || piece.text[0] == '"';
}

bool areAlike(const Piece& a, const Piece& b) {
  const bool areComments = a.role == Role::Comment && b.role == Role::Comment;
  return areComments || a.text == b.text || (isValue(a) && isValue(b)) || (isOperator(a) && isOperator(b));
}

int endOf(const Piece& piece) { return columnAfter(piece.text, piece.column, 1); }

/// `other` has a piece before it.
bool standsInLineWith(const Piece& piece, const Piece& other) {
  if (other.line == piece.line || other.isFrozen || !areAlike(piece, other))
    return false;
  const Piece& before = (&other)[-1];
  const bool followsSign = isSign(before) && other.gap.empty();
  // One space is padding only where it stands for a sign, or for a digit.
  if (piece.gap == " " && piece.isCode())
    return (followsSign && other.column == piece.column) ||
           (other.isNumber() && endOf(other) == endOf(piece) && other.column < piece.column);

  const bool startsCell = !other.gap.empty() || followsSign || before.opens();
  return (other.column == piece.column && startsCell) ||
         (endOf(other) == endOf(piece) && (piece.isNumber() || isOperator(piece)));
}

} // namespace

bool isSpaced(llvm::ArrayRef<Piece> pieces, size_t index, bool isInList, const Style& style) {
  const Piece& left = pieces[index - 1];
  const Piece& right = pieces[index];
  const bool wasSpaced = !right.gap.empty();
  if (left.is("(") != right.is(")") && (left.is("(") || right.is(")")) && style.spacesInParentheses)
    return wasSpaced;
  if (right.is(",") || right.is(")") || right.is("]") || (right.is(";") && !left.is(";")))
    return wasSpaced && (left.is(";") || (isInList && right.is(",")));
  if (left.is("(") || left.is("[") || (left.role == Role::PrefixOperator && (right.isWord() || right.is("("))))
    return false;
  if (left.isControl() && right.is("("))
    return style.spacesAfterKeywords;

  const auto isBlockBrace = [&](const Piece& piece) {
    return !isInList && piece.role != Role::ListBrace && (piece.is("{") || piece.is("}"));
  };
  const bool endsCondition = left.is(")") && left.partner > 0 && pieces[left.partner - 1].isControl();
  return wasSpaced || left.is(",") || (left.is(";") && !right.is(";")) || isOperator(left) || endsCondition ||
         (isOperator(right) && !left.is("operator") && !left.is(">")) || (isBlockBrace(right) && !left.is("{")) ||
         (isBlockBrace(left) && !right.is("}") && !right.is("(") && !right.is(".")) ||
         (left.is(")") && right.is("where")) || (left.is("return") && right.is("(") && style.spacesAfterKeywords);
}

bool isAligned(llvm::ArrayRef<Piece> pieces, size_t index) {
  const Piece& piece = pieces[index];
  const auto isNear = [&](const Piece& other) {
    const bool endsBlock =
        other.startsLine && other.is("}") && other.partner >= 0 && pieces[other.partner].role != Role::ListBrace;
    return std::abs(other.line - piece.line) <= farthestRow && (!endsBlock || other.line == piece.line);
  };
  for (size_t other = index; other > 1 && index - other < mostPiecesCompared && isNear(pieces[other - 1]); --other)
    if (standsInLineWith(piece, pieces[other - 1]))
      return true;
  for (const Piece& other : pieces.drop_front(index + 1).take_front(mostPiecesCompared).take_while(isNear))
    if (standsInLineWith(piece, other))
      return true;
  return false;
}

} // namespace patois::format
