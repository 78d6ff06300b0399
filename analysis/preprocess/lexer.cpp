#include "analysis/preprocess/lexer.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/Twine.h>

namespace patois::preprocess {
namespace {

bool isLineBreak(char c) { return c == '\n' || c == '\r'; }
bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isWordPart(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || (c & 0x80) != 0;
}

/// The length of the operator that starts with these characters, or 0.
unsigned punctuationLength(char first, char second, char third) {
  switch (first) {
  case '(':
  case ')':
  case '[':
  case ']':
  case '{':
  case '}':
  case ',':
  case ';':
  case '?':
  case '~':
  case '@': return 1;
  case '.': return second == '.' && third == '.' ? 3 : 1;
  case ':':
  case '#':
  case '$': return second == first ? 2 : 1;
  case '<':
  case '>': return second == first ? (third == '=' ? 3 : 2) : (second == '=' ? 2 : 1);
  case '-': return second == '>' || second == '-' || second == '=' ? 2 : 1;
  case '=': return second == '>' || second == '=' ? 2 : 1;
  case '+':
  case '&':
  case '|': return second == first || second == '=' ? 2 : 1;
  case '*':
  case '/':
  case '%':
  case '^':
  case '!': return second == '=' ? 2 : 1;
  default: return 0;
  }
}

} // namespace

bool Lexer::skipContinuation() {
  if (peek() != '\\' || !isLineBreak(peek(1)))
    return false;
  at += peek(1) == '\r' && peek(2) == '\n' ? 3 : 2;
  return true;
}

llvm::StringRef Lexer::restOfLine() {
  const char* start = at;
  while (at < end && !isLineBreak(*at))
    if (*at != '\\' || !skipContinuation())
      ++at;
  return {start, static_cast<size_t>(at - start)};
}

void Lexer::skipBlanks() {
  while (at < end) {
    const char c = *at;
    if (c == ' ' || c == '\t' || c == '\v' || c == '\f') {
      ++at;
    } else if (c == '/' && peek(1) == '/') {
      restOfLine();
    } else if (c == '/' && peek(1) == '*') {
      const size_t close = llvm::StringRef(at, end - at).find("*/", 2);
      unclosedComment = close == llvm::StringRef::npos;
      at = unclosedComment ? end : at + close + 2;
    } else if (c == '\xC2' && peek(1) == '\xA0') {
      // The no-break space, which comes with code copied from web pages.
      at += 2;
    } else if (c == '\xEF' && peek(1) == '\xBB' && peek(2) == '\xBF') {
      // An editor's buffer may keep the byte order mark.
      at += 3;
    } else if (const uint32_t start = offset(); c == '\\' && skipContinuation()) {
      dangling = at == end ? std::optional(start) : std::nullopt;
      continue;
    } else {
      return;
    }
    afterSpace = true;
  }
}

bool Lexer::atLineEnd() {
  skipBlanks();
  return at == end || isLineBreak(*at);
}

void Lexer::scanNumber() {
  const bool isHex = *at == '0' && llvm::toLower(peek(1)) == 'x';
  const char exponent = isHex ? 'p' : 'e';
  for (bool hasPoint = false;; ++at) {
    const char c = peek();
    if (c == '.') {
      // `1.xxx` and `1.rrr` swizzle an integer.
      if (hasPoint || peek(1) == 'x' || peek(1) == 'r')
        return;
      hasPoint = true;
    } else if (c == '+' || c == '-') {
      if (llvm::toLower(at[-1]) != exponent || !isDigit(peek(1)))
        return;
      hasPoint = true;
    } else if (!isWordPart(c) && !(c == '#' && peek(1) == 'I')) {
      return;
    }
  }
}

void Lexer::scanQuoted(Token& token) {
  const char quote = *at++;
  token.kind = quote == '"' ? TokenKind::String : TokenKind::Character;
  while (at < end && *at != quote && !isLineBreak(*at))
    if (!skipContinuation())
      at += *at == '\\' && at + 1 < end ? 2 : 1;
  token.unterminated = peek() != quote;
  at += !token.unterminated;
}

void Lexer::scanRawString(Token& token) {
  token.kind = TokenKind::String;
  const llvm::StringRef rest(at + 2, end - at - 2);
  const size_t open = rest.find('(');
  const std::string closing = (")" + rest.take_front(open) + "\"").str();
  const size_t close = rest.find(closing, open);
  token.unterminated = close == llvm::StringRef::npos;
  at = token.unterminated ? end : rest.begin() + close + closing.size();
}

void Lexer::scan(Token& token) {
  const char* start = at;
  const char c = *at;
  if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
    token.kind = TokenKind::Number;
    scanNumber();
  } else if (c == 'R' && peek(1) == '"') {
    scanRawString(token);
  } else if (isWordPart(c)) {
    token.kind = TokenKind::Word;
    while (at < end && isWordPart(*at) && !(*at == '\xC2' && peek(1) == '\xA0'))
      ++at;
  } else if (c == '"' || c == '\'') {
    scanQuoted(token);
  } else {
    const unsigned length = punctuationLength(c, peek(1), peek(2));
    token.kind = length ? TokenKind::Punctuation : TokenKind::Illegal;
    at += std::max(length, 1U);
  }
  token.setText({start, static_cast<size_t>(at - start)});
}

void Lexer::rescanAcrossContinuation(Token& token) {
  constexpr size_t longestTail = 256;
  Lexer tail = *this;
  llvm::SmallString<64> joined(token.text());
  while (tail.at < end && joined.size() < token.length + longestTail && !llvm::isSpace(*tail.at))
    if (!tail.skipContinuation())
      joined += *tail.at++;
  Token whole = token;
  Lexer(joined, *storage).scan(whole);
  if (whole.length <= token.length)
    return;
  for (size_t missing = whole.length - token.length; missing > 0;)
    if (!skipContinuation()) {
      ++at;
      --missing;
    }
  token.kind = whole.kind;
  token.setText(whole.text().copy(*storage));
}

Token Lexer::next() {
  while (atLineEnd() && at < end) {
    ++at;
    atLineStart = afterSpace = true;
  }
  Token token;
  token.file = file;
  token.offset = offset();
  token.startsLine = std::exchange(atLineStart, false);
  token.followsSpace = std::exchange(afterSpace, false);
  if (at == end)
    return token;
  scan(token);
  if (peek() == '\\' && isLineBreak(peek(1)))
    rescanAcrossContinuation(token);
  return token;
}

} // namespace patois::preprocess
