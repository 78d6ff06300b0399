// Where infinities, NaNs and values that were never given come from, and how a finding tells of it.
#pragma once

#include "runtime/interpreter/machine.h"

#include <llvm/ADT/DenseMap.h>

namespace patois::interpreter {

/// None is that of an ordinary value. An earlier origin has the lower number.
using OriginId = uint32_t;

class Origins {
public:
  explicit Origins(const Code& code);

  /// Of what is declared there. `name` is empty for a local.
  OriginId neverGiven(Place declaration, const std::string& name = "");
  /// The step has just made that value, of those operands, or has come upon it.
  OriginId notFinite(const Thread& thread, const Step& step, llvm::ArrayRef<Word> operands, Word value);

  bool isNeverGiven(OriginId id) const { return id != 0 && all[id].step == nullptr; }
  Note noteOfDeclaration(OriginId id) const;
  /// `destination` names what it has reached.
  Finding explainNotFinite(OriginId id, const std::string& destination) const;
  bool isOnWayBack(OriginId id) const { return all[id].isOnWayBack; }

  /// The calls that have led the thread to where it is, innermost first.
  std::vector<Note> callsOf(const Thread& thread) { return notesOf(stackOf(thread)); }

private:
  struct Origin {
    /// Null for a declaration.
    const Step* step = nullptr;
    std::array<Word, 3> operands{};
    Word value = 0;
    uint64_t time = 0;
    Triple thread{};
    /// An index into `calls`, or into `declarations`.
    uint32_t detail = 0;
    bool isOnWayBack = false;
  };
  struct Call {
    uint32_t outer = 0;
    const flat::Mark* site = nullptr;
    const std::string* callee = nullptr;
  };

  uint32_t stackOf(const Thread& thread);
  std::vector<Note> notesOf(uint32_t stack) const;

  bool hasReverseSweep;
  std::vector<Origin> all{1};
  std::vector<Note> declarations;
  std::vector<Call> calls{1};
  llvm::DenseMap<std::tuple<uint32_t, const flat::Mark*, const std::string*>, uint32_t> callNumbers;
  /// Once there are many origins, a step keeps the one that it has.
  llvm::DenseMap<const Step*, OriginId> lastOfStep;
};

} // namespace patois::interpreter
