// Checks statements, into the body of the context.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

StmtId add(Context& cx, Stmt stmt, NodeId node);
StmtId checkStatement(Context& cx, NodeId node);

} // namespace patois::sema
