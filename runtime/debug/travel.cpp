// Finds other moments than the present one, by running the launch again on the side.
#include "runtime/debug/debugger.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::debug {
namespace {

using interpreter::Machine;
using interpreter::Thread;

/// Another thread may never end. It is given this many stops more than the one that is followed has had.
constexpr uint64_t mostExtraStops = 1'000'000;

/// Unrolling and inlining make many marks of one.
bool isAtSameMark(const Thread& one, const Thread& other) {
  const flat::Mark& a = *one.scopes.back().mark;
  const flat::Mark& b = *other.scopes.back().mark;
  return a.place == b.place && a.kind == b.kind && a.sweep == b.sweep && one.hasJustReturned == other.hasJustReturned &&
         a.function == b.function;
}

} // namespace

Debugger::Destination Debugger::previousLine(const Thread& thread) {
  Destination last{1, Stop{Stop::Entry}};
  timeline.scout(thread.id, [&](Machine& scout, const Thread& earlier) {
    if (earlier.id != thread.id)
      return;
    if (earlier.time >= thread.time)
      scout.halt();
    else if (earlier.scopes.size() <= thread.scopes.size() && lines.entersLine(earlier))
      last = {earlier.time, Stop{Stop::Step}};
  });
  return last;
}

Debugger::Destination Debugger::previousBreakpoint(const Thread& thread) {
  Destination last{1, Stop{Stop::Entry}};
  BreakpointTester own(settings.breakpoints, lines, expressions, launch.kernel);
  timeline.scout(thread.id, [&](Machine& scout, const Thread& earlier) {
    if (earlier.id != thread.id)
      return;
    if (earlier.time >= thread.time)
      scout.halt();
    else if (const auto hit = own.test(scout, earlier, [](const std::string&) {}); !hit.empty())
      last = {earlier.time, Stop{Stop::Breakpoint, hit}};
  });
  return last;
}

uint64_t Debugger::countArrivals(const Thread& thread) {
  uint64_t count = 0;
  timeline.scout(thread.id, [&](Machine& scout, const Thread& earlier) {
    if (earlier.id != thread.id)
      return;
    count += isAtSameMark(earlier, thread) ? 1 : 0;
    if (earlier.time >= thread.time)
      scout.halt();
  });
  return count;
}

void Debugger::visitCounterparts(const Triple& inGroup, const Thread& stopped,
                                 llvm::function_ref<bool(Machine&, const Thread&)> visit) {
  const uint64_t wanted = countArrivals(stopped);
  std::vector<uint64_t> arrivals(launch.kernel.threadsInGroup());
  timeline.scout(inGroup, [&](Machine& scout, const Thread& other) {
    const bool arrives = timeline.groupOf(other.id) == timeline.groupOf(inGroup) && isAtSameMark(other, stopped) &&
                         ++arrivals[other.index] == wanted;
    if ((arrives && !visit(scout, other)) || other.time > stopped.time + mostExtraStops)
      scout.halt();
  });
}

Debugger::Destination Debugger::counterpartIn(const Triple& other, const Thread& thread) {
  Destination found{1, Stop{Stop::Entry}};
  visitCounterparts(other, thread, [&](Machine&, const Thread& candidate) {
    if (candidate.id == other)
      found = {candidate.time, Stop{Stop::Step}};
    return candidate.id != other;
  });
  return found;
}

std::vector<GroupRow> Debugger::tabulateGroup(const Thread& stopped) {
  const Triple& size = launch.kernel.groupSize;
  std::vector<GroupRow> rows(launch.kernel.threadsInGroup());
  for (auto [index, row] : llvm::enumerate(rows)) {
    row.thread = interpreter::unflattened(index, size);
    for (size_t axis = 0; axis < size.size(); ++axis)
      row.thread[axis] += stopped.id[axis] / size[axis] * size[axis];
  }

  size_t missing = rows.size();
  visitCounterparts(stopped.id, stopped, [&](Machine& scout, const Thread& other) {
    Inspector inspector(scout, other, launch.kernel);
    for (const Variable& variable : inspector.localsOf(other.scopes.back()))
      rows[other.index].values.push_back(inspector.textOf(variable.datum));
    return --missing > 0;
  });
  return rows;
}

} // namespace patois::debug
