// A flat kernel as steps on numbered registers, with jumps in place of its structure.
#pragma once

#include "compiler/targets/flat/kernel.h"

namespace patois::interpreter {

/// Holds any scalar or address. An integer is extended to 64 bits as its type says, and a real is its own bits.
using Word = uint64_t;

/// An address is a segment's number and an offset, so it is the same in every run and can be checked.
enum class Segment : uint8_t { Null, Image, Shared, Tables, Thread, Scratch, Extra, Count };
constexpr unsigned offsetBits = 40;
constexpr Word addressOf(Segment segment, uint64_t offset = 0) { return (Word(segment) << offsetBits) + offset; }
constexpr Segment segmentOf(Word address) {
  return address < addressOf(Segment::Count) ? static_cast<Segment>(address >> offsetBits) : Segment::Null;
}
constexpr uint64_t offsetOf(Word address) { return address & ((Word(1) << offsetBits) - 1); }

/// `a`, `b` and `c` are registers unless a comment says otherwise.
enum class Action : uint8_t {
  Move,
  /// Any intrinsic on scalars. Those up to `LastShortcut` are the common ones, and mean the same.
  Compute,
  AddWhole,
  SubtractWhole,
  MultiplyWhole,
  ConvertWhole,
  And,
  Xor,
  LessSigned,
  LessUnsigned,
  EqualWhole,
  AddFloat,
  SubtractFloat,
  MultiplyFloat,
  DivideFloat,
  LessFloat,
  GreaterFloat,
  LastShortcut = GreaterFloat,
  Select,
  Offset, // a + b * the number c

  Set,       // the numbers a and b: the low and the high half
  Increment, // of `to`
  Launch,
  GroupId, // the number a: the axis
  LocalIndex,
  LaneIndex,
  LaneCount,

  Load,   // a: the address
  Store,  // a: the address; b: the value
  Copy,   // a: to; b: from; the number c: bytes
  Clear,  // a: to; the number c: bytes
  Atomic, // a: the address; b and c: its operands

  // These three go to the step `to`.
  Jump,
  JumpUnless,  // a
  JumpIfEqual, // a; the numbers b and c: the halves of a label
  /// The number a: the routine. Its registers follow the caller's, of which there are c.
  Call,
  Return,
  Stop,

  Fence,
  // The thread waits at these for others.
  Barrier,
  Ballot,
  ReadLane,

  Mark,   // the number a: which of the kernel's marks
  Unset,  // gives a zero that counts as no value
  Report, // comes before the call that records a fault, whose instruction it has
};

struct Step {
  Action action = Action::Stop;
  /// Of the result, or of what is stored.
  flat::Type type = flat::Type::Bool;
  /// Of the first operand.
  flat::Type from = flat::Type::Bool;
  uint8_t operandCount = 0;
  ir::Intrinsic intrinsic = ir::Intrinsic::Add;
  uint32_t to = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
  const flat::Inst* inst = nullptr;
};

/// A function. Its registers are its results, its parameters, its constants, its variables and then the rest.
struct Routine {
  struct Loop {
    uint32_t firstStep = 0;
    uint32_t endStep = 0;
    /// The register that counts its iterations.
    uint32_t counter = 0;
  };

  uint32_t firstStep = 0;
  uint32_t registerCount = 0;
  uint32_t firstConstant = 0;
  std::vector<Word> constants;
  std::vector<uint64_t> variableOffsets;
  uint64_t storageBytes = 0;
  /// By the index of each flat value.
  std::vector<uint32_t> registers;
  /// Each before those inside it. Only where threads must tell whether they are at one place.
  std::vector<Loop> loops;
};

struct Code {
  explicit Code(flat::Kernel flattened);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  const flat::Kernel kernel;
  std::vector<Step> steps;
  /// By the index of each flat function.
  std::vector<Routine> routines;
  uint32_t mostRegisters = 0;
  std::vector<uint8_t> tables;
  std::vector<uint64_t> tableOffsets;
  bool hasWaves = false;
};

} // namespace patois::interpreter
