// What can be told about a loop without running it: its test, its induction variables, its trip count.
#pragma once

#include "analysis/ir/ir.h"

#include <optional>

namespace patois::transforms {

/// A flag of a `Max` of (count, bound), where the count is within the bound: a target may give anything between them.
/// It is best the same for all lanes, and small.
constexpr ir::InstFlags isCommonBound = ir::Capped;

/// An `If` directly in the loop's body that each iteration reaches unless it has left the loop, with a branch that
/// does nothing but leave it.
struct LoopTest {
  ir::InstId branch;
  /// Its place among the body's instructions.
  size_t position = 0;
  /// The index of the block that leaves.
  size_t leaving = 0;
};

/// The jumps of that kind (`Exit` or `Next`) to a control instruction.
llvm::SmallVector<ir::InstId, 2> jumpsTo(const ir::Function& function, ir::InstId control, ir::Op kind);
/// The first such test.
std::optional<LoopTest> testOf(const ir::Function& function, ir::InstId loop);
/// For each carried value: the constant that every iteration adds to it, when it is such an integer.
llvm::SmallVector<std::optional<int64_t>> stepsOf(const ir::TypeTable& types, const ir::Function& function,
                                                  ir::InstId loop);
/// How often the loop's test lets it go on, unless it is left elsewhere first.
std::optional<uint64_t> passesOf(const ir::TypeTable& types, const ir::Function& function, ir::InstId loop);

} // namespace patois::transforms
