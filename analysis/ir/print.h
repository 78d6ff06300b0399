// The IR as text, for people.
#pragma once

#include "analysis/ir/ir.h"

#include <string>

namespace patois::ir {

/// As a user writes it: `float3`, `State[4]`.
std::string typeName(const TypeTable& types, TypeId type);
llvm::StringRef nameOf(const Inst& inst);
std::string print(const Module& module, const Function& function);
/// The globals, and every function that has a body.
std::string print(const Module& module);

} // namespace patois::ir
