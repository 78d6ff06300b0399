#include "server/system/loop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <uv.h>

#include <array>
#include <csignal>

namespace patois::system {

void runLoop() { uv_run(uv_default_loop(), UV_RUN_DEFAULT); }

int runLoop(const std::function<void()>& interrupted) {
  struct Watch {
    const std::function<void()>& interrupted;
    int signal = 0;
  } watch{interrupted};
  const auto signalled = [](uv_signal_t* handle, int number) {
    auto& own = *static_cast<Watch*>(handle->data);
    own.signal = number;
    own.interrupted();
  };

  std::array<uv_signal_t, 2> watchers{};
  for (const auto [watcher, signal] : llvm::zip(watchers, std::array{SIGINT, SIGTERM})) {
    uv_signal_init(uv_default_loop(), &watcher);
    watcher.data = &watch;
    uv_signal_start(&watcher, signalled, signal);
    uv_unref(reinterpret_cast<uv_handle_t*>(&watcher));
  }
  runLoop();

  for (uv_signal_t& watcher : watchers)
    uv_close(reinterpret_cast<uv_handle_t*>(&watcher), nullptr);
  runLoop();
  return watch.signal;
}

void giveUpAfter(std::chrono::seconds patience) {
  static uv_timer_t deadline;
  uv_timer_init(uv_default_loop(), &deadline);
  uv_unref(reinterpret_cast<uv_handle_t*>(&deadline));
  uv_timer_start(&deadline, [](uv_timer_t*) { std::_Exit(1); }, std::chrono::milliseconds(patience).count(), 0);
}

Exit exitOf(int64_t status, int signal) {
  // Windows has no signals. There a crash leaves its exception's code as the status.
  constexpr int64_t firstException = 0xC0000000;
  constexpr int64_t lastException = 0xCFFFFFFF;
  if (status >= firstException && status <= lastException)
    return {Exit::Crashed, "exception 0x" + llvm::utohexstr(status)};
  if (signal != 0)
    return {signal == SIGKILL || signal == SIGTERM ? Exit::Killed : Exit::Crashed, "signal " + std::to_string(signal)};
  return {Exit::Returned, "status " + std::to_string(status)};
}

} // namespace patois::system
