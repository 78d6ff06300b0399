// Interface values whose ids come from a host, and name no conformance.
#pragma once

#include "analysis/ir/ir.h"

namespace patois::transforms {

/// The tag that such a value gets when it is read. As with `slangc`, it is that of the case with the greatest id.
int64_t unknownTagOf(const ir::Type& unionType);

/// For a kernel that can report faults: gives such values a case of their own, and adds a trap wherever the code asks
/// what one holds. They may still be copied.
void trapUnknownIds(ir::Module& module);

} // namespace patois::transforms
