// One file as the editor sees it, and the way from a place in its text to what the checker made of it.
#pragma once

#include "analysis/sema/program.h"
#include "analysis/syntax/parsed_unit.h"

namespace patois::ide {

using preprocess::Token;

/// A name in the source that declares or uses something.
struct Occurrence {
  Place place;
  /// Where it is spelled, which may be in a macro's definition.
  FileRange range;
  /// For a derivative, the function's. For a type's name that calls a constructor, the constructor.
  DeclId decl;
  TermId target;
  /// What a type's name stands for, or the type of a value. May be none.
  TermId type;
  bool declares = false;
};

struct MacroUse {
  const preprocess::Macro* macro = nullptr;
  FileRange range;
  /// With its arguments. No file for a definition or a test.
  FileRange invocation;
};

/// Checking a body may replace the unit (a guess was flipped), so ask for `parsed` and `node` anew after `occurrences`.
struct View {
  sema::Program& program;
  ModuleId module;
  UnitId unit;
  /// The unit's own file, or a header that it includes.
  const SourceFile& file;

  const syntax::ParsedUnit& parsed() const;
  const preprocess::Expanded& expanded() const { return parsed().text(); }
  const syntax::Tree& tree(uint32_t number) const { return parsed().tree(number); }
  uint32_t treeCount() const { return parsed().treeCount(); }

  /// Whether the token is written in this file and not in a macro's definition.
  bool shows(const Token& token) const { return !token.expansion && expanded().files[token.file].get() == &file; }
  /// The token spelled at the offset, or ending there; a word wins over punctuation.
  std::optional<uint32_t> tokenAt(uint32_t offset) const;
  /// The last token that this file shows before the offset.
  std::optional<uint32_t> tokenBefore(uint32_t offset) const;
  /// Tree 0, and the bodies that reach into these offsets of the file.
  std::vector<uint32_t> treesIn(uint32_t begin, uint32_t end) const;

  /// Checks the tree if need be. In source order; with a name, only those spelled so.
  std::vector<Occurrence> occurrences(uint32_t number, llvm::StringRef name = {}) const;
  std::optional<Occurrence> occurrenceAt(uint32_t offset) const;
  /// Definitions and uses in all of the unit's files.
  std::vector<MacroUse> macroUses() const;
  std::optional<MacroUse> macroAt(uint32_t offset) const;
};

llvm::StringRef textOf(FileRange range);
inline bool touches(FileRange range, const SourceFile& file, uint32_t offset) {
  return range.file == &file && range.begin <= offset && offset <= range.end;
}
/// A word, or the text of a string: an attribute may hold a name so.
llvm::StringRef nameIn(const Token& token);
/// `file.slang:12`.
std::string placeOf(FileRange range);
bool isWordCharacter(char c);
bool containsWord(llvm::StringRef text, llvm::StringRef word);

const syntax::ParsedUnit& parsedUnit(const sema::Program& program, UnitId unit);
const syntax::Node& nodeAt(const sema::Program& program, Place place);
/// Where the token that stands for the place is spelled.
FileRange spellingAt(const sema::Program& program, Place place);
/// The whole of the node, where the user sees it.
FileRange extentOf(const sema::Program& program, Place place);
bool isDeclaration(syntax::Kind kind);
/// The name that a call's callee ends in: `f` in `a.f<T>`.
NodeId calleeName(const syntax::Tree& tree, NodeId callee);

} // namespace patois::ide
