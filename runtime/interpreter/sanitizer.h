// The checks of `--sanitize`, on code with marks. Each register and each byte of memory has the origin of its value,
// if that is not finite or was never given.
#pragma once

#include "analysis/ir/ir.h"
#include "runtime/data/image.h"
#include "runtime/interpreter/origins.h"
#include "runtime/interpreter/races.h"

#include <deque>

namespace patois::interpreter {

enum class Check : uint16_t { Bounds = 1, Race = 4, NotFinite, NeverGiven, Barrier };
constexpr uint32_t codeOf(Check check) { return Machine::trapCode + static_cast<uint32_t>(check); }

class Sanitizer final : public Observer {
public:
  /// `found` is given the first finding of each kind at each place, and may halt the machine.
  Sanitizer(Machine& machine, const ir::Module& module, const data::Image& image,
            std::function<void(const Finding&)> found);

  /// After the launch: reports the earliest origin of what is not finite in the outputs.
  void checkOutputs(layout::Layout& usual);
  /// The debugger has given those bytes a value.
  void forget(const Thread& thread, Word address, uint64_t count) { setOrigin(thread, address, count, 0); }

private:
  /// What the machine keeps for each unfinished thread.
  struct Shadows {
    std::vector<OriginId> registers;
    Shadow<OriginId> storage;
  };

  void startGroup() override;
  void startThread(Thread& thread) override;
  void before(Thread& thread, const Step& step) override;
  void after(Thread& thread, const Step& step) override;
  void meet(llvm::ArrayRef<Thread*> lanes, const Step& step) override;
  void synchronize(llvm::ArrayRef<Thread> group) override;

  // sanitizer.cpp: how origins travel.
  Shadows& shadowsOf(const Thread& thread) { return shadows[thread.index % shadows.size()]; }
  OriginId* frameOf(const Thread& thread) { return shadowsOf(thread).registers.data() + thread.calls.back().base; }
  Shadow<OriginId>& memoryAt(const Thread& thread, Word address);
  OriginId originAt(const Thread& thread, Word address, uint64_t count);
  void setOrigin(const Thread& thread, Word address, uint64_t count, OriginId origin);
  OriginId originOfResult(Thread& thread, const Step& step);
  /// The origin that it has, or else a new one, if the value is not finite.
  OriginId traced(Thread& thread, const Step& step, OriginId origin, Word value, llvm::ArrayRef<Word> operands = {});
  OriginId declaredAt(const Step& step);
  void enter(const Thread& thread);
  void store(Thread& thread, const Step& step);
  void copy(Thread& thread, const Step& step);
  void atomic(Thread& thread, const Step& step);
  void mark(Thread& thread, const Step& step);

  // findings.cpp
  void use(const Thread& thread, const Step& step, OriginId origin, const char* how);
  void access(Thread& thread, const Step& step, Access::Kind kind, bool changes = true);
  void checkIndex(Thread& thread, const Step& step);
  void missTexel(Thread& thread, const Step& step);
  void report(const Thread& thread, Diagnostic diagnostic, bool mayBeRace = false);
  void reportPostponed();
  std::string nameAt(Word address) const;

  Machine& machine;
  const ir::Module& module;
  const data::Image& image;
  std::function<void(const Finding&)> found;
  Origins origins;
  Races races;
  std::deque<Shadows> shadows;
  /// Of the image and of the group's memory.
  Shadow<OriginId> common;
  llvm::DenseMap<const Step*, OriginId> locals;
  /// By index into the kernel's globals; none unless it is `groupshared`.
  std::vector<OriginId> sharedOrigins;
  /// In the order in which they were started: the id of each group's first thread.
  std::vector<Triple> groups;
  std::vector<std::pair<uint32_t, Place>> reported;
  /// A use of `groupshared` memory that has no value. Until the next barrier, a race may yet turn out to be the cause.
  std::optional<Finding> postponed;
};

} // namespace patois::interpreter
