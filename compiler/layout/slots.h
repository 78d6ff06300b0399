// Numbers a shader's sets, bindings, registers, specialisation constants and attachments.
#pragma once

#include "compiler/layout/parameters.h"

namespace patois::layout {

/// What attributes and `register`s ask for is reserved first. The rest take the lowest free numbers, in their order.
void assignSlots(ProgramLayout& layout, const ir::TypeTable& types, const TargetOptions& options);

} // namespace patois::layout
