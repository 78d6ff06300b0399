// Carries origins along with values.
#include "runtime/interpreter/sanitizer.h"

#include "runtime/interpreter/scalars.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>

namespace patois::interpreter {

using ir::Intrinsic;

Sanitizer::Sanitizer(Machine& machine, const ir::Module& module, const data::Image& image,
                     std::function<void(const Finding&)> found)
    : machine(machine), module(module), image(image), found(std::move(found)), origins(machine.code), races(machine),
      shadows(machine.mostUnfinished()) {
  machine.observer = this;
  for (const flat::Global& placed : machine.code.kernel.globals) {
    const ir::Global& global = module.globals[placed.id];
    sharedOrigins.push_back(global.kind == ir::GlobalKind::GroupShared ? origins.neverGiven(global.place, global.name)
                                                                       : 0);
  }
}

void Sanitizer::startGroup() {
  reportPostponed();
  races.startGroup();
  for (const auto [global, origin] : llvm::zip(machine.code.kernel.globals, sharedOrigins)) {
    const uint64_t bytes = origin == 0 ? 0 : global.held.layout->sizeOf(global.held.type, global.held.space);
    for (uint64_t i = 0; i < bytes; ++i)
      common.at(addressOf(Segment::Shared, global.offset + i)) = origin;
  }
}

void Sanitizer::startThread(Thread& thread) {
  if (thread.index == 0)
    groups.push_back(thread.id);
  enter(thread);
}

void Sanitizer::enter(const Thread& thread) {
  Shadows& own = shadowsOf(thread);
  own.registers.resize(thread.registers.size());

  const Thread::Activation& call = thread.calls.back();
  std::fill(frameOf(thread) + call.routine->firstConstant, frameOf(thread) + call.routine->registerCount, 0);
  const Word storage = addressOf(Segment::Thread, call.storage);
  own.storage.clear(storage, storage + call.routine->storageBytes);
}

Shadow<OriginId>& Sanitizer::memoryAt(const Thread& thread, Word address) {
  return segmentOf(address) == Segment::Thread ? shadowsOf(thread).storage : common;
}

OriginId Sanitizer::originAt(const Thread& thread, Word address, uint64_t count) {
  Shadow<OriginId>& memory = memoryAt(thread, address);
  for (uint64_t i = 0; i < count; ++i)
    if (const OriginId* origin = memory.find(address + i); origin && *origin != 0)
      return *origin;
  return 0;
}

void Sanitizer::setOrigin(const Thread& thread, Word address, uint64_t count, OriginId origin) {
  Shadow<OriginId>& memory = memoryAt(thread, address);
  for (uint64_t i = 0; i < count; ++i)
    if (OriginId* record = origin == 0 ? memory.find(address + i) : &memory.at(address + i))
      *record = origin;
}

OriginId Sanitizer::traced(Thread& thread, const Step& step, OriginId origin, Word value,
                           llvm::ArrayRef<Word> operands) {
  if (origins.isNeverGiven(origin) || !isReal(step.type))
    return origin;
  if (isFinite(step.type, value))
    return 0;
  return origin != 0 ? origin : origins.notFinite(thread, step, operands, value);
}

OriginId Sanitizer::declaredAt(const Step& step) {
  OriginId& origin = locals[&step];
  if (origin == 0)
    origin = origins.neverGiven(step.inst->place);
  return origin;
}

OriginId Sanitizer::originOfResult(Thread& thread, const Step& step) {
  const Word* r = thread.frame();
  const OriginId* given = frameOf(thread);
  const std::array operands{step.a, step.b, step.c};

  OriginId inherited = 0;
  size_t missing = 0;
  for (const uint32_t operand : llvm::ArrayRef(operands).take_front(step.operandCount)) {
    const OriginId origin = given[operand];
    if (origin == 0)
      continue;
    missing += origins.isNeverGiven(origin) ? 1 : 0;
    const bool isNaN = isReal(step.from) && std::isnan(realIn(step.from, r[operand]));
    if (origins.isNeverGiven(origin) || (missing == 0 && (inherited == 0 || isNaN)))
      inherited = origin;
  }

  // This is how a bit-field is set, and how small fields are packed into words.
  if (step.intrinsic == Intrinsic::BitOr && missing == 1 && step.type != flat::Type::Bool)
    return 0;
  if (missing == 0 && !isReal(step.type) && step.intrinsic != Intrinsic::BitCast)
    return 0;
  return traced(thread, step, inherited, r[step.to], {r[step.a], r[step.b], r[step.c]});
}

void Sanitizer::store(Thread& thread, const Step& step) {
  const Word address = thread.frame()[step.a];
  const Word value = thread.frame()[step.b];
  const uint8_t* bytes = machine.bytesAt(address, bytesOf(step.type));
  if (!bytes)
    return;

  OriginId origin = traced(thread, step, frameOf(thread)[step.b], value);
  if (segmentOf(address) == Segment::Image) {
    use(thread, step, origin, "is written to a buffer");
    // The bits of an infinity are an ordinary integer.
    if (!isReal(step.type) || origins.isNeverGiven(origin))
      origin = 0;
  }

  const bool hadNoValue = origins.isNeverGiven(originAt(thread, address, bytesOf(step.type)));
  access(thread, step, Access::Write, hadNoValue || loadWord(step.type, bytes) != value);
  setOrigin(thread, address, bytesOf(step.type), origin);
}

void Sanitizer::copy(Thread& thread, const Step& step) {
  const Word to = thread.frame()[step.a];
  const Word from = thread.frame()[step.b];
  llvm::SmallVector<std::pair<uint64_t, OriginId>> moved;
  if (step.action == Action::Copy)
    memoryAt(thread, from).forEach(from, from + step.c, [&](uint64_t address, OriginId& origin) {
      if (origin != 0)
        moved.emplace_back(address - from, origin);
    });

  Shadow<OriginId>& memory = memoryAt(thread, to);
  memory.clear(to, to + step.c);
  for (const auto& [offset, origin] : moved)
    memory.at(to + offset) = origin;
}

void Sanitizer::atomic(Thread& thread, const Step& step) {
  const Word* r = thread.frame();
  OriginId* given = frameOf(thread);
  const Word address = r[step.a];
  const bool compares = step.intrinsic == Intrinsic::AtomicCompareExchange;
  const bool replaces = step.intrinsic == Intrinsic::AtomicExchange || (compares && r[step.to] == r[step.b]);
  const OriginId operand = given[compares ? step.c : step.b];
  const OriginId old = given[step.to] = originAt(thread, address, bytesOf(step.type));

  access(thread, step, compares ? Access::CompareExchange : Access::Atomic);
  use(thread, step, operand, "is given to an atomic operation");
  if (step.intrinsic != Intrinsic::AtomicExchange)
    use(thread, step, old, "is changed by an atomic operation");

  const OriginId kept = replaces || (old == 0 && !compares) ? operand : old;
  const Word value = loadWord(step.type, machine.bytesAt(address, bytesOf(step.type)));
  setOrigin(thread, address, bytesOf(step.type), traced(thread, step, kept, value, {r[step.to], r[step.b]}));
}

void Sanitizer::mark(Thread& thread, const Step& step) {
  const flat::Mark& mark = machine.code.kernel.marks[step.a];
  if (mark.kind == ir::Mark::MissingTexel)
    return missTexel(thread, step);
  if (mark.kind != ir::Mark::Unset)
    return;

  const flat::Held& array = mark.held[0];
  const Word address = thread.frame()[thread.calls.back().routine->registers[step.inst->operands[0].index]];
  setOrigin(thread, address, array.layout->sizeOf(array.type, array.space), declaredAt(step));
}

void Sanitizer::before(Thread& thread, const Step& step) {
  switch (step.action) {
  case Action::JumpUnless:
  case Action::JumpIfEqual: return use(thread, step, frameOf(thread)[step.a], "decides a branch or an index");
  case Action::Load:
  case Action::Atomic: return use(thread, step, frameOf(thread)[step.a], "is used as an address");
  case Action::Store: use(thread, step, frameOf(thread)[step.a], "is used as an address"); return store(thread, step);
  case Action::Fence: return races.fence();
  case Action::Mark: return mark(thread, step);
  case Action::Report: return checkIndex(thread, step);
  default: return;
  }
}

void Sanitizer::after(Thread& thread, const Step& step) {
  const Word* r = thread.frame();
  if (step.action == Action::Call)
    return enter(thread);

  OriginId* given = frameOf(thread);
  switch (step.action) {
  case Action::Move: given[step.to] = given[step.a]; return;
  case Action::Select: {
    const OriginId chosen = given[r[step.a] != 0 ? step.b : step.c];
    given[step.to] = given[step.a] != 0 ? given[step.a] : traced(thread, step, chosen, r[step.to]);
    return;
  }
  case Action::Offset: given[step.to] = given[step.a] != 0 ? given[step.a] : given[step.b]; return;
  case Action::Unset: given[step.to] = declaredAt(step); return;
  case Action::Load:
    if (step.inst->immediates[0] == 0)
      access(thread, step, Access::Read);
    given[step.to] = traced(thread, step, originAt(thread, r[step.a], bytesOf(step.type)), r[step.to]);
    return;
  case Action::Copy:
  case Action::Clear: return copy(thread, step);
  case Action::Atomic: return atomic(thread, step);
  default:
    if (step.action <= Action::LastShortcut)
      given[step.to] = originOfResult(thread, step);
  }
}

void Sanitizer::meet(llvm::ArrayRef<Thread*> lanes, const Step& step) {
  races.meet(*lanes[0]);

  std::array<OriginId, Machine::widestWave> offered{};
  for (const Thread* lane : lanes)
    offered[lane->index % machine.waveSize] = frameOf(*lane)[step.a];
  for (Thread* lane : lanes)
    if (step.action == Action::Ballot)
      use(*lane, step, frameOf(*lane)[step.a], "is voted on");
    else
      frameOf(*lane)[step.to] = offered[lane->frame()[step.b] % machine.waveSize];
}

} // namespace patois::interpreter
