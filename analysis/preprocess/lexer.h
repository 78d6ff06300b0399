// Splits text into tokens. It reports nothing: what is wrong shows in the tokens, which may yet be skipped.
#pragma once

#include "analysis/preprocess/token.h"

#include <llvm/Support/Allocator.h>

namespace patois::preprocess {

class Lexer {
public:
  /// `storage` takes the tokens that a line continuation splits.
  Lexer(llvm::StringRef text, llvm::BumpPtrAllocator& storage, uint16_t file = 0, uint32_t start = 0)
      : begin(text.begin()), at(text.begin() + start), end(text.end()), storage(&storage), file(file) {}

  Token next();
  /// Skips blanks and comments, and tells whether the logical line has no more tokens.
  bool atLineEnd();
  /// The raw text up to the end of the logical line.
  llvm::StringRef restOfLine();
  uint32_t offset() const { return static_cast<uint32_t>(at - begin); }
  bool endedInComment() const { return unclosedComment; }
  /// Where a line continuation is that has no line after it.
  std::optional<uint32_t> danglingContinuation() const { return dangling; }

private:
  char peek(size_t ahead = 0) const { return ahead < static_cast<size_t>(end - at) ? at[ahead] : '\0'; }
  bool skipContinuation();
  void skipBlanks();
  void scan(Token& token);
  void scanNumber();
  void scanQuoted(Token& token);
  void scanRawString(Token& token);
  void rescanAcrossContinuation(Token& token);

  const char* begin;
  const char* at;
  const char* end;
  llvm::BumpPtrAllocator* storage;
  uint16_t file;
  bool atLineStart = true;
  bool afterSpace = false;
  bool unclosedComment = false;
  std::optional<uint32_t> dangling;
};

} // namespace patois::preprocess
