// The loop that executes one thread's steps.
#include "runtime/interpreter/machine.h"
#include "runtime/interpreter/scalars.h"

#include <llvm/Support/MathExtras.h>

namespace patois::interpreter {

template <bool IsObserved>
void Machine::execute(Thread& thread) {
  const Step* const first = code.steps.data();
  const Step* next = first + thread.calls.back().step;
  Word* r = thread.frame();

  const auto wait = [&](Thread::State state) {
    thread.calls.back().step = next - first;
    thread.state = state;
  };
  const auto continueInTopCall = [&] {
    next = first + thread.calls.back().step;
    r = thread.frame();
  };

  while (true) {
    const Step& step = *next++;
    if constexpr (IsObserved) {
      observer->before(thread, step);
      if (isHalted)
        return;
    }

    switch (step.action) {
    case Action::Move: r[step.to] = r[step.a]; break;
    case Action::Compute: r[step.to] = compute(step, r[step.a], r[step.b], r[step.c]); break;
    case Action::AddWhole: r[step.to] = wrapped(step.type, r[step.a] + r[step.b]); break;
    case Action::SubtractWhole: r[step.to] = wrapped(step.type, r[step.a] - r[step.b]); break;
    case Action::MultiplyWhole: r[step.to] = wrapped(step.type, r[step.a] * r[step.b]); break;
    case Action::ConvertWhole: r[step.to] = wrapped(step.type, r[step.a]); break;
    case Action::And: r[step.to] = r[step.a] & r[step.b]; break;
    case Action::Xor: r[step.to] = r[step.a] ^ r[step.b]; break;
    case Action::LessSigned: r[step.to] = static_cast<int64_t>(r[step.a]) < static_cast<int64_t>(r[step.b]); break;
    case Action::LessUnsigned: r[step.to] = r[step.a] < r[step.b]; break;
    case Action::EqualWhole: r[step.to] = r[step.a] == r[step.b]; break;
    case Action::AddFloat: r[step.to] = wordOf(floatIn(r[step.a]) + floatIn(r[step.b])); break;
    case Action::SubtractFloat: r[step.to] = wordOf(floatIn(r[step.a]) - floatIn(r[step.b])); break;
    case Action::MultiplyFloat: r[step.to] = wordOf(floatIn(r[step.a]) * floatIn(r[step.b])); break;
    case Action::DivideFloat: r[step.to] = wordOf(floatIn(r[step.a]) / floatIn(r[step.b])); break;
    case Action::LessFloat: r[step.to] = floatIn(r[step.a]) < floatIn(r[step.b]); break;
    case Action::GreaterFloat: r[step.to] = floatIn(r[step.a]) > floatIn(r[step.b]); break;
    case Action::Select: r[step.to] = r[step.a] != 0 ? r[step.b] : r[step.c]; break;
    case Action::Offset: r[step.to] = r[step.a] + r[step.b] * step.c; break;

    case Action::Set: r[step.to] = llvm::Make_64(step.b, step.a); break;
    case Action::Increment: ++r[step.to]; break;
    case Action::Unset: r[step.to] = 0; break;
    case Action::Launch: r[step.to] = launch; break;
    case Action::GroupId: r[step.to] = group[step.a]; break;
    case Action::LocalIndex: r[step.to] = thread.index; break;
    case Action::LaneIndex: r[step.to] = thread.index % waveSize; break;
    case Action::LaneCount: r[step.to] = waveSize; break;

    case Action::Load: {
      const uint8_t* bytes = bytesAt(r[step.a], bytesOf(step.type));
      if (!bytes)
        return failAt(thread, step, r[step.a]);
      r[step.to] = loadWord(step.type, bytes);
      break;
    }
    case Action::Store:
    case Action::Atomic: {
      uint8_t* bytes = bytesAt(r[step.a], bytesOf(step.type), true);
      if (!bytes)
        return failAt(thread, step, r[step.a]);
      Word value = r[step.b];
      if (step.action == Action::Atomic) {
        r[step.to] = loadWord(step.type, bytes);
        value = update(step, r[step.to], value, r[step.c]);
      }
      storeWord(step.type, value, bytes);
      break;
    }
    case Action::Copy:
    case Action::Clear: {
      uint8_t* to = bytesAt(r[step.a], step.c, true);
      const uint8_t* from = step.action == Action::Copy ? bytesAt(r[step.b], step.c) : to;
      if (!to || !from)
        return failAt(thread, step, r[step.a]);
      step.action == Action::Copy ? std::memmove(to, from, step.c) : std::memset(to, 0, step.c);
      break;
    }

    case Action::Jump: next = first + step.to; continue;
    case Action::JumpUnless:
      if (r[step.a] == 0)
        next = first + step.to;
      continue;
    case Action::JumpIfEqual:
      if (r[step.a] == llvm::Make_64(step.c, step.b))
        next = first + step.to;
      continue;
    case Action::Call:
      wait(Thread::Ready);
      if (!enter(thread, code.routines[step.a], thread.calls.back().base + step.c))
        return fail(thread, step, crashCode, "the kernel crashed: its calls nest too deeply");
      continueInTopCall();
      break;
    case Action::Return:
      if (thread.calls.size() == 1)
        return wait(Thread::Done);
      thread.calls.pop_back();
      continueInTopCall();
      continue;
    case Action::Stop: return stop(thread, step);

    case Action::Fence: break;
    case Action::Barrier: return wait(Thread::AtBarrier);
    case Action::Ballot:
    case Action::ReadLane: return wait(Thread::AtWave);

    case Action::Mark:
      mark(thread, step);
      if (isHalted)
        return;
      break;
    case Action::Report: lastSite = r[thread.calls.back().routine->registers[step.inst->operands[0].index]]; break;
    }

    if constexpr (IsObserved)
      observer->after(thread, step);
  }
}

template void Machine::execute<false>(Thread& thread);
template void Machine::execute<true>(Thread& thread);

} // namespace patois::interpreter
