#include "analysis/syntax/outline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace patois::syntax {
namespace {

using preprocess::Expanded;
using preprocess::Token;

constexpr uint32_t unclosedBraceCode = 20001;
constexpr uint32_t strayBraceCode = 20003;
constexpr size_t mostBraceErrors = 20;

class BraceRepair {
public:
  explicit BraceRepair(Expanded& text) : text(text) {}

  void run() {
    if (!countFaults())
      return;
    const std::vector<Token> tokens = std::exchange(text.tokens, {});
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      while (!open.empty() && (token.isEnd() || (i > firstUnclosed && unclosed > 0 && leavesBlock(tokens, i))))
        closeBefore(token);
      if (token.is('}') && isStray(token)) {
        stray -= stray > 0;
        report(strayBraceCode, text.rangeOf(token), "this '}' closes nothing", {});
        continue;
      }
      if (token.is('{'))
        open.push_back({token, indentation(token), holdsUnindentedText(tokens, i)});
      else if (token.is('}'))
        open.pop_back();
      text.tokens.push_back(token);
    }
  }

private:
  struct Block {
    Token brace;
    unsigned indentation = 0;
    bool unindented = false;
  };

  bool countFaults() {
    for (const auto& [index, token] : llvm::enumerate(text.tokens)) {
      if (token.is('{') && unclosed++ == 0)
        firstUnclosed = index;
      else if (token.is('}') && unclosed > 0)
        --unclosed;
      else if (token.is('}'))
        ++stray;
    }
    return unclosed + stray > 0;
  }

  unsigned indentation(const Token& token) const {
    constexpr unsigned tabWidth = 4;
    const FileRange range = text.rangeOf(token);
    const llvm::StringRef line = range.file->lineText(range.file->lineColumn(range.begin).line);
    const llvm::StringRef blanks = line.take_front(line.find_first_not_of(" \t"));
    return static_cast<unsigned>(blanks.size() + blanks.count('\t') * (tabWidth - 1));
  }

  /// Namespaces often do not indent their contents, so indentation says nothing about where they end.
  static bool holdsUnindentedText(llvm::ArrayRef<Token> tokens, size_t brace) {
    while (brace >= 2 && (tokens[brace - 2].is('.') || tokens[brace - 2].is("::")))
      brace -= 2;
    return brace >= 2 && tokens[brace - 2].is("namespace");
  }

  bool leavesBlock(llvm::ArrayRef<Token> tokens, size_t index) const {
    const Token& token = tokens[index];
    const Block& block = open.back();
    if (!token.startsLine || token.expansion || block.unindented || token.file != block.brace.file)
      return false;
    const bool mayAlign = token.is('}') || token.is('{') || token.is("case") || tokens[index + 1].is(':');
    return indentation(token) + mayAlign <= block.indentation;
  }

  bool isStray(const Token& token) const {
    return open.empty() ||
           (stray > 0 && token.startsLine && !token.expansion && indentation(token) > open.back().indentation);
  }

  void closeBefore(const Token& following) {
    const FileRange previous = text.rangeOf(text.tokens.back());
    const FileRange place = following.isEnd() || following.is('}') ? text.rangeOf(following) : previous;
    report(unclosedBraceCode, place,
           following.isEnd() ? "expected '}' before the end of the file" : "a '}' is missing here",
           {{.range = text.rangeOf(open.back().brace), .message = "to close this '{'"}});
    Token brace = text.tokens.back();
    brace.offset = text.spellingOf(brace).end;
    brace.kind = preprocess::TokenKind::Punctuation;
    brace.invented = true;
    brace.setText("}");
    text.tokens.push_back(brace);
    open.pop_back();
    unclosed -= unclosed > 0;
  }

  void report(uint32_t code, FileRange range, std::string message, std::vector<Note> notes) {
    const bool repeats = !text.diagnostics.empty() && text.diagnostics.back().range == range;
    if (!repeats && ++reported <= mostBraceErrors)
      text.diagnostics.push_back(
          {.code = code, .range = range, .message = std::move(message), .notes = std::move(notes)});
  }

  Expanded& text;
  std::vector<Block> open;
  size_t unclosed = 0;
  size_t stray = 0;
  size_t firstUnclosed = 0;
  size_t reported = 0;
};

/// What the tokens of a declaration, up to a brace, say about that brace.
class Header {
public:
  enum class Opens : uint8_t { Members, Body, Other };

  void read(llvm::ArrayRef<Token> tokens, size_t index) {
    const Token& token = tokens[index];
    const llvm::StringRef previous = index > 0 ? tokens[index - 1].text() : "";
    if (token.is('(') && depth == 0) {
      isCast = previous == "=" && !(index > 1 && tokens[index - 2].is("operator"));
      hasParameters |= previous != "layout" && previous != "register";
    }
    if (token.is('(') || token.is('['))
      ++depth;
    else if (token.is(')') || token.is(']'))
      depth -= depth > 0;
    else if (token.isWord() && depth == 0)
      readWord(token, tokens[index + 1]);
  }

  Opens classify(const Token& previous) const {
    const bool endsHeader = previous.kind != preprocess::TokenKind::Punctuation || previous.is('>') ||
                            previous.is(">>") || previous.is('*') || previous.is(';') || previous.closesBracket();
    if (hasMembers && depth == 0)
      return isEnum ? Opens::Other : Opens::Members;
    if (!endsHeader || previous.is("spirv_asm") || (previous.is(')') && isCast))
      return Opens::Other;
    const bool isAccessor = previous.is("get") || previous.is("set") || previous.is("ref");
    return hasParameters || isAccessor || previous.is(';') ? Opens::Body : Opens::Members;
  }

private:
  void readWord(const Token& word, const Token& next) {
    isEnum |= word.is("enum");
    hasMembers |= llvm::StringSwitch<bool>(word.text())
                      .Cases("struct", "class", "enum", "__subscript", true)
                      .Cases("interface", "extension", "__extension", "namespace", "property", "cbuffer", "tbuffer",
                             next.isWord() || next.is('<'))
                      .Default(false);
  }

  unsigned depth = 0;
  bool hasParameters = false;
  bool hasMembers = false;
  bool isEnum = false;
  bool isCast = false;
};

uint32_t closingBrace(llvm::ArrayRef<Token> tokens, uint32_t open) {
  uint32_t index = open;
  for (int depth = 1; depth > 0;) {
    ++index;
    depth += tokens[index].is('{') - tokens[index].is('}');
  }
  return index;
}

} // namespace

void balanceBraces(Expanded& text) { BraceRepair(text).run(); }

std::vector<BodyBounds> findBodies(llvm::ArrayRef<Token> tokens) {
  std::vector<BodyBounds> bodies;
  uint32_t hidden = 0;
  Header header;
  for (uint32_t i = 0; !tokens[i].isEnd(); ++i) {
    if (!tokens[i].is('{')) {
      if (tokens[i].is(';') || tokens[i].is('}'))
        header = {};
      else
        header.read(tokens, i);
      continue;
    }
    const bool isIgnored = i == 0 || tokens[i - 1].is("__ignored_block");
    const Header::Opens opens = isIgnored ? Header::Opens::Body : header.classify(tokens[i - 1]);
    if (opens == Header::Opens::Body) {
      const uint32_t close = closingBrace(tokens, i);
      bodies.push_back({i, close, i - hidden});
      hidden += close - i - 1;
      i = close;
      header = {};
    } else if (opens == Header::Opens::Other) {
      const bool endsDeclaration = tokens[i - 1].isWord();
      i = closingBrace(tokens, i);
      if (endsDeclaration)
        header = {};
    } else {
      header = {};
    }
  }
  return bodies;
}

} // namespace patois::syntax
