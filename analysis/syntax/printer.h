// A tree as an S-expression, for tests and debugging.
#pragma once

#include "analysis/syntax/tree.h"

#include <string>

namespace patois::syntax {

/// `(Binary + a (Call f 1))`. A list is `[...]`, an absent slot `_`, and absent slots at the end are left out.
std::string print(const Tree& tree, NodeId node);

} // namespace patois::syntax
