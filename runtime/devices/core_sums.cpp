#include "runtime/devices/core_sums.h"

#include "runtime/data/scalars.h"

#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

#include <atomic>
#include <utility>

namespace patois::devices {

using flat::Type;

namespace {

/// The table grows by this factor whenever two addresses want one slot, up to a megabyte.
constexpr size_t growth = 16;
constexpr size_t mostSlots = 1 << 16;
constexpr uint64_t widestAccess = 8;

uint64_t addressOf(uint64_t key) { return key & llvm::maskTrailingOnes<uint64_t>(cpu::WaitingSums::typeShift); }

template <typename Word>
std::atomic_ref<Word> wordAt(uint64_t address) {
  return std::atomic_ref(*llvm::bit_cast<Word*>(static_cast<uintptr_t>(address)));
}

template <typename Word>
void addReal(uint64_t address, Scalar scalar, double term) {
  const std::atomic_ref<Word> word = wordAt<Word>(address);
  Word seen = word.load(std::memory_order_relaxed);
  Word wanted = 0;
  do {
    const double before = data::loadScalar(scalar, reinterpret_cast<const uint8_t*>(&seen));
    data::storeScalar(scalar, before + term, reinterpret_cast<uint8_t*>(&wanted));
  } while (!word.compare_exchange_weak(seen, wanted, std::memory_order_relaxed));
}

void addToMemory(cpu::WaitingSums::Slot slot) {
  const auto type = static_cast<Type>(slot.key >> cpu::WaitingSums::typeShift);
  const uint64_t address = addressOf(slot.key);
  const auto real = llvm::bit_cast<double>(slot.sum);
  if (isReal(type) ? real == 0 : slot.sum == 0)
    return;

  if (type == Type::Half)
    addReal<uint16_t>(address, Scalar::Half, real);
  else if (type == Type::Float)
    addReal<uint32_t>(address, Scalar::Float, real);
  else if (type == Type::Double)
    addReal<uint64_t>(address, Scalar::Double, real);
  else if (bytesOf(type) == sizeof(uint32_t))
    wordAt<uint32_t>(address).fetch_add(slot.sum, std::memory_order_relaxed);
  else
    wordAt<uint64_t>(address).fetch_add(slot.sum, std::memory_order_relaxed);
}

} // namespace

CoreSums::CoreSums(llvm::ArrayRef<uint64_t> groupMemory) : groupMemory(groupMemory) {
  add = [](WaitingSums* self, uint64_t key, uint64_t term) { static_cast<CoreSums*>(self)->addTerm(key, term); };
  settle = [](WaitingSums* self) { static_cast<CoreSums*>(self)->settleAll(); };
  resize(1);
}

void CoreSums::resize(size_t count) {
  table.assign(count, {});
  slots = table.data();
  slotMask = count - 1;
}

void CoreSums::settleAll() {
  for (Slot* slot : taken)
    addToMemory(std::exchange(*slot, {}));
  taken.clear();
  length = 0;
}

void CoreSums::addTerm(uint64_t key, uint64_t term) {
  const uint64_t address = addressOf(key);
  if (address - reinterpret_cast<uintptr_t>(groupMemory.data()) < groupMemory.size() * sizeof(uint64_t))
    return addToMemory({key, term});

  if (const uint64_t owner = slots[address / 4 & slotMask].key;
      owner != 0 && addressOf(owner) / 4 != address / 4 && table.size() < mostSlots) {
    settleAll();
    resize(table.size() * growth);
  }
  Slot& slot = slots[address / 4 & slotMask];
  if (slot.key == 0)
    taken.push_back(&slot);
  else
    addToMemory(slot);
  slot = {key, term};

  // Accesses are aligned, so a wider one starts at the beginning of the same word.
  const uint64_t first = llvm::alignDown(address, widestAccess);
  const uint64_t last = address + bytesOf(static_cast<Type>(key >> typeShift));
  const uint64_t end = length == 0 ? last : std::max(start + length, last);
  start = length == 0 ? first : std::min(start, first);
  length = end - start;
}

} // namespace patois::devices
