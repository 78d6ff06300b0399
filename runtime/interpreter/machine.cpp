// Schedules threads, and keeps their calls and scopes.
#include "runtime/interpreter/machine.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

namespace patois::interpreter {
namespace {

/// For one thread's registers and variables.
constexpr uint64_t mostStackBytes = 512 << 20;
constexpr size_t deepestCall = 1 << 20;

} // namespace

std::string textOf(const Triple& id) { return llvm::formatv("({0}, {1}, {2})", id[0], id[1], id[2]); }

Triple unflattened(uint64_t number, const Triple& counts) {
  return {static_cast<uint32_t>(number % counts[0]), static_cast<uint32_t>(number / counts[0] % counts[1]),
          static_cast<uint32_t>(number / counts[0] / counts[1])};
}

const Scope* Thread::innermostScope() const {
  const auto found = llvm::find_if(llvm::reverse(scopes), [](const Scope& scope) { return scope.mark != nullptr; });
  return found == scopes.rend() ? nullptr : &*found;
}

Machine::Machine(const Code& code, llvm::MutableArrayRef<uint8_t> image, Word launch, uint32_t waveSize)
    : code(code), launch(launch), waveSize(waveSize), shared(code.kernel.sharedBytes), tables(code.tables),
      threads(code.kernel.hasBarriers ? code.kernel.threadsInGroup()
              : code.hasWaves         ? waveSize
                                      : 1) {
  memory(Segment::Image) = {image.data(), image.size()};
  memory(Segment::Shared) = {shared.data(), shared.size()};
  memory(Segment::Tables) = {tables.data(), tables.size(), false};
}

bool Machine::runGroup(const Triple& id) {
  group = id;
  std::ranges::fill(shared, 0);
  if (observer)
    observer->startGroup();

  const uint32_t together = code.hasWaves ? waveSize : 1;
  for (bool starts = true; !isHalted; starts = false) {
    for (uint32_t first = 0; first < code.kernel.threadsInGroup() && !isHalted; first += together)
      runWave(first, starts);
    if (isHalted || llvm::all_of(threads, [](const Thread& thread) { return thread.state == Thread::Done; }))
      break;

    if (observer)
      observer->synchronize(threads);
    for (Thread& thread : threads)
      if (thread.state == Thread::AtBarrier)
        thread.state = Thread::Ready;
  }
  return !isHalted;
}

void Machine::runWave(uint32_t first, bool starts) {
  const uint32_t count = code.hasWaves ? std::min(waveSize, code.kernel.threadsInGroup() - first) : 1;
  const auto wave = llvm::MutableArrayRef(threads).slice(code.kernel.hasBarriers ? first : 0, count);
  for (uint32_t lane = 0; starts && lane < count; ++lane)
    start(wave[lane], first + lane);

  do {
    for (Thread& thread : wave)
      if (thread.state == Thread::Ready && !isHalted)
        resume(thread);
  } while (code.hasWaves && !isHalted && exchange(wave));
}

void Machine::start(Thread& thread, uint32_t index) {
  const Triple& size = code.kernel.groupSize;
  const Triple local = unflattened(index, size);
  for (size_t axis = 0; axis < local.size(); ++axis)
    thread.id[axis] = group[axis] * size[axis] + local[axis];

  thread.index = index;
  thread.state = Thread::Ready;
  thread.time = 0;
  thread.calls.clear();
  thread.scopes.assign(1, {});
  enter(thread, code.routines[code.kernel.entry.index], 0);
  if (observer)
    observer->startThread(thread);
}

bool Machine::enter(Thread& thread, const Routine& routine, uint32_t base) {
  const uint64_t storage =
      thread.calls.empty() ? 0 : thread.calls.back().storage + thread.calls.back().routine->storageBytes;
  // A call's arguments are put in place before it is entered.
  const uint64_t registerCount = uint64_t{base} + routine.registerCount + code.mostRegisters;
  const uint64_t storageBytes = storage + routine.storageBytes;
  if (registerCount * sizeof(Word) + storageBytes > mostStackBytes || thread.calls.size() == deepestCall)
    return false;

  if (thread.registers.size() < registerCount)
    thread.registers.resize(registerCount);
  if (thread.storage.size() < storageBytes)
    thread.storage.resize(storageBytes);
  memory(Segment::Thread) = {thread.storage.data(), thread.storage.size()};
  thread.calls.push_back({&routine, base, storage, routine.firstStep});

  Word* next = llvm::copy(routine.constants, thread.frame() + routine.firstConstant);
  for (const uint64_t offset : routine.variableOffsets)
    *next++ = addressOf(Segment::Thread, storage + offset);
  return true;
}

void Machine::resume(Thread& thread) {
  memory(Segment::Thread) = {thread.storage.data(), thread.storage.size()};
  observer ? execute<true>(thread) : execute<false>(thread);
}

Word Machine::addressOfVariable(flat::ValueId variable) const {
  const Routine& entry = code.routines[code.kernel.entry.index];
  const size_t number = entry.registers[variable.index] - entry.firstConstant - entry.constants.size();
  return addressOf(Segment::Thread, entry.variableOffsets[number]);
}

llvm::SmallVector<uint64_t, 8> Machine::positionOf(const Thread& thread) {
  llvm::SmallVector<uint64_t, 8> position;
  for (const Thread::Activation& call : thread.calls) {
    const uint32_t step = call.step - 1;
    for (const Routine::Loop& loop : call.routine->loops)
      if (loop.firstStep <= step && step < loop.endStep)
        position.append({loop.firstStep, thread.registers[call.base + loop.counter]});
    position.push_back(step);
  }
  return position;
}

/// The lanes that are furthest behind go first, so that those that parted at a branch meet again after it.
bool Machine::exchange(llvm::MutableArrayRef<Thread> wave) {
  llvm::SmallVector<Thread*, widestWave> lanes;
  llvm::SmallVector<uint64_t, 8> earliest;
  for (Thread& thread : wave) {
    if (thread.state != Thread::AtWave)
      continue;
    const auto position = positionOf(thread);
    if (lanes.empty() || position < earliest) {
      lanes.clear();
      earliest = position;
    }
    if (position == earliest)
      lanes.push_back(&thread);
  }
  if (lanes.empty())
    return false;

  const Step& step = stepOf(*lanes[0]);
  if (observer)
    observer->meet(lanes, step);

  std::array<Word, widestWave> offered{};
  Word ballot = 0;
  for (Thread* lane : lanes) {
    offered[lane->index % waveSize] = lane->frame()[step.a];
    ballot |= (lane->frame()[step.a] & 1) << (lane->index % waveSize);
  }
  for (Thread* lane : lanes) {
    lane->frame()[step.to] = step.action == Action::Ballot ? ballot : offered[lane->frame()[step.b] % waveSize];
    lane->state = Thread::Ready;
  }
  return true;
}

void Machine::mark(Thread& thread, const Step& step) {
  const flat::Mark& mark = code.kernel.marks[step.a];
  if (mark.kind == ir::Mark::Enter)
    thread.scopes.push_back({.call = &mark});
  if (mark.kind == ir::Mark::Leave && thread.scopes.size() > 1)
    leave(thread);
  if (mark.kind != ir::Mark::Entry && !mark.isStop())
    return;

  Scope& scope = thread.scopes.back();
  const bool continues = mark.isStop() && scope.mark && scope.mark->isStop() && scope.mark->sweep == mark.sweep;
  scope.previous = continues ? scope.mark : nullptr;
  scope.mark = &mark;
  scope.inst = step.inst;
  scope.routine = thread.calls.back().routine;
  scope.base = thread.calls.back().base;
  scope.time = mark.isStop() ? ++thread.time : thread.time;
  thread.hasJustReturned = false;

  if (mark.isStop() && atStop)
    atStop(thread);
}

void Machine::leave(Thread& thread) {
  const bool wasUsers = thread.scopes.back().mark != nullptr;
  thread.scopes.pop_back();
  if (!wasUsers || !thread.scopes.back().mark)
    return;

  ++thread.time;
  thread.hasJustReturned = true;
  if (atStop)
    atStop(thread);
}

void Machine::fail(Thread& thread, const Step& step, uint32_t number, const std::string& cause) {
  const Scope* scope = thread.innermostScope();
  fault = {{.code = number, .place = step.inst->place, .message = cause + ", in thread " + textOf(thread.id)},
           thread.id,
           scope ? scope->time : 0};
  halt();
}

void Machine::failAt(Thread& thread, const Step& step, Word address) {
  const bool isConstant = bytesAt(address, 1) && !memory(segmentOf(address)).isWritable;
  fail(thread, step, crashCode,
       isConstant ? "the kernel crashed: it wrote to memory that it may only read"
                  : "the kernel crashed: it followed a null or stray pointer");
}

void Machine::stop(Thread& thread, const Step& step) {
  if (step.inst->op == flat::Op::Stop)
    fail(thread, step, trapCode, code.kernel.sites[lastSite].text);
  else
    fail(thread, step, crashCode, "the kernel crashed: it came to code that cannot be reached");
}

} // namespace patois::interpreter
