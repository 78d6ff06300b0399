// A file as the formatter sees it: everything that is not white space, with what the parser knows about each piece.
#pragma once

#include "analysis/syntax/unit.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::format {

enum class Role : uint8_t {
  /// Any token that the parser says nothing about: in a macro's arguments, in an inactive branch, or plain.
  Plain,
  Comment,
  /// A whole directive, with its continuation lines.
  Directive,
  BinaryOperator,
  PrefixOperator,
  /// The opening brace of an initializer list, an enum or a `spirv_asm`, whose layout is the author's.
  ListBrace,
};

struct Piece {
  llvm::StringRef text;
  uint32_t begin = 0;
  Role role = Role::Plain;
  /// The white space before it must stay as it is.
  bool isFrozen = false;
  /// For a bracket: the index of its partner, or -1.
  int partner = -1;

  /// The white space before it, and where that puts it. Each pass of the formatter changes these.
  std::string gap;
  int line = 0;
  int column = 0;
  /// The column of its line's first piece.
  int indentation = 0;
  bool startsLine = false;

  uint32_t end() const { return begin + static_cast<uint32_t>(text.size()); }
  bool is(llvm::StringRef spelling) const { return text == spelling; }
  bool isCode() const { return role != Role::Comment && role != Role::Directive; }
  bool isWord() const { return llvm::isAlnum(text[0]) || text[0] == '_' || !llvm::isASCII(text[0]); }
  bool isNumber() const { return llvm::isDigit(text[0]) || (text.size() > 1 && text[0] == '.'); }
  /// One that a condition in parentheses follows.
  bool isControl() const { return is("if") || is("for") || is("while") || is("switch"); }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
};

std::vector<Piece> piecesOf(const syntax::Unit& unit);

size_t breaksIn(llvm::StringRef text);
/// The column at which the text ends, in characters.
int columnAfter(llvm::StringRef text, int column, int tabWidth);
/// Finds each piece's place from the gaps.
void measure(llvm::MutableArrayRef<Piece> pieces, int tabWidth);

} // namespace patois::format
