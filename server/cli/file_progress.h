// A line on the terminal that counts files, once the work has taken a moment.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <mutex>

namespace patois::cli {

/// Thread-safe. It writes nothing unless standard error is a terminal.
class FileProgress {
public:
  void show(size_t done, size_t total) {
    const std::scoped_lock lock(mutex);
    if (!isWanted || Clock::now() < due)
      return;
    due = Clock::now() + std::chrono::milliseconds(100);
    isShown = true;
    llvm::errs() << "\rchecked " + std::to_string(done) + " of " + std::to_string(total) + " files";
  }

  void erase() {
    const std::scoped_lock lock(mutex);
    if (std::exchange(isShown, false))
      llvm::errs() << "\r\033[K";
  }

private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex;
  Clock::time_point due = Clock::now() + std::chrono::milliseconds(500);
  bool isWanted = llvm::errs().is_displayed();
  bool isShown = false;
};

} // namespace patois::cli
