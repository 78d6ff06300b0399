// Matches a file's braces and finds its function bodies, from tokens alone, so that an error stays in its own body.
#pragma once

#include "analysis/preprocess/expanded.h"

namespace patois::syntax {

/// Indices of a function body's braces among the file's tokens.
struct BodyBounds {
  uint32_t open = 0;
  uint32_t close = 0;
  /// The opening brace's index once the inside of every body is left out.
  uint32_t outlineIndex = 0;
};

/// Adds or removes closing braces, by indentation, until they balance, and reports each.
void balanceBraces(preprocess::Expanded& text);

/// The bodies outside any other body, in order. The braces must balance.
std::vector<BodyBounds> findBodies(llvm::ArrayRef<preprocess::Token> tokens);

} // namespace patois::syntax
