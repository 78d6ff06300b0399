// Marks tell the debugger and the sanitizers where a thread is in the source, and what its variables hold there. Each
// is a `Watch`, which no pass removes or moves, so they stay true through inlining, optimising and differentiation.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/ArrayRef.h>

namespace patois::ir {

/// What an operand of a mark stands for.
struct Shown {
  enum Role : uint8_t {
    Value,
    /// It points to the variable, which can therefore be set.
    Address,
    /// The variable's tangent in forward mode, and its gradient in the reverse sweep.
    Derivative,
  };
  std::string name;
  /// As a user writes it. Empty for a derivative.
  std::string type;
  Role role = Value;
};

struct Mark {
  enum Kind : uint8_t {
    /// These three have the variables in scope as operands. The reverse sweep comes to a statement at its `End`.
    Entry,
    Statement,
    End,
    /// Around each call, in the caller.
    Enter,
    Leave,
    /// Gives the contents of a variable that is declared without a value.
    Unset,
    /// Gives its operand, as a value with a derivative of its own.
    Copy,
    /// (texel, size, level, levels), where a texture is read or written at a texel that it lacks.
    MissingTexel,
  };
  enum Sweep : uint8_t {
    /// Outside generated derivatives.
    Plain,
    /// In a forward derivative.
    Tangent,
    /// The two halves of a backward derivative.
    Forward,
    Reverse,
  };

  Kind kind = Statement;
  Sweep sweep = Plain;
  /// The instance whose source it is in.
  std::string function;
  std::vector<Shown> shown;

  /// A thread can be stopped at it.
  bool isStop() const { return sweep == Reverse ? kind == End || kind == Entry : kind == Statement; }
};

inline bool isMark(const Inst& inst) { return inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::Watch; }
inline bool isMark(const Inst& inst, Mark::Kind kind) { return isMark(inst) && inst.immediates[0] == kind; }
bool hasMarks(const Function& function);

Mark markOf(const Inst& inst);
/// Without a place or results.
Inst instOf(const Mark& mark, llvm::ArrayRef<ValueId> operands = {});

/// The value that a chain of `Copy` marks starts from.
ValueId withoutCopies(const Function& function, ValueId value);

} // namespace patois::ir
