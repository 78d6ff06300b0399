// Follows every path through a typed body, to see which of some variables have a value where they are read.
#pragma once

#include "analysis/sema/program.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallBitVector.h>

#include <vector>

namespace patois::flow {

/// Something that starts without a value.
struct Slot {
  enum class Kind : uint8_t { Local, OutParameter, Field };

  Kind kind = Kind::Local;
  DeclId decl;
  /// It is only ever assigned whole. Then `x += 1` gives it no value, and a copy of it has none either.
  bool isWhole = false;
};

/// A read that some path reaches without a write. A return reads the `out` parameters and a constructor's fields.
struct EarlyRead {
  size_t slot = 0;
  /// None at the body's end.
  Place place;
  bool isReturn = false;
  /// Another path reaches it after a write.
  bool mayHaveValue = false;
};

struct Paths {
  std::vector<EarlyRead> reads;
  bool reachesEnd = false;
};

/// A write to any part counts for the whole, and a loop that writes a variable is taken to do so before it ends.
Paths followPaths(sema::Program& program, const sema::Body& body, llvm::ArrayRef<Slot> slots);

} // namespace patois::flow
