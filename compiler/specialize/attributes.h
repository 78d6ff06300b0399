// Reads a declaration's attributes, modifiers and semantics into the IR's form.
#pragma once

#include "analysis/ir/attributes.h"
#include "analysis/sema/program.h"

namespace patois::specialize {

/// `instance` gives the generic arguments that the attributes may mention.
ir::Attributes attributesOf(sema::Program& program, DeclId decl, TermId instance = {});

} // namespace patois::specialize
