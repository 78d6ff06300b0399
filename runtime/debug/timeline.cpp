#include "runtime/debug/timeline.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <cstring>
#include <set>

namespace patois::debug {
namespace {

using interpreter::Action;
using interpreter::Machine;
using interpreter::Segment;
using interpreter::Step;
using interpreter::Thread;
using interpreter::Word;

/// A group that runs longer is judged by what it has done so far.
constexpr uint64_t mostStopsOnTrial = 1'000'000;

/// The offset in the image that the step accesses.
std::optional<uint64_t> accessOf(Thread& thread, const Step& step) {
  if (step.action != Action::Load && step.action != Action::Store && step.action != Action::Atomic)
    return std::nullopt;
  const Word address = thread.frame()[step.a];
  return interpreter::segmentOf(address) == Segment::Image ? std::optional(interpreter::offsetOf(address))
                                                           : std::nullopt;
}

/// Groups run the same code, so one sees what others wrote if it uses the result of an atomic operation, or reads a
/// buffer that it writes, at a place that it does not write itself.
class Footprint final : public interpreter::Observer {
public:
  Footprint(const flat::Kernel& kernel, const data::Image& image, llvm::ArrayRef<uint8_t> bytes) : image(image) {
    for (const uint64_t at : image.addresses) {
      Word address = 0;
      std::memcpy(&address, &bytes[at], sizeof address);
      // A buffer's counter lies before it.
      starts.insert(interpreter::offsetOf(address) - flat::counterOffset);
    }
    for (uint32_t i = 0; i < kernel.functions.size(); ++i)
      findUsedAtomics(kernel.functions[flat::FunctionId(i)]);
  }

  void before(Thread& thread, const Step& step) override {
    const std::optional<uint64_t> offset = accessOf(thread, step);
    if (!offset || bufferAt(*offset) == bufferAt(image.log) || bufferAt(*offset) == bufferAt(image.faults))
      return;

    (step.action == Action::Load ? read : written).insert(*offset);
    if (step.action != Action::Load)
      writtenBuffers.insert(bufferAt(*offset));
    usesAtomic |= usedAtomics.contains(step.inst);
  }

  bool seesOtherGroups() const {
    const auto isForeign = [&](uint64_t at) { return !written.contains(at) && writtenBuffers.contains(bufferAt(at)); };
    return usesAtomic || llvm::any_of(read, isForeign);
  }

private:
  uint64_t bufferAt(uint64_t offset) const { return *std::prev(starts.upper_bound(offset)); }

  void findUsedAtomics(const flat::Function& function) {
    // An exit only hands a value on.
    llvm::DenseSet<flat::ValueId> used;
    for (uint32_t i = function.insts.size(); i-- > 0;) {
      const flat::Inst& inst = function.insts[flat::InstId(i)];
      for (const auto [index, operand] : llvm::enumerate(inst.operands))
        if (inst.op != flat::Op::Exit || used.contains(function.insts[inst.target].results[index]))
          used.insert(operand);
      if (inst.op == flat::Op::Intrinsic && ir::familyOf(inst.intrinsic) == ir::Family::Atomic &&
          used.contains(inst.results[0]))
        usedAtomics.insert(&inst);
    }
  }

  const data::Image& image;
  std::set<uint64_t> starts{0};
  llvm::DenseSet<const flat::Inst*> usedAtomics;
  llvm::DenseSet<uint64_t> read;
  llvm::DenseSet<uint64_t> written;
  llvm::DenseSet<uint64_t> writtenBuffers;
  bool usesAtomic = false;
};

class WriterSearch final : public interpreter::Observer {
public:
  WriterSearch(uint64_t first, uint64_t end) : first(first), end(end) {}

  void before(Thread& thread, const Step& step) override {
    const std::optional<uint64_t> offset = step.action == Action::Load ? std::nullopt : accessOf(thread, step);
    if (offset && *offset >= first && *offset < end && thread.innermostScope())
      found = {thread.id, thread.innermostScope()->time};
  }

  std::optional<Moment> found;

private:
  uint64_t first;
  uint64_t end;
};

} // namespace

Triple Timeline::extent() const {
  Triple threads = launch.groups;
  for (const auto [count, size] : llvm::zip(threads, launch.kernel.groupSize))
    count *= size;
  return threads;
}

uint64_t Timeline::groupOf(const Triple& thread) const {
  const Triple& size = launch.kernel.groupSize;
  return (uint64_t{thread[2] / size[2]} * launch.groups[1] + thread[1] / size[1]) * launch.groups[0] +
         thread[0] / size[0];
}

std::unique_ptr<Machine> Timeline::restart() {
  llvm::copy(initial, launch.image.bytes.begin());
  return std::make_unique<Machine>(launch.code, launch.image.bytes, launch.block, launch.waveSize);
}

bool Timeline::dependsOnEarlier(uint64_t group) {
  const auto [known, isNew] = dependences.try_emplace(group, false);
  if (!isNew || group == 0)
    return known->second;

  std::vector<uint8_t> bytes = initial;
  Machine machine(launch.code, bytes, launch.block, launch.waveSize);
  Footprint footprint(launch.code.kernel, launch.image, initial);
  machine.observer = &footprint;
  machine.atStop = [&, stops = uint64_t{0}](Thread&) mutable {
    if (++stops > mostStopsOnTrial)
      machine.halt();
  };
  machine.runGroup(interpreter::unflattened(group, launch.groups));
  return known->second = footprint.seesOtherGroups();
}

bool Timeline::runUpTo(Machine& machine, uint64_t group) {
  for (uint64_t i = dependsOnEarlier(group) ? 0 : group; i <= group; ++i)
    if (!machine.runGroup(interpreter::unflattened(i, launch.groups)))
      return false;
  return true;
}

void Timeline::run(Machine& machine, const Triple& thread) {
  const uint64_t own = groupOf(thread);
  bool goesOn = runUpTo(machine, own);
  for (uint64_t i = dependsOnEarlier(own) ? own : 0; goesOn && i < interpreter::productOf(launch.groups); ++i)
    goesOn = i == own || machine.runGroup(interpreter::unflattened(i, launch.groups));
}

void Timeline::scout(const Triple& thread, const Visitor& atStop) {
  std::vector<uint8_t> bytes = initial;
  Machine machine(launch.code, bytes, launch.block, launch.waveSize);
  machine.atStop = [&](Thread& stopped) {
    applyEdits(machine, stopped);
    atStop(machine, stopped);
  };
  runUpTo(machine, groupOf(thread));
}

std::vector<const Edit*> Timeline::applyEdits(Machine& machine, const Thread& thread) const {
  std::vector<const Edit*> made;
  for (const Edit& edit : edits) {
    const bool isDue = edit.moment.time == thread.time && edit.moment.thread == thread.id;
    if (uint8_t* bytes = isDue ? machine.bytesAt(edit.address, edit.bytes.size(), true) : nullptr) {
      llvm::copy(edit.bytes, bytes);
      made.push_back(&edit);
    }
  }
  return made;
}

std::optional<Moment> Timeline::findWriter(uint64_t offset, uint64_t bytes) {
  std::vector<uint8_t> copy = initial;
  Machine machine(launch.code, copy, launch.block, launch.waveSize);
  WriterSearch search(offset, offset + bytes);
  machine.observer = &search;

  bool goesOn = true;
  for (uint64_t i = 0; goesOn && !search.found && i < interpreter::productOf(launch.groups); ++i)
    goesOn = machine.runGroup(interpreter::unflattened(i, launch.groups));
  return search.found;
}

} // namespace patois::debug
