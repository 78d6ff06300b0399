// A file as it is written, before the preprocessor: directives, macros' arguments and inactive branches included.
#pragma once

#include "analysis/ide/view.h"

namespace patois::ide {

class WrittenText {
public:
  explicit WrittenText(const SourceFile& file);

  FileRange rangeOf(const Token& token) const { return {&file, token.offset, token.offset + token.length}; }
  /// The tokens of the directive that a token is in, from its `#`; empty outside directives.
  llvm::ArrayRef<Token> directiveAround(const Token& token) const;
  /// The word at the offset or ending there; null when there is none.
  const Token* wordAt(uint32_t offset) const;
  /// For a word in a `#define` that names one of its parameters: that parameter.
  const Token* macroParameterFor(const Token& word) const;
  /// The tokens that spell the name, but for macros' parameters and the paths of `#include`.
  std::vector<const Token*> mentionsOf(llvm::StringRef name) const;
  /// The file with the conditions of its `#if`s replaced, so that the offset is in active code. Branches under the same
  /// conditions go the same way, and every offset stays.
  std::string activating(uint32_t offset) const;

  const SourceFile& file;
  std::vector<Token> tokens;

private:
  llvm::BumpPtrAllocator storage;
};

} // namespace patois::ide
