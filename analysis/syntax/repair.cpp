#include "analysis/syntax/repair.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::syntax {
namespace {

using preprocess::TokenKind;
using Text = llvm::StringRef;

constexpr Message<Text, Text> expected{20001, "expected {0} before {1}"};
constexpr Message<Text> unexpected{20001, "unexpected {0}"};
constexpr Message<Text> expectedExpression{20002, "expected an expression before {0}"};
constexpr Message<Text> expectedDeclaration{20003, "expected a declaration, not {0}"};
constexpr Message<Text, Text> expectedKeyword{20004, "expected '{0}' before {1}"};
constexpr Message<Text> notAnOperator{20008, "'{0}' is no operator that can be defined"};
constexpr Message<> operatorNotFunction{20020, "only a function can be named after an operator"};
constexpr Message<> bodyAfterSemicolon{20102, "this ';' ends the declaration before its body; remove it"};
constexpr Message<> typeInPlace{30102, "a type cannot be declared here; declare it first and name it"};
constexpr Message<> tooDamaged{90004, "there are too many syntax errors to read on from here"};

/// These bound the time that a file of noise can take. Past the first, statements are dropped and not mended.
constexpr size_t mostMended = 10;
constexpr size_t mostErrors = 100;
constexpr size_t mostRounds = 1000;
constexpr size_t firstWindow = 64;
constexpr size_t mostFlips = 4;
/// In tokens. Longer input is read a part at a time, and a longer rest of a statement is dropped and not mended.
constexpr size_t longestReadWhole = 50'000;
constexpr size_t longestMended = 5000;
/// The scanner's guesses look no further than this many tokens, nor past a `;`.
constexpr size_t longestGuess = 5000;

/// Stands for a name or an operand that is not written yet.
constexpr char missingName = '_';

const Token* inventedToken(char symbol) {
  static constexpr llvm::StringLiteral symbols = "_;)]>,:}";
  static const std::vector<Token> tokens = [] {
    std::vector<Token> made;
    for (const char& c : symbols)
      made.push_back({.data = &c, .length = 1, .kind = c == missingName ? TokenKind::Word : TokenKind::Punctuation});
    return made;
  }();
  return &tokens[symbols.find(symbol)];
}

/// Replaces the pieces in [from, to) by one token for each character.
struct Edit {
  size_t from = 0;
  size_t to = 0;
  std::string inserted;
};

class Repair {
public:
  Repair(Parser& parser, Pieces& pieces, bool isBody, Problems& problems)
      : parser(parser), pieces(pieces), isBody(isBody), problems(problems) {}

  bool run() {
    if (const auto at = findTooDeep())
      dropRest(*at, tooDeep);
    failure = anyFailure(0);
    for (size_t round = 0; failure && errors < mostErrors && round < mostRounds; ++round) {
      const size_t at = *failure;
      trial = parser.fork();
      const bool isMendable = errors < mostMended && statementEnd(at) - at <= longestMended;
      if (!isMendable || (!tryNamingType(at) && !tryFlips(at) && !tryEdits(at)))
        dropStatement(at);
      failure = round == 0 ? anyFailure(at) : nextFailure(at, firstWindow);
    }
    if (!failure)
      return true;
    dropRest(*failure, tooDamaged);
    return !parser.parse(pieces);
  }

private:
  const Token& token(size_t position) const {
    static const Token end;
    return position < pieces.size() ? *pieces[position].token : end;
  }
  uint32_t indexAt(size_t position) const {
    return position < pieces.size() ? pieces[position].index : pieces.back().index + !pieces.back().inserted;
  }
  bool endsStatement(size_t position) const {
    const Token& at = token(position);
    return at.is(';') || at.is('{') || at.is('}') || at.isEnd();
  }
  size_t statementStart(size_t position) const {
    while (position > 0 && !endsStatement(position - 1))
      --position;
    return position;
  }
  /// The next `;` or brace.
  size_t statementEnd(size_t position) const {
    while (!endsStatement(position))
      ++position;
    return position;
  }
  size_t matchingBrace(size_t position) const {
    const int step = token(position).is('{') ? 1 : -1;
    for (int depth = step; depth != 0;) {
      position += step;
      depth += token(position).is('{') - token(position).is('}');
    }
    return position;
  }

  /// What closes the brackets that are open at `position`, innermost first.
  std::string closers(size_t from, size_t position) const {
    std::string open;
    for (size_t i = from; i < position; ++i) {
      if (token(i).opensBracket())
        open += token(i).is('(') ? ')' : token(i).is('[') ? ']' : '}';
      else if (token(i).closesBracket() && !open.empty())
        open.pop_back();
    }
    return {open.rbegin(), open.rend()};
  }

  Pieces applied(const Edit& edit) const {
    Pieces result(pieces.begin(), pieces.begin() + static_cast<ptrdiff_t>(edit.from));
    for (const char symbol : edit.inserted)
      result.push_back({.token = inventedToken(symbol), .index = indexAt(edit.from), .inserted = true});
    llvm::append_range(result, llvm::drop_begin(pieces, edit.to));
    return result;
  }

  /// Keeps the candidate if it parses up to and including the piece at `goal`. What follows is left out, because
  /// tree-sitter is slow to recover from the errors there.
  bool attempt(Pieces candidate, size_t goal) {
    const auto next = trial.probe(llvm::ArrayRef(candidate).take_front(goal + 1));
    if (next && *next <= goal)
      return false;
    pieces = std::move(candidate);
    return true;
  }

  /// For the same reason, input with several errors is read a growing part at a time.
  std::optional<size_t> nextFailure(size_t from, size_t window) {
    for (;; window *= 4) {
      const size_t wanted = std::min(from + window, pieces.size());
      size_t end = wanted;
      while (end < pieces.size() && end < wanted + longestGuess && !token(end - 1).is(';'))
        ++end;
      const auto next = parser.parse(llvm::ArrayRef(pieces).take_front(end));
      if (end == pieces.size() || (next && *next < (token(end - 1).is(';') ? end : wanted)))
        return next;
    }
  }

  /// Where there is likely to be none.
  std::optional<size_t> anyFailure(size_t from) { return nextFailure(from, longestReadWhole); }

  /// Lowering holds the tree to its depth. This keeps from tree-sitter, which recurses too, what is far deeper.
  std::optional<size_t> findTooDeep() const {
    // For each open bracket, the depth before it. A `<` counts until its statement ends, as it may be a comparison.
    llvm::SmallVector<size_t> outer;
    size_t depth = 0;
    for (const auto [position, piece] : llvm::enumerate(pieces)) {
      const Token& at = *piece.token;
      if (at.kind != TokenKind::Punctuation)
        continue;
      const size_t base = outer.empty() ? 0 : outer.back() + 1;
      if (at.opensBracket())
        outer.push_back(depth++);
      else if (at.closesBracket() && !outer.empty())
        depth = outer.pop_back_val();
      else if (at.is('<'))
        ++depth;
      else if (at.is(';'))
        depth = base;
      else if (*at.data == '>')
        depth -= std::min<size_t>(depth - base, at.length);
      if (depth > 4 * mostDepth)
        return position;
    }
    return std::nullopt;
  }

  /// `struct {...}` where only a type's name may stand.
  bool tryNamingType(size_t at) {
    const size_t brace = statementEnd(at);
    const auto isKeyword = [&](size_t position) {
      return llvm::is_contained({"struct", "class", "enum"}, token(position).text());
    };
    const size_t keyword = brace - (isKeyword(brace - 1) ? 1 : 2);
    if (!token(brace).is('{') || !isKeyword(keyword) || token(keyword).startsLine || keyword == statementStart(keyword))
      return false;
    const Problem found = problem({indexAt(keyword), indexAt(keyword) + 1}, typeInPlace);
    if (!attempt(applied({keyword, matchingBrace(brace) + 1, {missingName}}), keyword + 1))
      return false;
    report(found);
    return true;
  }

  bool tryFlips(size_t at) {
    size_t tried = 0;
    const size_t start = statementStart(at);
    for (size_t i = std::min(at + 1, pieces.size()); i-- > start && tried < mostFlips;) {
      const bool isLess = token(i).is('<') && i > 0 && token(i - 1).isWord();
      const bool mayCast = token(i).is('(') && (i == 0 || !token(i - 1).isWord() || token(i - 1).is("return"));
      if (!isLess && !mayCast)
        continue;
      ++tried;
      Pieces candidate = pieces;
      candidate[i].flipped = !candidate[i].flipped;
      if (attempt(std::move(candidate), statementEnd(at)))
        return true;
    }
    return false;
  }

  std::vector<Edit> candidates(size_t at) const {
    const size_t start = statementStart(at);
    const size_t end = statementEnd(at);
    const std::string name(1, missingName);
    std::vector<Edit> edits;
    const auto finishAt = [&](size_t from, size_t to, const std::string& ending) {
      const std::string rest = closers(start, from) + ending;
      if (from == start)
        return;
      if (!rest.empty() || from < to)
        edits.push_back({from, to, rest});
      edits.push_back({from, to, name + rest});
    };
    if (token(at).startsLine || token(at).is('}') || token(at).isEnd())
      finishAt(at, at, ";");
    finishAt(at, at, "");
    // A half-typed line runs into the next one, and fails only there.
    size_t line = std::min(at, pieces.size() - 1);
    while (line > start && !token(line).startsLine)
      --line;
    if (line < at)
      finishAt(line, line, ";");
    if (const std::string open = closers(start, at); open.size() > 1)
      edits.push_back({at, at, open.substr(0, 1)});
    for (const char* symbol : {";", ",", ">", ":"})
      if (at > start)
        edits.push_back({at, at, symbol});
    if (at < end) {
      edits.push_back({at, at + 1, ""});
      finishAt(at, end, token(end).is('}') ? ";" : "");
    }
    return edits;
  }

  bool tryEdits(size_t at) {
    for (const Edit& edit : candidates(at)) {
      const Problem found = describe(at, edit);
      const size_t goal = statementEnd(at) + edit.inserted.size() - (edit.to - edit.from);
      if (attempt(applied(edit), goal)) {
        report(found);
        return true;
      }
    }
    return false;
  }

  void dropStatement(size_t at) {
    report(describe(at, {at, at + 1, ""}));
    Edit edit{statementStart(at), statementEnd(at), ""};
    if (token(edit.to).is('{'))
      edit.to = matchingBrace(edit.to) + 1;
    else if (token(edit.to).is(';'))
      ++edit.to;
    else if (edit.from == edit.to && edit.from > 0)
      edit.from = token(edit.from - 1).is('}') ? matchingBrace(edit.from - 1) : edit.from - 1;
    if (edit.to - edit.from == 1 && token(edit.from).is('{'))
      edit.to = matchingBrace(edit.from) + 1;
    quietUntil = indexAt(edit.to);
    pieces = applied(edit);
  }

  void dropRest(size_t at, const Message<>& why) {
    problems.push_back(problem({indexAt(at), indexAt(at) + 1}, why));
    const size_t start = statementStart(at);
    std::string open = closers(0, start);
    llvm::erase_if(open, [](char symbol) { return symbol != '}'; });
    pieces = applied({start, pieces.size(), open});
  }

  /// Whether what precedes the position can only go on with an expression.
  bool needsOperand(size_t position) const {
    const Token& previous = token(position - 1);
    if (previous.kind != TokenKind::Punctuation)
      return previous.is("return") || previous.is("case");
    if (llvm::is_contained({"(", "[", ",", "<", "*"}, previous.text()))
      return isBody;
    return !previous.closesBracket() &&
           !llvm::is_contained({".", "::", "->", ";", "{", ":", ">", ">>", "++", "--"}, previous.text());
  }

  Problem describe(size_t at, const Edit& edit) const {
    constexpr size_t longestQuote = 40;
    const size_t place = std::min(at, edit.from);
    const Span span{indexAt(place), indexAt(place) + 1};
    const std::string found =
        token(place).isEnd() ? "the end of the file" : "'" + token(place).text().take_front(longestQuote).str() + "'";
    const bool onlyInserts = edit.from == edit.to;
    if (at > 0 && token(at - 1).is("operator") && token(at).kind == TokenKind::Punctuation) {
      const Span symbol{indexAt(at), indexAt(at) + 1};
      const bool isOperator = Text("+-*/%&|^~!<>=").contains(*token(at).data);
      return isOperator ? problem(symbol, operatorNotFunction) : problem(symbol, notAnOperator, token(at).text());
    }
    if (isBody && at > 0 && token(at - 1).is('}') && !token(at).is("while") && !token(at).is("catch"))
      if (const size_t open = matchingBrace(at - 1); open > 0 && token(open - 1).is("do"))
        return problem(span, expectedKeyword, "while", found);
    if (needsOperand(place) && !(onlyInserts && edit.inserted.front() != missingName))
      return problem(span, expectedExpression, found);
    if (onlyInserts)
      return problem(span, expected,
                     edit.inserted.front() == missingName ? "a name" : "'" + edit.inserted.substr(0, 1) + "'", found);
    if (!isBody && token(at).is('{') && token(at - 1).is(';') && token(at - 2).is(')'))
      return problem({indexAt(at - 1), indexAt(at)}, bodyAfterSemicolon);
    if (!isBody && at == statementStart(at) && (token(at).is('{') || token(at).is('(')))
      return problem(span, expectedDeclaration, found);
    return problem(span, unexpected, token(place).isEnd() ? "end of the file" : found);
  }

  /// What fails just after a dropped statement fails because of it.
  void report(Problem found) {
    ++errors;
    if (!quietUntil || found.span.begin > *quietUntil)
      problems.push_back(std::move(found));
  }

  Parser& parser;
  Pieces& pieces;
  bool isBody;
  Problems& problems;
  std::optional<size_t> failure;
  std::optional<uint32_t> quietUntil;
  Parser trial;
  size_t errors = 0;
};

} // namespace

bool parseWithRepairs(Parser& parser, Pieces& pieces, bool isBody, Problems& problems) {
  return Repair(parser, pieces, isBody, problems).run() && !pieces.empty();
}

} // namespace patois::syntax
