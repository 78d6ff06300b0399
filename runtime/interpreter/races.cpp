#include "runtime/interpreter/races.h"

#include <llvm/Support/MathExtras.h>

namespace patois::interpreter {
namespace {

constexpr uint64_t wordBytes = 4;

bool isAtomic(Access::Kind kind) { return kind == Access::Atomic || kind == Access::CompareExchange; }

} // namespace

void Races::startGroup() {
  const flat::Kernel& kernel = machine.code.kernel;
  ++group;
  ++tick;
  barrierTick = fenceTick = atomicTick = 0;
  waveTicks.assign(llvm::divideCeil(kernel.threadsInGroup(), machine.waveSize), 0);

  const uint64_t first = addressOf(Segment::Shared) / wordBytes;
  words.clear(first, first + llvm::divideCeil(kernel.sharedBytes, wordBytes));
}

void Races::barrier() { barrierTick = fenceTick = ++tick; }
void Races::fence() { fenceTick = ++tick; }
void Races::meet(const Thread& lane) { waveTicks[lane.index / machine.waveSize] = ++tick; }

bool Races::isOrdered(const Access& earlier, const Access& later) const {
  if (earlier.group == later.group) {
    const uint32_t wave = later.threadIndex / machine.waveSize;
    const bool hasMet = earlier.threadIndex / machine.waveSize == wave && earlier.tick < waveTicks[wave];
    if (earlier.threadIndex == later.threadIndex || earlier.tick < barrierTick || hasMet)
      return true;
  }
  return earlier.tick < released.lookup(earlier.group) && earlier.tick < atomicTick;
}

bool Races::conflicts(const Access& earlier, const Access& later) const {
  const auto isHarmless = [](Access::Kind one, Access::Kind other) {
    // A loop around a compare-and-exchange starts from a plain read, which may be stale.
    return one == Access::Read ? other == Access::Read || other == Access::CompareExchange
                               : isAtomic(one) && isAtomic(other);
  };
  return (earlier.mask & later.mask) != 0 && !isHarmless(earlier.kind, later.kind) &&
         !isHarmless(later.kind, earlier.kind) && !isOrdered(earlier, later);
}

std::optional<Access> Races::addToWord(History& history, const Access& access, bool changes) const {
  std::optional<Access> found;
  for (const Access& earlier : {history.write, history.others[0], history.others[1]})
    if (changes && !found && conflicts(earlier, access))
      found = earlier;

  // One that this does not follow is kept, since a later write may follow this alone.
  Access& oldest = history.others[0];
  if (access.kind == Access::Write)
    history.write = access;
  else if (oldest.kind == Access::None || isOrdered(oldest, access))
    oldest = access;
  else
    history.others[1] = access;
  return found;
}

std::optional<Access> Races::add(const Thread& thread, const Step& step, Access::Kind kind, Word address,
                                 bool changes) {
  if (isAtomic(kind)) {
    atomicTick = tick;
    if (fenceTick != 0)
      released[group] = fenceTick;
  }

  Access access{.kind = kind,
                .threadIndex = static_cast<uint16_t>(thread.index),
                .group = group,
                .tick = tick,
                .step = static_cast<uint32_t>(&step - machine.code.steps.data())};
  std::optional<Access> found;
  const Word end = address + bytesOf(step.type);
  for (Word at = address; at < end; at = llvm::alignTo(at + 1, wordBytes)) {
    access.mask = llvm::maskTrailingOnes<unsigned>(std::min(end - at, wordBytes)) << (at % wordBytes);
    if (const auto earlier = addToWord(words.at(at / wordBytes), access, changes))
      found = earlier;
  }
  return found;
}

} // namespace patois::interpreter
