// The form that targets print: structured control flow over scalars and byte addresses. Aggregates, layouts, unions,
// resources and checks are all spelled out by then.
#pragma once

#include "analysis/base/place.h"
#include "analysis/base/scalar.h"
#include "analysis/ir/marks.h"
#include "compiler/transforms/phases.h"

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <string>
#include <vector>

namespace patois::layout {
class Layout;
} // namespace patois::layout

namespace patois::flat {

using ValueId = Id<struct ValueTag>;
using InstId = Id<struct InstTag>;
using BlockId = Id<struct BlockTag>;
using FunctionId = Id<struct FunctionTag>;
using Values = llvm::SmallVector<ValueId, 4>;

/// The scalars in their own order, then addresses. A `Half` is only moved and converted to and from `Float`; a `Bool`
/// is never in memory. A target may interleave the storage of several threads, so each place behind a `ThreadAddress`
/// is accessed with one width only.
enum class Type : uint8_t {
  Bool,
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Half,
  Float,
  Double,
  ThreadAddress,
  Address
};

constexpr Type typeOf(Scalar scalar) { return static_cast<Type>(scalar); }
constexpr bool isAddress(Type type) { return type >= Type::ThreadAddress; }
constexpr Scalar scalarOf(Type type) { return isAddress(type) ? Scalar::UInt64 : static_cast<Scalar>(type); }
constexpr bool isReal(Type type) { return patois::isReal(scalarOf(type)); }
constexpr bool isSigned(Type type) { return patois::isSigned(scalarOf(type)); }
constexpr unsigned bytesOf(Type type) { return bitWidth(scalarOf(type)) / 8; }
constexpr Type unsignedType(unsigned bytes) {
  return bytes == 1 ? Type::UInt8 : bytes == 2 ? Type::UInt16 : bytes == 4 ? Type::UInt32 : Type::UInt64;
}

enum class Op : uint8_t {
  Intrinsic,  // on scalars. A `Watch` has immediates: [which of `Kernel::marks`]; sums.h has those of a sum
  Call,       // (argument...); callee
  Launch,     // the address of the launch block
  Shared,     // the address of the group's memory
  Table,      // the address of constants; immediates: [which of `Kernel::tables`]
  GroupId,    // immediates: [axis]
  LocalIndex, // the thread's number within its group
  Offset,     // (address, count as Int64); immediates: [bytes for each]
  Load,       // (address); immediates: [whether the memory is constant during the launch, whether it is read-only]
  Store,      // (address, value)
  Copy,       // (to, from), both thread addresses; immediates: [bytes, the width of each scalar in them]
  Clear,      // (to), a thread address; immediates: as for Copy
  Assembly,   // (operand...); immediates: [its text, in `Kernel::strings`]

  // As in the IR, but a function may return several values.
  If,
  Loop, // immediates: [whether to unroll it, its bound if one is known]
  Switch,
  Region,
  Exit,
  Next,
  Return,
  Unreachable,
  /// Ends the thread, and maybe others, after it has recorded a fault.
  Stop,
};

struct Inst {
  Op op = Op::Unreachable;
  ir::Intrinsic intrinsic = ir::Intrinsic::Add;
  Values operands;
  Values results;
  llvm::SmallVector<BlockId, 2> blocks;
  llvm::SmallVector<int64_t, 2> immediates;
  InstId target;
  FunctionId callee;
  /// The latest outside the standard library.
  Place place;
  transforms::Phase phase = transforms::Phase::Inherited;
};

struct Value {
  enum Kind : uint8_t { Computed, Constant, Variable };
  Type type = Type::Bool;
  Kind kind = Computed;
  /// A constant's value (for a real, a double's bits), or the bytes of a variable, which last as long as the call.
  int64_t bits = 0;
};

struct Block {
  Values parameters;
  std::vector<InstId> insts;
};

struct Function {
  std::string name;
  BlockId body;
  llvm::SmallVector<Type, 4> results;
  /// It, or a function that it calls, has a `Stop`.
  bool mayStop = false;
  /// Only called after a fault.
  bool isCold = false;
  /// Code generators take more than linear time on one function, so they must not join such ones.
  bool isLarge() const { return insts.size() > 2000; }

  Store<InstId, Inst> insts;
  Store<ValueId, Value> values;
  Store<BlockId, Block> blocks;
};

/// In simple operations, such as an addition.
struct Work {
  Place place;
  transforms::Phase phase = transforms::Phase::Forward;
  uint64_t amount = 0;
};

/// A place in the source at which a running kernel can have something to say.
struct Site {
  enum Kind : uint8_t { Index, Buffer, Trap, Print, Counter };
  Kind kind = Trap;
  Place place;
  /// A trap's cause, or the format to print with.
  std::string text;
  /// What is printed; nothing stands for a string, which is given by its index in `Kernel::strings`.
  std::vector<std::optional<Scalar>> arguments;
  /// Of a counter: what a thread does each time that it adds one to the `count` of the site's `Fault`.
  std::vector<Work> work;
};

/// What the first thread to fail at a site records.
struct Fault {
  uint32_t happened;
  std::array<uint32_t, 3> thread;
  int64_t index;
  uint64_t count;
  /// Of the buffer. One that nothing binds has no bytes, and a small number here that tells which it is.
  uint64_t address;
};

/// The start of the launch block, which the parameters follow.
struct LaunchHeader {
  /// The address of one `Fault` for each site.
  uint64_t faults;
  /// The address of `logWords` 64-bit words: the number asked for so far, then records of a site and its arguments.
  uint64_t log;
};

constexpr uint32_t logWords = 1 << 20;
/// A buffer's counter lies this many bytes before its contents.
constexpr uint32_t counterOffset = 4;

/// What a host needs in order to launch a kernel, and to read what it says.
struct Interface {
  std::array<uint32_t, 3> groupSize{1, 1, 1};
  uint64_t sharedBytes = 0;
  uint64_t launchBytes = sizeof(LaunchHeader);
  /// In the launch block, by the index of the IR's global.
  std::vector<uint64_t> parameterOffsets;
  std::vector<Site> sites;
  std::vector<std::string> strings;
  /// The variables along the deepest chain of calls.
  uint64_t threadBytes = 0;
  /// The address of thread storage is used as any other, or functions recurse, so threads cannot be interleaved.
  bool needsPlainThreads = false;
  bool hasBarriers = false;
  bool hasLargeFunction = false;
  /// In the log, an argument of less than 64 bits is a `float` or a 32-bit integer.
  bool logsNarrowArguments = false;

  uint32_t threadsInGroup() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
};

/// A type, and how it lies in memory.
struct Held {
  ir::TypeId type;
  layout::Layout* layout = nullptr;
  ir::AddressSpace space = ir::AddressSpace::Thread;
};

/// Its instruction has one operand for each address that it shows, and the cells of each value. An `Unset` is for one
/// cell: it gives a scalar, or takes the storage of an array.
struct Mark : ir::Mark {
  Place place;
  /// For each operand that it had in the IR.
  std::vector<Held> held;
};

/// A global that is no table.
struct Global {
  ir::GlobalId id;
  Held held;
  /// In the launch block, the group's memory or the thread's statics.
  uint64_t offset = 0;
};

struct Kernel : Interface {
  Store<FunctionId, Function> functions;
  /// Has no parameters and no results, and holds every barrier.
  FunctionId entry;
  /// Text for the start of the target's code.
  std::vector<std::string> preludes;
  /// The bytes of each long array of constants.
  std::vector<std::string> tables;
  std::vector<Mark> marks;
  std::vector<Global> globals;
  /// The variable of `entry` that holds the statics, if there are any.
  ValueId statics;
  /// A product of reals must be rounded before it is added to anything.
  bool isPrecise = false;
  /// `-fp-mode fast`: a target may approximate the functions of floats.
  bool isFast = false;
  /// Other groups may change memory while it runs, so no load or store of shared or device memory may be saved.
  bool isCoherent = false;
};

} // namespace patois::flat
