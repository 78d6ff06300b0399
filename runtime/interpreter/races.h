// Finds two accesses of one place in memory that nothing orders.
//
// A barrier orders the threads of a group, and an operation of a wave its lanes. What a group did before a fence or a
// barrier and then an atomic operation comes before what any group does after a later atomic operation.
#pragma once

#include "runtime/interpreter/machine.h"
#include "runtime/interpreter/shadow.h"

#include <llvm/ADT/DenseMap.h>

namespace patois::interpreter {

struct Access {
  enum Kind : uint8_t { None, Read, Write, Atomic, CompareExchange };
  Kind kind = None;
  /// The bytes of the word that it touched.
  uint8_t mask = 0;
  uint16_t threadIndex = 0;
  /// In the order in which groups were started.
  uint32_t group = 0;
  uint32_t tick = 0;
  uint32_t step = 0;
};

class Races {
public:
  explicit Races(const Machine& machine) : machine(machine) {}

  void startGroup();
  void barrier();
  void fence();
  void meet(const Thread& lane);

  /// Records the access, and gives an earlier one that it races with. A write that `changes` nothing races with none.
  std::optional<Access> add(const Thread& thread, const Step& step, Access::Kind kind, Word address, bool changes);

private:
  struct History {
    Access write;
    /// Reads and atomic operations since.
    std::array<Access, 2> others;
  };

  bool isOrdered(const Access& earlier, const Access& later) const;
  bool conflicts(const Access& earlier, const Access& later) const;
  std::optional<Access> addToWord(History& history, const Access& access, bool changes) const;

  const Machine& machine;
  Shadow<History> words;
  uint32_t group = 0;
  /// Counts the events that order accesses. The ticks below are those of the group's last event of each kind.
  uint32_t tick = 0;
  uint32_t barrierTick = 0;
  uint32_t fenceTick = 0;
  uint32_t atomicTick = 0;
  llvm::SmallVector<uint32_t> waveTicks;
  /// By group: its last fence that an atomic operation followed.
  llvm::DenseMap<uint32_t, uint32_t> released;
};

} // namespace patois::interpreter
