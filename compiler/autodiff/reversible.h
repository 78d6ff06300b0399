// A body in the form that reverse mode reads.
//
// Each block leaves only its own instruction. A loop's body ends in `If (again) { Next values } { Exit values }` with
// the same values, so its results are its carried values' last state. The first of those counts iterations from 0, and
// the other induction variables are computed from it. Variables stand at the start of a loop's body or the function's.
#pragma once

#include "compiler/autodiff/activity.h"
#include "compiler/autodiff/session.h"

#include <optional>

namespace patois::autodiff {

struct Reversible {
  ir::Function function;
  /// For each parameter: the value whose adjoint is its gradient. That is the parameter itself, except in a
  /// transposed forward derivative, where it is a further parameter that stands for the tangent and is zero.
  llvm::SmallVector<ir::ValueId> inputs;
  /// For each parameter of a differentiable pointer type: a further parameter, its tangent. A call that passes such
  /// values has their tangents as further operands.
  llvm::SmallVector<ir::ValueId> handles;
  bool isTransposed = false;
};

/// None after an error.
std::optional<Reversible> makeReversible(Session& session, ir::FunctionId primal);

/// The parts of a loop in this form. Its immediates are the last five.
struct CountedLoop {
  CountedLoop(const ir::Function& function, ir::InstId id);

  /// Without the `If` at its end.
  llvm::ArrayRef<ir::InstId> body;
  llvm::ArrayRef<ir::ValueId> parameters;
  llvm::ArrayRef<ir::ValueId> next;
  ir::ValueId again;
  /// The source's bound; 0 when there is none.
  uint32_t bound = 0;
  /// How many entries into the body that allows.
  uint32_t capacity = 0;
  /// How many there are, when that is constant and within the capacity; otherwise 0.
  uint32_t exactCount = 0;
  /// Of a long loop: its rounds, or the steps of one round.
  enum Part : uint8_t { Whole, Rounds, Steps };
  Part part = Whole;
  /// Only the source's word says that the capacity is enough.
  bool mayOutrun = false;
};

/// Stops the launch unless the counter is below the capacity.
void trapUnlessBelow(ir::Builder& builder, ir::ValueId counter, uint32_t capacity, uint32_t bound);

} // namespace patois::autodiff
