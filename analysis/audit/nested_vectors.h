// No shading language has a vector or a matrix of vectors, matrices or arrays.
#pragma once

#include "analysis/audit/subject.h"

namespace patois::audit {

/// Reports the variables with such a type, in the entry points and the functions that they call.
void checkNestedVectors(const Subject& subject, llvm::ArrayRef<sema::EntryPoint> entries);

} // namespace patois::audit
