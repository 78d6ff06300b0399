// A thread with room for the checker and the passes, which recurse as deeply as the user's code nests. It is for code
// that runs in another program, whose threads have what stack that gave them.
#pragma once

#include <functional>

namespace patois {

class DeepThread {
public:
  /// Throws `std::system_error` if the system has no thread to give. The work must not throw.
  explicit DeepThread(std::function<void()> work);
  /// Waits for the work to end.
  ~DeepThread();
  DeepThread(const DeepThread&) = delete;
  DeepThread& operator=(const DeepThread&) = delete;

private:
  std::function<void()> work;
  void* handle = nullptr;
};

/// Waits for the work, and throws what it throws.
void runDeep(const std::function<void()>& work);

} // namespace patois
