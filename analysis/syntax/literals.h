// The values of number, character and string literals.
#pragma once

#include "analysis/syntax/problem.h"

namespace patois::syntax {

/// Each fills in the node's kind, value, name and flags, and reports at its span.
void readNumber(llvm::StringRef spelling, bool isNegated, Node& node, Problems& problems);
void readCharacter(llvm::StringRef spelling, Node& node, Problems& problems);

/// The text between the quotes, unescaped.
std::string readString(llvm::StringRef spelling, Span span, Problems& problems);

} // namespace patois::syntax
