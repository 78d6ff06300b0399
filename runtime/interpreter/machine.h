// Runs the groups of a launch, one thread at a time and the same way in every run. A thread runs until it ends or has
// to wait for its wave or its group.
#pragma once

#include "analysis/base/diagnostic.h"
#include "runtime/interpreter/code.h"

#include <llvm/ADT/ArrayRef.h>

#include <functional>

namespace patois::interpreter {

using Triple = std::array<uint32_t, 3>;

/// `(1, 0, 0)`.
std::string textOf(const Triple& id);
/// The one with that number among so many, of which the first axis is the fastest.
Triple unflattened(uint64_t number, const Triple& counts);
inline uint64_t productOf(const Triple& counts) { return uint64_t{counts[0]} * counts[1] * counts[2]; }

/// A call of the user's, as the marks tell of it. It may have been inlined.
struct Scope {
  /// The `Enter` that began it. Null for the outermost.
  const flat::Mark* call = nullptr;
  /// The last mark that it has come to, of those that hold variables. Null in a library function.
  const flat::Mark* mark = nullptr;
  const flat::Inst* inst = nullptr;
  /// The stop before that, in this call and this sweep.
  const flat::Mark* previous = nullptr;
  /// Where that instruction's operands are.
  const Routine* routine = nullptr;
  uint32_t base = 0;
  /// `Thread::time` at that mark.
  uint64_t time = 0;
};

struct Thread {
  enum State : uint8_t { Ready, AtWave, AtBarrier, Done };
  struct Activation {
    const Routine* routine = nullptr;
    /// Of its registers, and of its storage.
    uint32_t base = 0;
    uint64_t storage = 0;
    /// Its next step. It is kept only while it waits.
    uint32_t step = 0;
  };

  Word* frame() { return registers.data() + calls.back().base; }
  Word operandOf(const Scope& scope, size_t index) const {
    return registers[scope.base + scope.routine->registers[scope.inst->operands[index].index]];
  }
  /// Null before the user's code has started.
  const Scope* innermostScope() const;

  /// Its `SV_DispatchThreadID` and `SV_GroupIndex`.
  Triple id{};
  uint32_t index = 0;
  State state = Done;
  std::vector<Activation> calls;
  std::vector<Word> registers;
  std::vector<uint8_t> storage;
  std::vector<Scope> scopes;
  /// How many stops it has come to.
  uint64_t time = 0;
  /// Its last stop is not a statement, but the end of a call in one.
  bool hasJustReturned = false;
};

/// Something wrong that a thread did, at or after one of its stops.
struct Finding {
  Diagnostic diagnostic;
  Triple thread{};
  uint64_t time = 0;
};

/// Sees every step.
class Observer {
public:
  virtual ~Observer() = default;

  virtual void startGroup() {}
  virtual void startThread(Thread& /*thread*/) {}
  virtual void before(Thread& /*thread*/, const Step& /*step*/) {}
  /// Not for a jump or a return, nor for a step at which the thread waits.
  virtual void after(Thread& /*thread*/, const Step& /*step*/) {}
  /// These lanes are about to exchange their operands at that step.
  virtual void meet(llvm::ArrayRef<Thread*> /*lanes*/, const Step& /*step*/) {}
  /// Every thread of the group has ended or is at a barrier.
  virtual void synchronize(llvm::ArrayRef<Thread> /*group*/) {}
};

struct Memory {
  uint8_t* bytes = nullptr;
  uint64_t size = 0;
  bool isWritable = true;
};

class Machine {
public:
  static constexpr uint32_t widestWave = 32;
  static constexpr uint32_t trapCode = 92020;
  static constexpr uint32_t crashCode = 92023;

  /// The image has been relocated to `Segment::Image`. `launch` is the address of the launch block.
  Machine(const Code& code, llvm::MutableArrayRef<uint8_t> image, Word launch, uint32_t waveSize);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// False once it has been halted, or a thread has ended the launch.
  bool runGroup(const Triple& id);
  void halt() { isHalted = true; }
  /// How many threads can be unfinished at once. Each has the place of its index, modulo this.
  size_t mostUnfinished() const { return threads.size(); }

  Memory& memory(Segment segment) { return segments[static_cast<size_t>(segment)]; }
  /// Null unless all those bytes exist. The thread's storage is that of the one that runs.
  uint8_t* bytesAt(Word address, uint64_t count, bool writes = false) {
    const Memory& found = memory(segmentOf(address));
    const bool fits = offsetOf(address) + count <= found.size && (found.isWritable || !writes);
    return fits ? found.bytes + offsetOf(address) : nullptr;
  }

  /// The step at which a thread waits.
  const Step& stepOf(const Thread& thread) const { return code.steps[thread.calls.back().step - 1]; }
  /// Orders the places where threads wait, iterations included, as one thread would come to them.
  static llvm::SmallVector<uint64_t, 8> positionOf(const Thread& thread);
  /// Of a variable of the entry point, in any thread.
  Word addressOfVariable(flat::ValueId variable) const;

  const Code& code;
  const Word launch;
  const uint32_t waveSize;
  Observer* observer = nullptr;
  /// Called at each mark where a thread can be stopped.
  std::function<void(Thread&)> atStop;
  /// What ended the launch: a trap, which the image also records, or a crash.
  std::optional<Finding> fault;

private:
  // machine.cpp
  void start(Thread& thread, uint32_t index);
  void runWave(uint32_t first, bool starts);
  /// False if no lane waits for its wave.
  bool exchange(llvm::MutableArrayRef<Thread> wave);
  void resume(Thread& thread);
  /// False if the thread has no more room.
  bool enter(Thread& thread, const Routine& routine, uint32_t base);
  void mark(Thread& thread, const Step& step);
  void leave(Thread& thread);
  void fail(Thread& thread, const Step& step, uint32_t number, const std::string& cause);
  void failAt(Thread& thread, const Step& step, Word address);
  void stop(Thread& thread, const Step& step);

  // steps.cpp
  template <bool IsObserved>
  void execute(Thread& thread);

  std::array<Memory, static_cast<size_t>(Segment::Count)> segments{};
  std::vector<uint8_t> shared;
  std::vector<uint8_t> tables;
  std::vector<Thread> threads;
  Triple group{};
  /// Of the last `Report`.
  uint32_t lastSite = 0;
  bool isHalted = false;
};

} // namespace patois::interpreter
