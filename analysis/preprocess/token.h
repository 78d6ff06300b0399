// The tokens that the preprocessor reads and writes.
#pragma once

#include "analysis/base/id.h"

#include <llvm/ADT/StringRef.h>

namespace patois::preprocess {

enum class TokenKind : uint8_t { End, Word, Number, String, Character, Punctuation, Illegal };

using ExpansionId = Id<struct ExpansionTag>;

struct Token {
  /// In the file's text, or in the result's own storage for text that the preprocessor made.
  const char* data = "";
  uint32_t length = 0;
  /// Where it is spelled, with `file`.
  uint32_t offset = 0;
  /// The use of the macro whose definition supplied it. A macro's arguments keep their own.
  ExpansionId expansion;
  uint16_t file = 0;
  TokenKind kind = TokenKind::End;
  bool startsLine : 1 = false;
  bool followsSpace : 1 = false;
  /// A macro's name met within that macro, which is never expanded again.
  bool painted : 1 = false;
  /// A literal without its closing quote.
  bool unterminated : 1 = false;
  /// Supplied to make damaged code parse; it takes no room in the file.
  bool invented : 1 = false;

  llvm::StringRef text() const { return {data, length}; }
  bool is(char c) const { return length == 1 && *data == c; }
  bool is(llvm::StringRef spelling) const { return text() == spelling; }
  bool isWord() const { return kind == TokenKind::Word; }
  bool isEnd() const { return kind == TokenKind::End; }
  bool opensBracket() const { return is('(') || is('[') || is('{'); }
  bool closesBracket() const { return is(')') || is(']') || is('}'); }
  void setText(llvm::StringRef spelling) {
    data = spelling.data();
    length = static_cast<uint32_t>(spelling.size());
  }
};

} // namespace patois::preprocess
