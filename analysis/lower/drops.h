// Where a derivative ends, and why. The lint reports the language's reasons, and `gradcheck` freezes the user's.
#pragma once

#include "analysis/ir/ir.h"
#include "analysis/sema/program.h"

namespace patois::lower {

enum class Drop : uint8_t {
  // The user's.
  Detach,
  /// Also `[NoDiffThis]` and `[TreatAsDifferentiable]`.
  NoDiff,

  // The language's.
  /// A struct, tuple, lambda, interface or generic type that is not differentiable holds the value.
  Type,
  /// The differential of its struct has no place for the field.
  Field,
  /// The parameter's type is not differentiable as it is declared.
  Parameter,
  /// The function that is called has no derivative.
  Callee,
  /// A buffer, a texture or a global holds it.
  Memory,
  /// It is made a whole number.
  Rounding,
};

constexpr bool isAskedFor(std::optional<Drop> drop) { return drop == Drop::Detach || drop == Drop::NoDiff; }

/// Of a `Detach` that lowering made, whose immediate it is, or of a call under `no_diff`.
std::optional<Drop> dropAt(const ir::Inst& inst);

/// `parameter` is none for `this`. `isDifferentiable` is what the signature says of it.
std::optional<Drop> dropAtParameter(sema::Program& program, DeclId function, DeclId parameter, bool isDifferentiable);
std::optional<Drop> dropAtResult(sema::Program& program, DeclId function, bool isDifferentiable);
/// `within`: the declaration whose `where` clauses apply.
std::optional<Drop> dropAtField(sema::Program& program, TermId type, size_t index, DeclId within = {});

} // namespace patois::lower
