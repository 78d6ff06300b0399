// The formatter. It changes only white space, and keeps the author's line breaks wherever they break no rule.
#pragma once

#include "analysis/syntax/unit.h"

namespace patois::format {

enum class Braces : uint8_t { Keep, NextLine, SameLine };

struct Style {
  unsigned indentWidth = 4;
  /// For a line that wrapping makes; 0 for `indentWidth`. So is the width of a tab.
  unsigned continuationWidth = 0;
  unsigned tabWidth = 0;
  bool useTabs = false;
  /// Where the brace of a block of several lines goes.
  Braces functionBraces = Braces::Keep;
  Braces statementBraces = Braces::Keep;
  Braces typeBraces = Braces::Keep;
  Braces namespaceBraces = Braces::Keep;
  /// Longer lines are wrapped; 0 for none.
  unsigned columnLimit = 0;
  /// A wrapped argument goes under the first one. Else it is indented.
  bool alignsArguments = true;
  bool wrapsBeforeOperators = false;
  unsigned mostBlankLines = 2;
  /// `if (`, not `if(`.
  bool spacesAfterKeywords = true;
  bool spacesInParentheses = false;
  /// Without a value, each `switch` and namespace stays as its author has it.
  std::optional<bool> indentsCases;
  std::optional<bool> indentsNamespaces;
  bool isDisabled = false;

  void setBraces(Braces all) { functionBraces = statementBraces = typeBraces = namespaceBraces = all; }
  int tab() const { return static_cast<int>(tabWidth != 0 ? tabWidth : indentWidth); }
};

struct Edit {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::string text;
};

/// For the unit's own file; in order, without overlaps. Code that does not parse is left alone.
std::vector<Edit> formatEdits(const syntax::Unit& unit, const Style& style);

std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<Edit> edits);

} // namespace patois::format
