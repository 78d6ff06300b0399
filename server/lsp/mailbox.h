// The queue from the I/O thread to the analysis thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

namespace patois::lsp {

class Mailbox {
public:
  using Task = std::function<void()>;

  /// What a task is about.
  struct Label {
    /// The id, as JSON, of the request that it answers.
    std::string request;
    /// The id of our own request, when it brings the result.
    std::optional<int64_t> resultOf;
    bool isEdit = false;
  };

  void push(Task task) { push(std::move(task), {}); }
  void push(Task task, Label label) {
    const std::scoped_lock lock(mutex);
    queue.push_back({std::move(task), std::move(label)});
    waiting = true;
    arrived.notify_one();
  }

  /// Null when nothing came in time.
  Task pop(std::optional<std::chrono::milliseconds> patience) {
    std::unique_lock lock(mutex);
    currentRequest.clear();
    currentCancelled = false;
    const auto isReady = [&] { return !queue.empty(); };
    if (!patience)
      arrived.wait(lock, isReady);
    else if (!arrived.wait_for(lock, *patience, isReady))
      return nullptr;
    Entry entry = std::move(queue.front());
    queue.pop_front();
    waiting = !queue.empty();
    currentRequest = std::move(entry.label.request);
    currentCancelled = entry.cancelled;
    return std::move(entry.task);
  }

  void cancel(const std::string& request) {
    const std::scoped_lock lock(mutex);
    if (currentRequest == request)
      currentCancelled = true;
    for (Entry& entry : queue)
      entry.cancelled |= entry.label.request == request;
  }

  bool holdsEdit() {
    const std::scoped_lock lock(mutex);
    return std::ranges::any_of(queue, [](const Entry& entry) { return entry.label.isEdit; });
  }

  bool holdsResultOf(int64_t id) {
    const std::scoped_lock lock(mutex);
    return std::ranges::any_of(queue, [&](const Entry& entry) { return entry.label.resultOf == id; });
  }

  /// Background work polls this, and gives way.
  bool hasWaiting() const { return waiting; }
  bool isCurrentCancelled() const { return currentCancelled; }
  /// Only for the thread that pops.
  const std::string& current() const { return currentRequest; }

private:
  struct Entry {
    Task task;
    Label label;
    bool cancelled = false;
  };

  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<Entry> queue;
  std::string currentRequest;
  std::atomic<bool> waiting = false;
  std::atomic<bool> currentCancelled = false;
};

} // namespace patois::lsp
