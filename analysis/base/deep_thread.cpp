#include "analysis/base/deep_thread.h"

#include <bit>
#include <exception>
#include <system_error>

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace patois {
namespace {

/// Of address space. Only what is touched takes memory.
constexpr unsigned stackBytes = 512U << 20;

template <typename Status>
Status start(void* work) {
  (*static_cast<std::function<void()>*>(work))();
  return {};
}

} // namespace

// LLVM's thread ends the process when it cannot start, and on Windows commits its whole stack.
#ifdef _WIN32

DeepThread::DeepThread(std::function<void()> given) : work(std::move(given)) {
  handle = std::bit_cast<void*>(
      _beginthreadex(nullptr, stackBytes, start<unsigned>, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
  if (!handle)
    throw std::system_error(errno, std::generic_category(), "cannot start a thread");
}

DeepThread::~DeepThread() {
  WaitForSingleObject(handle, INFINITE);
  CloseHandle(handle);
}

#else

DeepThread::DeepThread(std::function<void()> given) : work(std::move(given)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, start<void*>, &work);
  pthread_attr_destroy(&attributes);

  if (status != 0)
    throw std::system_error(status, std::generic_category(), "cannot start a thread");
  handle = std::bit_cast<void*>(thread);
}

DeepThread::~DeepThread() { pthread_join(std::bit_cast<pthread_t>(handle), nullptr); }

#endif

void runDeep(const std::function<void()>& work) {
  std::exception_ptr thrown;
  DeepThread([&] {
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
  });
  if (thrown)
    std::rethrow_exception(thrown);
}

} // namespace patois
