// `__shapeConcat` and its relatives, which compute the sizes of a tensor from those of others.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

/// The pack that the operation gives. It stays as it is while its operands are not known, or do not fit.
TermId foldShape(Context& cx, TermId operation);

/// Reports an operation in the term whose operands fit in no instance. False when it did.
bool checkShapes(Context& cx, NodeId node, TermId term);

/// None when the name is not that of an operation on shapes.
ExprId checkShapeCall(Context& cx, NodeId node, Name name);

} // namespace patois::sema
