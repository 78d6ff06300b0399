// One run of `patois-worker`: its progress and its reply.
#pragma once

#include "server/system/loop.h"
#include "server/worker/protocol.h"

#include <functional>

namespace patois::process {

constexpr const char* cancelledFailure = "cancelled";

class WorkerProcess {
public:
  struct Callbacks {
    std::function<void(const worker::Progress&)> progress;
    /// Called once, from the loop. A worker that cannot start, crashes or is cancelled gives a reply with a failure.
    std::function<void(worker::Reply)> done;
    /// Each line that starts with `worker::debugPrefix`.
    std::function<void(llvm::StringRef)> debugMessage;
  };

  /// The object lives until it has called `done`. A `limit` of zero is none.
  static WorkerProcess& start(const worker::Request& request, Callbacks callbacks, std::chrono::seconds limit = {});
  /// A further line, with its end.
  void send(std::string line) { running->send(std::move(line)); }
  void cancel();

private:
  explicit WorkerProcess(Callbacks callbacks) : callbacks(std::move(callbacks)) {}
  void receive(llvm::StringRef bytes);
  /// For a worker that gave none.
  worker::Reply replyFor(const system::Exit& exit, std::chrono::seconds limit) const;

  Callbacks callbacks;
  system::Worker* running = nullptr;
  std::string partialLine;
  std::string phase = "starting";
  std::string failure;
  std::optional<worker::Reply> reply;
};

} // namespace patois::process
