// Breakpoints, and whether a thread that has come to a stop has hit one.
#pragma once

#include "runtime/debug/expressions.h"
#include "runtime/debug/lines.h"

namespace patois::debug {

/// `3` or `== 3`, `> 3`, `>= 3`, `< 3`, `<= 3`, or `% 3` for every third.
struct HitCondition {
  static std::optional<HitCondition> parse(llvm::StringRef text);
  bool holds(uint64_t hits) const { return hits >= least && hits <= most && hits % every == 0; }

  uint64_t least = 0;
  uint64_t most = UINT64_MAX;
  uint64_t every = 1;
};

struct Breakpoint {
  int64_t id = 0;
  /// As it was asked for: a file and a line, or else a function.
  std::string path;
  uint32_t line = 0;
  std::string function;
  std::string condition;
  HitCondition hitCondition;
  /// With one, it is printed in place of stopping. Expressions stand in braces.
  std::optional<std::string> logMessage;

  /// None if the launch has no code there.
  std::optional<Position> position;
};

/// For one run of a launch.
class BreakpointTester {
public:
  using Print = std::function<void(const std::string&)>;

  BreakpointTester(const std::vector<Breakpoint>& all, const Lines& lines, Expressions& expressions,
                   const data::Kernel& kernel)
      : all(all), lines(lines), expressions(expressions), kernel(kernel) {}

  /// The ids of those that stop the thread here. A condition that cannot be evaluated does, and is printed.
  std::vector<int64_t> test(interpreter::Machine& machine, const interpreter::Thread& thread, const Print& print,
                            bool onlyConditional = false);

private:
  bool isAt(const Breakpoint& breakpoint, const interpreter::Thread& thread) const;
  std::string fill(llvm::StringRef message, Inspector& inspector);

  const std::vector<Breakpoint>& all;
  const Lines& lines;
  Expressions& expressions;
  const data::Kernel& kernel;
  std::map<int64_t, uint64_t> hits;
};

} // namespace patois::debug
