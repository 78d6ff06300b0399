// How each thread of a mapped function reaches its own value in a host's array.
#pragma once

#include "analysis/ir/builder.h"
#include "compiler/mapping/signature.h"

namespace patois::mapping {

enum class Access : uint8_t {
  /// There is no array.
  Absent,
  /// All threads have the same value, whose numbers lie in order.
  Shared,
  /// The threads' values follow one another.
  Dense,
  /// Every axis has a stride, the value's own too.
  Strided,
};

/// The shader parameters of one array.
struct Stream {
  Access access = Access::Absent;
  ir::GlobalId address;
  /// In scalars, as `int64_t`: one for each axis of the threads, then one for each of the value's.
  std::vector<ir::GlobalId> strides;
};

class StreamBuilder {
public:
  /// The threads lie along `rank` axes, the last fastest.
  StreamBuilder(ir::Builder& out, ir::Module& module, ir::ValueId thread, unsigned rank);

  ir::ValueId read(Stream& stream, const Leaf& leaf, ir::TypeId type);
  /// Where threads share a value, theirs are added to it, and it is of `double`s.
  void write(Stream& stream, const Leaf& leaf, ir::ValueId value);

  /// The `uint` sizes of all axes but the first.
  std::vector<ir::GlobalId> sizes;

private:
  /// Of one value, or of a part of one.
  struct Cursor {
    ir::ValueId address;
    /// From each element to the next, outermost first.
    llvm::ArrayRef<ir::ValueId> strides;
  };

  ir::GlobalId addParameter(ir::TypeId type);
  ir::ValueId compute(ir::Intrinsic which, ir::ValueId a, ir::ValueId b);
  ir::ValueId advance(ir::ValueId address, ir::ValueId count);
  /// Moves the address to the thread's value, and gives that value's strides.
  llvm::SmallVector<ir::ValueId> locate(Stream& stream, const Leaf& leaf, ir::ValueId& address);
  Cursor elementOf(const Cursor& whole, ir::ValueId index);
  ir::ValueId readAt(const Cursor& at, ir::TypeId type);
  void writeAt(const Cursor& at, ir::ValueId value, bool adds);

  ir::Builder& out;
  ir::Module& module;
  ir::TypeId wide;
  /// As `int64_t`.
  ir::ValueId thread;
  llvm::SmallVector<ir::ValueId> coordinates;
};

} // namespace patois::mapping
