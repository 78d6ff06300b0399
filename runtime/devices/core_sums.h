// Keeps the sums of one core of the CPU, and adds them to memory.
#pragma once

#include "compiler/targets/cpu/waiting_sums.h"

#include <llvm/ADT/ArrayRef.h>

namespace patois::devices {

class CoreSums : public cpu::WaitingSums {
public:
  /// No sum waits on the group's memory, which no other core sees.
  explicit CoreSums(llvm::ArrayRef<uint64_t> groupMemory);
  CoreSums(const CoreSums&) = delete;
  CoreSums& operator=(const CoreSums&) = delete;

  void settleAll();

private:
  void addTerm(uint64_t key, uint64_t term);
  void resize(size_t count);

  llvm::ArrayRef<uint64_t> groupMemory;
  std::vector<Slot> table;
  /// The slots that have a key.
  std::vector<Slot*> taken;
};

} // namespace patois::devices
