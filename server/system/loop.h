// The loop of events, with the workers and the standard streams that it serves. `native` has libuv's, and `web` that of
// the host which runs the WebAssembly.
#pragma once

#include "server/system/programs.h"

#include <chrono>
#include <functional>
#include <memory>

namespace patois::system {

#ifdef __EMSCRIPTEN__
constexpr bool hasThreads = false;
#else
constexpr bool hasThreads = true;
#endif

/// A running `patois-worker`. It lives until it has called `ended`.
class Worker {
public:
  struct Listener {
    std::function<void(llvm::StringRef)> output;
    /// Called once, from the loop, after all output.
    std::function<void(Exit)> ended;
  };

  /// The request is its first line of input. It is ended after `limit`, unless that is zero.
  static Worker& start(std::string request, Listener listener, std::chrono::seconds limit);

  virtual ~Worker() = default;
  /// A further line, with its end.
  virtual void send(std::string line) = 0;
  /// False if it has ended already.
  virtual bool end() = 0;
};

/// Standard input and output. Any thread may call its methods.
class Streams {
public:
  /// Both are called on the loop's thread.
  struct Listener {
    std::function<void(llvm::StringRef)> input;
    std::function<void()> ended;
  };

  static std::unique_ptr<Streams> open(Listener listener);

  virtual ~Streams() = default;
  virtual void write(std::string bytes) = 0;
  /// Runs the task on the loop's thread, after what was written or posted before.
  virtual void post(std::function<void()> task) = 0;
  /// Writes what is pending, then lets the loop end.
  virtual void close() = 0;
};

/// Until no worker runs and the streams are not open.
void runLoop();

/// The same. Calls `interrupted` when the user asks the process to end, and then gives the signal's number, or else 0.
int runLoop(const std::function<void()>& interrupted);

/// Ends the process with the status 1, unless the loop has ended by then.
void giveUpAfter(std::chrono::seconds patience);

/// Does one piece of work, and gives the silence after which the next is due, if any is. `isDue` says that it has
/// passed.
using Turn = std::function<std::optional<std::chrono::milliseconds>(bool isDue)>;

/// Only without threads: runs the loop for good, and takes a turn after each event.
[[noreturn]] void takeTurns(Turn turn);

} // namespace patois::system
