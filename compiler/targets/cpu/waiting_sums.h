// The sums that one core has made and not yet added to memory. Generated code reads this, and adds to the slots.
#pragma once

#include "compiler/targets/flat/kernel.h"

namespace patois::cpu {

struct WaitingSums {
  /// A key is an address, with the `flat::Type` of what is there from this bit up. No key is 0.
  static constexpr unsigned typeShift = 56;

  struct Slot {
    uint64_t key = 0;
    /// A `double` for every real, and 64 bits for every integer.
    uint64_t sum = 0;
  };

  /// An address has the slot `address / 4 & slotMask`.
  Slot* slots = nullptr;
  uint64_t slotMask = 0;
  /// An access that starts outside this range of addresses observes no sum.
  uint64_t start = 0;
  uint64_t length = 0;

  /// For a term whose slot has another key.
  void (*add)(WaitingSums* self, uint64_t key, uint64_t term) = nullptr;
  /// Adds all to memory.
  void (*settle)(WaitingSums* self) = nullptr;
};

} // namespace patois::cpu
