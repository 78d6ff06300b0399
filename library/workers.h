// A session's threads. They are kept between compiles, since a new one's stack, heap and parser cost as much as a
// reload.
#pragma once

#include "analysis/base/deep_thread.h"

#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>

namespace patois::library {

class Workers {
public:
  /// Waits for all work.
  ~Workers();

  /// The work begins at once, on a further thread if none is idle. It must not throw.
  void start(std::function<void()> work);

private:
  void serve();

  std::mutex mutex;
  std::condition_variable woken;
  std::deque<std::function<void()>> waiting;
  size_t idle = 0;
  bool isClosed = false;
  std::list<DeepThread> threads;
};

} // namespace patois::library
