// The operations of ops.def, as an enum and the questions that passes ask of them.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace patois::ir {

enum class Op : uint8_t {
#define OP(name, ...) name,
#include "analysis/ir/ops.def"
#undef OP
};

/// A family has one kind of effect.
enum class OpFamily : uint8_t {
  /// No operands, and no cost.
  Literal,
  /// A function of its operands alone.
  Value,
  /// Its effects are its callee's or its intrinsic's.
  Call,
  /// Gives an address that no other instruction does.
  Allocation,
  Global,
  /// From an address to that of a part.
  Step,
  Read,
  Write,
  Control,
  Terminator,
};

/// The forms that a program passes through, in order. Each may hold less than the one before.
enum class Form : uint8_t { Generic, Concrete, Legal };

/// For a count that is not fixed.
constexpr int8_t Many = -1;

struct OpInfo {
  llvm::StringLiteral name;
  OpFamily family;
  int8_t operands;
  int8_t immediates;
  int8_t blocks;
  enum : int8_t { None, One, Many = ir::Many } results;
  /// The last that may hold it.
  Form form;
};

constexpr OpInfo opInfos[] = {
#define OP(name, family, operands, immediates, blocks, results, form)                                                  \
  {#name, OpFamily::family, operands, immediates, blocks, OpInfo::results, Form::form},
#include "analysis/ir/ops.def"
#undef OP
};

constexpr const OpInfo& infoOf(Op op) { return opInfos[static_cast<size_t>(op)]; }
constexpr OpFamily familyOf(Op op) { return infoOf(op).family; }

constexpr bool isControl(Op op) { return familyOf(op) == OpFamily::Control; }
constexpr bool isTerminator(Op op) { return familyOf(op) == OpFamily::Terminator; }
/// Its first operand is a pointer that it steps into, reads or writes.
constexpr bool followsPointer(Op op) {
  return familyOf(op) == OpFamily::Step || familyOf(op) == OpFamily::Read || familyOf(op) == OpFamily::Write;
}
/// It makes a value from values, and knows nothing of memory or control unless its callee does.
constexpr bool computesValue(Op op) {
  return familyOf(op) == OpFamily::Literal || familyOf(op) == OpFamily::Value || familyOf(op) == OpFamily::Call;
}

} // namespace patois::ir
