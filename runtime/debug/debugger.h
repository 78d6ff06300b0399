// Runs one launch under a user's control. It follows one thread, while the others run as the machine schedules them.
#pragma once

#include "runtime/debug/breakpoints.h"
#include "runtime/debug/timeline.h"
#include "runtime/interpreter/sanitizer.h"

#include <atomic>
#include <set>

namespace patois::debug {

/// What the user has asked for. It may change whenever the `Client` is called.
struct Settings {
  std::vector<Breakpoint> breakpoints;
  /// The codes of the sanitizer's findings that stop the thread.
  std::set<uint32_t> checks;
  bool wantsPause = false;
};

struct Stop {
  enum Reason : uint8_t { Entry, Step, Breakpoint, Pause, Finding };
  Reason reason = Step;
  std::vector<int64_t> breakpoints;
  std::optional<Diagnostic> finding;
};

struct Command {
  enum Kind : uint8_t { Continue, StepIn, StepOver, StepOut, StepBack, ContinueBack, SelectThread };
  Kind kind = Continue;
  Triple thread{};
};

class Client {
public:
  virtual ~Client() = default;

  /// Returns when the user goes on.
  virtual Command stopped(const Stop& stop, Inspector& inspector) = 0;
  /// Called soon after `wantsAttention` is set, by any thread of the host, while the launch runs.
  virtual void attend() = 0;
  virtual void print(const std::string& text) = 0;

  std::atomic<bool> wantsAttention = false;
};

/// What one thread of the group has in its locals when it comes to the same statement as often.
struct GroupRow {
  Triple thread{};
  /// Empty if it never does.
  std::vector<std::string> values;
};

class Debugger {
public:
  struct Start {
    /// Without one, it follows the first thread that hits a breakpoint, and conditions are tried in all threads.
    std::optional<Triple> thread;
    /// It first stops at this time of that thread. 0 for no such stop.
    uint64_t time = 0;
  };

  Debugger(const devices::InterpretedLaunch& launch, const PlaceResolver& places, Expressions& expressions,
           Settings& settings, Client& client)
      : timeline(launch), lines(launch.code.kernel, places), launch(launch), expressions(expressions),
        settings(settings), client(client) {}

  /// Gives the crash that ended the launch, if one did.
  std::optional<Diagnostic> run(const Start& start);

  // While the thread is stopped.
  llvm::Error assign(Inspector& inspector, const Datum& to, const Datum& from);
  std::vector<GroupRow> tabulateGroup(const interpreter::Thread& stopped);

  Timeline timeline;
  const Lines lines;

private:
  /// An earlier or later moment of the thread that is followed, to which it runs without stopping.
  struct Destination {
    uint64_t time = 0;
    /// None to go on from there.
    std::optional<Stop> stop;
  };

  void runOnce();
  void atStop(interpreter::Thread& thread);
  bool endsStep(const interpreter::Thread& thread) const;
  void stop(const interpreter::Thread& thread, const Stop& why);
  void found(const interpreter::Finding& finding);
  void travel(const Triple& thread, Destination to);
  void printLog();

  // travel.cpp
  Destination previousLine(const interpreter::Thread& thread);
  Destination previousBreakpoint(const interpreter::Thread& thread);
  Destination counterpartIn(const Triple& other, const interpreter::Thread& thread);
  /// How often it has come to its mark, this time included.
  uint64_t countArrivals(const interpreter::Thread& thread);
  /// Visits each thread of a group when it comes to the mark of `stopped` as often, until `visit` gives false.
  void visitCounterparts(const Triple& inGroup, const interpreter::Thread& stopped,
                         llvm::function_ref<bool(interpreter::Machine&, const interpreter::Thread&)> visit);

  const devices::InterpretedLaunch& launch;
  Expressions& expressions;
  Settings& settings;
  Client& client;

  Triple followed{};
  bool wasChosen = false;
  bool hasStopped = false;
  Command::Kind command = Command::Continue;
  /// The number of the thread's scopes when the command was given.
  size_t depth = 0;
  std::optional<Destination> destination;
  bool restarts = false;
  std::vector<std::pair<uint32_t, Place>> reported;
  size_t printedLog = 0;

  // Of the run in progress.
  std::unique_ptr<interpreter::Machine> machine;
  std::optional<interpreter::Sanitizer> sanitizer;
  std::optional<BreakpointTester> tester;
};

} // namespace patois::debug
