// One run of `patois-worker`, on a libuv loop.
#pragma once

#include "server/worker/protocol.h"

#include <uv.h>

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

  /// The object lives until it has called `done`.
  static WorkerProcess& start(uv_loop_t& loop, const worker::Request& request, Callbacks callbacks);
  /// A further line, with its end.
  void send(std::string line);
  void cancel();

private:
  explicit WorkerProcess(Callbacks callbacks) : callbacks(std::move(callbacks)) {}
  void spawn(uv_loop_t& loop);
  void receive(llvm::StringRef bytes);
  void close(void* handle);
  void finish();

  Callbacks callbacks;
  uv_process_t child{};
  uv_pipe_t input{};
  uv_pipe_t output{};
  std::array<char, 65536> buffer{};
  std::string partialLine;
  std::string phase = "starting";
  std::string failure;
  std::optional<worker::Reply> reply;
  int openHandles = 3;
  bool running = false;
  bool wasKilled = false;
};

} // namespace patois::process
