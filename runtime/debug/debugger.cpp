// Decides where the thread stops.
#include "runtime/debug/debugger.h"

#include "runtime/data/reports.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::debug {

using interpreter::Machine;
using interpreter::Thread;

std::optional<Diagnostic> Debugger::run(const Start& start) {
  followed = start.thread.value_or(Triple());
  wasChosen = start.thread.has_value();
  if (start.time != 0)
    destination = {start.time, Stop{Stop::Entry}};

  for (restarts = true; std::exchange(restarts, false);)
    runOnce();
  printLog();

  const bool hasCrashed = machine->fault && machine->fault->diagnostic.code == Machine::crashCode;
  return hasCrashed ? std::optional(machine->fault->diagnostic) : std::nullopt;
}

void Debugger::runOnce() {
  sanitizer.reset();
  machine = timeline.restart();
  machine->atStop = [this](Thread& thread) { atStop(thread); };
  tester.emplace(settings.breakpoints, lines, expressions, launch.kernel);
  if (!settings.checks.empty())
    sanitizer.emplace(*machine, *launch.kernel.module, launch.image, [this](const interpreter::Finding& finding) {
      if (!destination && settings.checks.contains(finding.diagnostic.code))
        found(finding);
    });

  timeline.run(*machine, followed);
  if (restarts)
    return;

  // The thread may have ended, or the launch failed, before the moment that was wanted.
  destination.reset();
  if (machine->fault)
    found(*machine->fault);
  else if (sanitizer)
    sanitizer->checkOutputs(*launch.kernel.layout);
}

void Debugger::found(const interpreter::Finding& finding) {
  const std::pair key(finding.diagnostic.code, finding.diagnostic.place);
  if (restarts || llvm::is_contained(reported, key))
    return;
  reported.push_back(key);

  if (finding.time == 0)
    client.print(finding.diagnostic.message + "\n");
  else
    travel(finding.thread, {finding.time, Stop{.reason = Stop::Finding, .finding = finding.diagnostic}});
}

void Debugger::travel(const Triple& thread, Destination to) {
  // Going back undoes what was set since.
  llvm::erase_if(timeline.edits,
                 [&](const Edit& edit) { return edit.moment.thread == thread && edit.moment.time > to.time; });
  followed = thread;
  destination = std::move(to);
  restarts = true;
  machine->halt();
}

bool Debugger::endsStep(const Thread& thread) const {
  const size_t now = thread.scopes.size();
  switch (command) {
  case Command::StepIn: return now < depth || lines.entersLine(thread);
  case Command::StepOver: return now < depth || (now == depth && lines.entersLine(thread));
  case Command::StepOut: return now < depth;
  default: return false;
  }
}

void Debugger::atStop(Thread& thread) {
  for (const Edit* edit : timeline.applyEdits(*machine, thread))
    if (sanitizer)
      sanitizer->forget(thread, edit->address, edit->bytes.size());
  if (client.wantsAttention.load(std::memory_order_relaxed))
    client.attend();
  if (settings.wantsPause)
    return stop(thread, {Stop::Pause});

  // On the way to a destination, hits are only counted.
  const auto print = [this](const std::string& text) {
    if (!destination)
      client.print(text + "\n");
  };
  const bool isFollowed = thread.id == followed;
  std::vector<int64_t> hit;
  if (!settings.breakpoints.empty() && (isFollowed || (!wasChosen && !destination)))
    hit = tester->test(*machine, thread, print, !isFollowed && hasStopped);

  if (destination) {
    if (isFollowed && thread.time == destination->time)
      if (const std::optional<Stop> why = std::exchange(destination, std::nullopt)->stop)
        stop(thread, *why);
  } else if (!hit.empty()) {
    stop(thread, {Stop::Breakpoint, hit});
  } else if (isFollowed && endsStep(thread)) {
    stop(thread, {Stop::Step});
  }
}

void Debugger::stop(const Thread& thread, const Stop& why) {
  followed = thread.id;
  hasStopped = true;
  destination.reset();
  settings.wantsPause = false;
  printLog();

  Inspector inspector(*machine, thread, launch.kernel);
  const Command given = client.stopped(why, inspector);
  command = given.kind;
  depth = thread.scopes.size();

  if (command == Command::StepBack)
    travel(followed, previousLine(thread));
  else if (command == Command::ContinueBack)
    travel(followed, previousBreakpoint(thread));
  else if (command == Command::SelectThread)
    travel(given.thread, counterpartIn(given.thread, thread));
  else if (!sanitizer && !settings.checks.empty())
    travel(followed, {thread.time});
}

void Debugger::printLog() {
  const std::string log = data::logOf(launch.kernel, launch.image);
  if (log.size() > printedLog)
    client.print(log.substr(std::exchange(printedLog, log.size())));
}

llvm::Error Debugger::assign(Inspector& inspector, const Datum& to, const Datum& from) {
  if (llvm::Error error = inspector.assign(to, from, inspector))
    return error;

  const Thread& thread = inspector.thread;
  const uint8_t* bytes = machine->bytesAt(to.address, to.span());
  timeline.edits.push_back({{thread.id, thread.time}, to.address, {bytes, bytes + to.span()}});
  if (sanitizer)
    sanitizer->forget(thread, to.address, to.span());
  return llvm::Error::success();
}

} // namespace patois::debug
