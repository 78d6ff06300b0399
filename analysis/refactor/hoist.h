// Puts new statements before the one that holds an expression.
#pragma once

#include "analysis/refactor/site.h"

namespace patois::refactor {

/// The statement that evaluates the expression. Refuses unless that does so exactly once, and evaluating the expression
/// before all the rest of it changes nothing.
NodeId statementToHoistFrom(const Site& site, NodeId expression);

/// The lines take the statement's indentation. A statement that is the body of another gets braces.
void insertBefore(const Site& site, NodeId statement, llvm::ArrayRef<std::string> lines, std::vector<TextEdit>& edits);

} // namespace patois::refactor
