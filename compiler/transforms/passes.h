// The passes over concrete IR that targets run.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/ir/ir.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::transforms {

/// Optimises every function that the entry points reach; all of those must have bodies. It forgets what only
/// differentiation needs (`Detach`, the boundaries of inlined calls), so it runs after the last derivative is defined.
/// Afterwards scalars, vectors and small aggregates are values, and arrays that are indexed at run time are variables.
void optimize(ir::Module& module);
enum class Inlining : uint8_t { Never, IfWorthIt, Always };
/// The same, but that arrays stay values, and `choose` says which functions are inlined. `[ForceInline]` overrules it.
void optimizeValues(ir::Module& module, llvm::function_ref<Inlining(const ir::Function&)> choose);

/// Makes `x - x` and `0 * x` zero, in an optimised module. True when there were any, so that optimising again pays.
bool relaxReals(ir::Module& module);

enum class Undecided : uint8_t { AreErrors, AreCheckedLater };
/// Reports each `static_assert` that an optimised module still holds.
void checkAssertions(const ir::Module& module, Undecided undecided, Diagnostics& diagnostics);
/// A trap that `checkAssertions` turns into that error. Its text starts with the number.
ir::Inst staticTrap(uint32_t code, llvm::StringRef message, Place place);

/// Gives the flag `Precise` to all that feeds what has it, or feeds a `precise` field or global.
void spreadPrecise(const ir::Module& module, ir::Function& function);

/// The functions that the entry points reach, each after its callees.
std::vector<ir::FunctionId> reachableFunctions(const ir::Module& module);
std::vector<ir::FunctionId> reachableFrom(const ir::Module& module, ir::FunctionId root);

} // namespace patois::transforms
