// Interface values whose ids come from a host, and name no conformance.
#pragma once

#include "analysis/ir/ir.h"

namespace patois::transforms {

/// The tag that such a value gets when it is read. No case has it, so a call on the value returns zero.
inline int64_t unknownTagOf(const ir::Type& unionType) { return static_cast<int64_t>(unionType.fields.size()) + 1; }

/// Adds a trap wherever the code asks what such a value holds. It may still be copied.
void trapUnknownIds(ir::Module& module);

} // namespace patois::transforms
