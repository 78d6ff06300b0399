// The formatter. It changes only white space, and keeps the author's line breaks wherever they break no rule.
#pragma once

#include "analysis/syntax/unit.h"

namespace patois::format {

enum class Braces : uint8_t { Keep, NextLine, SameLine };

struct Style {
  unsigned indentWidth = 4;
  bool useTabs = false;
  /// Where the brace of a block of several lines goes.
  Braces braces = Braces::Keep;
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
