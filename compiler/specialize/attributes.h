// Reads a declaration's attributes, modifiers and semantics into the IR's form.
#pragma once

#include "analysis/ir/attributes.h"
#include "analysis/sema/program.h"

namespace patois::specialize {

/// One as it stands in the source. Each qualifier of `layout(...)` is one of its own.
struct WrittenAttribute {
  Attr kind = Attr::Unknown;
  Spelling spelling;
  Place place;
  llvm::SmallVector<NodeId, 3> arguments;
};

/// GLSL writes those of a block's instance on the block, and those of an entry point in `layout(...) in;`.
std::vector<WrittenAttribute> writtenAttributesOf(sema::Program& program, DeclId decl, bool isEntryPoint = false);

/// `instance` gives the generic arguments that the attributes may mention.
ir::Attributes attributesOf(sema::Program& program, DeclId decl, TermId instance = {}, bool isEntryPoint = false);

} // namespace patois::specialize
