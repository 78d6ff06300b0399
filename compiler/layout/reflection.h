// A program's parameters and entry points as JSON, in the shape of `slangc -reflection-json`.
#pragma once

#include "compiler/layout/parameters.h"

#include <llvm/ADT/ArrayRef.h>

#include <set>

namespace patois::layout {

/// `used` has, for each entry point but a patch function, the parameters whose descriptors its code reaches.
std::string reflect(const ir::Module& module, const ProgramLayout& parameters,
                    llvm::ArrayRef<std::set<const Parameter*>> used);

} // namespace patois::layout
