// Finds which values differ between the threads that share a vector's lanes, and where those threads part ways.
#pragma once

#include "compiler/targets/flat/kernel.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace patois::cpu {

/// One of the values that exits, or the ends of iterations, hand to a construct.
struct Merge {
  flat::ValueId first;
  /// Lanes arrive at different times with different values, so each arrival keeps the others' lanes.
  bool blends = false;
  bool varies = false;
};

/// A control instruction, or the function itself.
struct Construct {
  /// Lanes that leave it wait at its end for the others. Otherwise all leave together, by a jump.
  bool gathers = false;
  /// Some lanes may leave for a construct further out while others go on.
  bool leaks = false;
  llvm::SmallVector<Merge, 2> exits;
  llvm::SmallVector<Merge, 2> nexts;
};

/// A function, for one choice of which parameters vary.
struct Variant {
  flat::FunctionId function;
  std::vector<bool> varies;
  /// The value is likely to grow by one from each lane to the next. Only a hint.
  std::vector<bool> countsLanes;
  /// By control instruction; the function's own is under none.
  std::map<flat::InstId, Construct> constructs;
  llvm::DenseMap<flat::InstId, const Variant*> callees;
};

class Divergence {
public:
  /// With one lane nothing varies.
  Divergence(const flat::Kernel& kernel, unsigned lanes) : kernel(kernel), lanes(lanes) {}

  const Variant& variantOf(flat::FunctionId function, const std::vector<bool>& parameters);

  const flat::Kernel& kernel;
  const unsigned lanes;

private:
  std::map<std::pair<flat::FunctionId, std::vector<bool>>, Variant> variants;
};

} // namespace patois::cpu
