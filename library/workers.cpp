#include "library/workers.h"

namespace patois::library {

Workers::~Workers() {
  {
    const std::scoped_lock lock(mutex);
    isClosed = true;
  }
  woken.notify_all();
  threads.clear();
}

void Workers::start(std::function<void()> work) {
  {
    const std::scoped_lock lock(mutex);
    if (idle == waiting.size()) {
      threads.emplace_back([this] { serve(); });
      ++idle;
    }
    waiting.push_back(std::move(work));
  }
  woken.notify_one();
}

void Workers::serve() {
  std::unique_lock lock(mutex);
  for (;;) {
    woken.wait(lock, [&] { return isClosed || !waiting.empty(); });
    if (waiting.empty())
      return;

    std::function<void()> work = std::move(waiting.front());
    waiting.pop_front();
    --idle;
    lock.unlock();
    work();
    work = {};
    lock.lock();
    ++idle;
  }
}

} // namespace patois::library
