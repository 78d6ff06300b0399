// The checkpoint report: what each backward derivative of a module stores, read from the plans that generate it.
#pragma once

#include "analysis/sema/program.h"
#include "compiler/specialize/specializer.h"

#include <llvm/Support/Error.h>

namespace patois::report {

/// A line of a file; line 0 when there is none.
struct Line {
  std::string file;
  uint32_t line = 0;
  friend bool operator==(const Line&, const Line&) = default;
};

struct Item {
  std::string name;
  std::string type;
  Line place;
  Place declaration;
  /// Of one copy.
  uint64_t bytes = 0;
  uint64_t count = 1;
  std::string reason;
  /// Those that it has a copy for each iteration of, outermost first.
  std::vector<Line> loops;
};

struct LoopShare {
  Line place;
  /// Of the tapes that grow with its iterations.
  uint64_t bytes = 0;
};

/// `[PreferRecompute]` on a callee, and what planning again with it saved of the peak.
struct Advice {
  std::string function;
  Line place;
  uint64_t savedBytes = 0;
};

struct Context {
  std::string function;
  Line place;
  Place declaration;
  /// The callers through which it was first reached, outermost first.
  std::vector<std::string> callPath;
  bool hasCustomDerivative = false;
  uint64_t bytes = 0;
  uint64_t peakBytes = 0;
  std::vector<Item> items;
  std::vector<LoopShare> loops;
  std::vector<Advice> advice;
};

struct Skipped {
  std::string function;
  Line place;
  std::string reason;
  /// None for a generic function.
  Place declaration;
};

struct CheckpointReport {
  std::vector<Context> contexts;
  std::vector<Skipped> skipped;
};

/// Of the named functions, or without names of the whole module and those instances, and of all that those reach. The
/// module must have no errors. Fails when a name stands for no backward-differentiable function.
llvm::Expected<CheckpointReport> reportCheckpoints(sema::Program& program, ModuleId module,
                                                   llvm::ArrayRef<std::string> names,
                                                   llvm::ArrayRef<std::string> instances, specialize::Options options);

/// For a terminal.
std::string toText(const CheckpointReport& report);

} // namespace patois::report
