// The worker's side of `patois dap`.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

namespace patois::worker {

/// Carries the lines of `protocol.h` between the thread that reads them and the one that debugs.
class DebugChannel {
public:
  /// Where no other thread can push lines, this gives them as `pop` does.
  using Fetch = std::optional<std::string> (*)(bool waits);

  explicit DebugChannel(std::function<void(const std::string&)> send, Fetch fetch = nullptr)
      : send(std::move(send)), fetch(fetch) {}

  void push(std::string line) {
    const std::scoped_lock lock(mutex);
    lines.push_back(std::move(line));
    if (signal)
      *signal = true;
    arrived.notify_one();
  }

  std::optional<std::string> pop(bool waits) {
    if (fetch)
      return fetch(waits);

    std::unique_lock lock(mutex);
    arrived.wait(lock, [&] { return !waits || !lines.empty(); });
    if (lines.empty())
      return std::nullopt;

    std::string line = std::move(lines.front());
    lines.pop_front();
    *signal = !lines.empty();
    return line;
  }

  /// Until a line is waiting, or that long.
  void await(std::chrono::milliseconds longest) {
    std::unique_lock lock(mutex);
    arrived.wait_for(lock, longest, [&] { return !lines.empty(); });
  }

  /// The flag then says whether a line may be waiting.
  void signalTo(std::atomic<bool>& flag) {
    const std::scoped_lock lock(mutex);
    signal = &flag;
    if (fetch)
      flag = true;
  }

  const std::function<void(const std::string&)> send;

private:
  Fetch fetch;
  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<std::string> lines;
  std::atomic<bool>* signal = nullptr;
};

[[noreturn]] void serveDebugger(DebugChannel& channel);

} // namespace patois::worker
