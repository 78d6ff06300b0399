#include "analysis/format/wrap.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::format {
namespace {

/// Lower is a better place for a break.
enum Rank : uint8_t { Clause, Comma, Choice, Logic, Comparison, Sum, Product, Assignment, Bracket, RankCount };

Rank rankOf(const Piece& op) {
  if (op.is("?") || op.is(":"))
    return Choice;
  if (op.is("&&") || op.is("||") || op.is("|") || op.is("&") || op.is("^"))
    return Logic;
  if (op.is("+") || op.is("-"))
    return Sum;
  if (op.is("==") || op.is("!=") || op.is("<=") || op.is(">=") || op.is("<") || op.is(">"))
    return Comparison;
  return op.text.ends_with("=") ? Assignment : Product;
}

class Wrapper {
public:
  Wrapper(llvm::MutableArrayRef<Piece> pieces, const Style& style, llvm::StringRef lineEnd)
      : pieces(pieces), style(style), lineEnd(lineEnd), limit(static_cast<int>(style.columnLimit)),
        step(static_cast<int>(style.continuationWidth != 0 ? style.continuationWidth : style.indentWidth)) {}

  void run() {
    findBrackets();
    for (size_t first = 0, end = 1; first < pieces.size(); first = end++) {
      while (end < pieces.size() && !pieces[end].startsLine)
        ++end;
      size_t last = end - 1;
      while (last > first && !pieces[last].isCode())
        --last;

      const auto isFixed = [](const Piece& piece) { return breaksIn(piece.text) > 0; };
      const bool isLong = first != joined && pieces[last].isCode() && endOf(last) > limit;
      if (isLong && llvm::none_of(pieces.slice(first, last + 1 - first), isFixed) && !spreadBlock(first, last))
        breakLine(first, last);
    }
  }

private:
  int endOf(size_t index) const { return columnAfter(pieces[index].text, pieces[index].column, 1); }
  bool isBlock(int bracket) const {
    return bracket < 0 || (pieces[bracket].is("{") && pieces[bracket].role != Role::ListBrace);
  }

  /// Angle brackets count too, when the parser does not call them operators and they close within the statement.
  void findBrackets() {
    std::vector<int> open;
    const auto isAngle = [&] { return !open.empty() && pieces[open.back()].is("<"); };
    for (const auto& [index, piece] : llvm::enumerate(pieces)) {
      const bool isPlain = piece.role == Role::Plain;
      const size_t closed = !isPlain                          ? 0
                            : piece.is(">")                   ? 1
                            : piece.is(">>")                  ? 2
                            : piece.closes() || piece.is(";") ? open.size()
                                                              : 0;
      for (size_t i = 0; i < closed && isAngle(); ++i)
        open.pop_back();
      if (piece.closes() && piece.partner >= 0 && !open.empty())
        open.pop_back();

      enclosing.push_back(open.empty() ? -1 : open.back());
      depths.push_back(static_cast<int>(open.size()));
      if ((piece.opens() && piece.partner >= 0) || (isPlain && piece.is("<")))
        open.push_back(static_cast<int>(index));
      if (piece.is("{") && piece.role != Role::ListBrace && piece.partner >= 0 &&
          pieces[piece.partner].line != piece.line)
        bracesOnOwnLines += piece.startsLine ? 1 : -1;
    }
  }

  void breakBefore(size_t index, int column) { pieces[index].gap = lineEnd.str() + std::string(column, ' '); }

  /// The outermost block that opens and closes on the line, unless what comes before it is too long by itself.
  bool spreadBlock(size_t first, size_t last) {
    for (size_t open = first; open < last; ++open) {
      const int close = pieces[open].partner;
      if (!isBlock(static_cast<int>(open)) || !isBlock(enclosing[open]) || close <= static_cast<int>(open + 1) ||
          close > static_cast<int>(last) || pieces[open].isFrozen || pieces[open + 1].isFrozen ||
          pieces[close].isFrozen)
        continue;

      const int margin = pieces[first].indentation;
      if (bracesOnOwnLines > 0 && open > first)
        breakBefore(open, margin);
      for (size_t index = open + 1; index < static_cast<size_t>(close); ++index) {
        const Piece& before = pieces[index - 1];
        const bool endsStatement = before.is(";") || (before.is("}") && isBlock(before.partner) &&
                                                      pieces[index].isWord() && !pieces[index].is("while"));
        if (index == open + 1 ||
            (enclosing[index - 1] == static_cast<int>(open) && endsStatement && pieces[index].isCode()))
          breakBefore(index, margin + static_cast<int>(style.indentWidth));
      }
      breakBefore(close, margin);
      return true;
    }
    return false;
  }

  /// Nothing but attributes stands before the piece on its line.
  bool followsAttributes(size_t index) const {
    size_t first = index;
    while (!pieces[first].startsLine && pieces[first - 1].is("]") && pieces[first - 1].partner >= 0)
      first = pieces[first - 1].partner;
    return first != index && pieces[first].startsLine && pieces[index].isWord() && isBlock(enclosing[index]);
  }

  std::optional<Rank> rankBefore(size_t index) const {
    const Piece& left = pieces[index - 1];
    const Piece& right = pieces[index];
    if (!left.isCode() || !right.isCode() || right.isFrozen || right.closes() || right.is(";") || right.is("{"))
      return std::nullopt;

    const bool endsCondition = left.is(")") && left.partner > 0 && pieces[left.partner - 1].isControl();

    const bool startsBases = right.is(":") && right.role == Role::Plain && left.is(">") && isBlock(enclosing[index]);
    if (endsCondition || followsAttributes(index) || startsBases || right.is("where") ||
        (left.is(";") && isBlock(enclosing[index])))
      return Clause;
    if (left.is(",") || left.is(";"))
      return Comma;
    if (left.is("=") || (left.role == Role::BinaryOperator && rankOf(left) == Assignment))
      return Assignment;
    if (right.role == Role::BinaryOperator && rankOf(right) != Assignment &&
        (style.wrapsBeforeOperators || rankOf(right) == Choice))
      return rankOf(right);
    if (left.role == Role::BinaryOperator && !style.wrapsBeforeOperators && rankOf(left) != Choice)
      return rankOf(left);
    const bool opensCall = left.is("(") && index > 1 && left.gap.empty() && !pieces[index - 2].opens();
    const bool endsType = left.is(">") && right.isWord() && isBlock(enclosing[index]);
    return opensCall || endsType || left.role == Role::ListBrace ? std::optional(Bracket) : std::nullopt;
  }

  int columnFor(size_t index, size_t first) const {
    const int bracket = enclosing[index];
    const Piece& start = pieces[first];
    if (followsAttributes(index))
      return start.indentation;
    if (isBlock(bracket)) {
      size_t before = first;
      while (before > 0 && !pieces[before - 1].isCode())
        --before;
      const bool continues = before > 0 && (pieces[before - 1].role == Role::BinaryOperator ||
                                            pieces[before - 1].is(",") || start.role == Role::BinaryOperator);
      return start.indentation + (continues && enclosing[first] == bracket ? 0 : step);
    }

    const Piece& argument = pieces[bracket + 1];
    if (argument.startsLine || (style.alignsArguments && bracket + 1 != static_cast<int>(index)))
      return argument.column;
    if (bracket < static_cast<int>(first))
      return start.indentation;

    // This line may itself be aligned within brackets that have closed since.
    size_t outer = first;
    while (depths[outer] > depths[bracket])
      outer = enclosing[outer];
    return pieces[outer].indentation + step;
  }

  /// At the least depth and rank, as late as fits; rather where that makes the rest fit too.
  void breakLine(size_t first, size_t last) {
    std::optional<std::tuple<bool, int, int>> best;
    size_t chosen = 0;
    for (size_t index = first + 1; index <= last && endOf(index - 1) <= limit; ++index) {
      const std::optional<Rank> rank = rankBefore(index);
      const int column = rank ? columnFor(index, first) : 0;
      if (!rank || (*rank != Clause && column + step >= pieces[index].column))
        continue;

      // Far to the right there is no room for the rest, and far to the left little is gained.
      const bool restFits = column + endOf(last) - pieces[index].column <= limit;
      const bool isPoor = !restFits && *rank != Clause && (column > limit * 3 / 5 || *rank == Assignment);
      const bool isInAngles = enclosing[index] >= 0 && pieces[enclosing[index]].is("<");
      const int depth =
          (depths[index] +
           (*rank == Assignment || isInAngles || (*rank == Bracket && isBlock(enclosing[index])) ? 1 : 0)) *
              RankCount +
          *rank;
      const std::tuple cost(isPoor, depth, -static_cast<int>(index));
      if (!best || cost < *best) {
        best = cost;
        chosen = index;
      }
    }
    if (!best)
      return;
    breakBefore(chosen, columnFor(chosen, first));

    // What moves down joins the items that are there, so that a list does not get ragged.
    const size_t next = last + 1;
    if (pieces[chosen - 1].is(",") && pieces[last].is(",") && next < pieces.size() && pieces[next].isCode() &&
        !pieces[next].isFrozen && enclosing[next] == enclosing[chosen] && breaksIn(pieces[next].gap) == 1 &&
        enclosing[next] >= 0 && pieces[enclosing[next]].is("(")) {
      pieces[next].gap = " ";
      joined = next;
    }
  }

  llvm::MutableArrayRef<Piece> pieces;
  const Style& style;
  llvm::StringRef lineEnd;
  int limit;
  int step;
  /// The first piece of the line that was last joined to the one before. Its place is no longer known.
  size_t joined = SIZE_MAX;
  /// For each piece: the bracket that it is in, or -1, and how many are open.
  std::vector<int> enclosing;
  std::vector<int> depths;
  /// Positive when most of the file's blocks have their braces so.
  int bracesOnOwnLines = 0;
};

} // namespace

void wrap(llvm::MutableArrayRef<Piece> pieces, const Style& style, llvm::StringRef lineEnd) {
  if (style.columnLimit != 0)
    Wrapper(pieces, style, lineEnd).run();
}

} // namespace patois::format
