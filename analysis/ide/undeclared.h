// The words that no declaration stands behind: swizzles, semantics, `this`, macros' parameters, and names in text that
// the checker never saw. Hover and navigation both ask here, last.
#pragma once

#include "analysis/ide/features.h"

namespace patois::ide {

struct Meaning {
  Hover hover;
  /// The nearest thing to a definition.
  FileRange definition;
};

std::optional<Meaning> meaningOfUndeclared(const View& view, uint32_t offset);

/// For a word in an inactive branch, an unused macro or an argument that a macro drops: what its spelling suggests.
std::optional<Occurrence> guessOccurrence(const View& view, uint32_t offset);
const preprocess::Macro* guessMacro(const View& view, uint32_t offset);

} // namespace patois::ide
