#include "analysis/base/crash_guard.h"

#ifdef _WIN32
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <malloc.h>
#include <windows.h>

#include <atomic>
#include <csignal>
#include <utility>
#elif !defined(__EMSCRIPTEN__)
#include <llvm/Support/CrashRecoveryContext.h>

#include <csignal>
#include <memory>
#endif

namespace patois {

#ifdef _WIN32

// LLVM's guard unwinds the stack there, which it cannot do through a kernel, and under MinGW it takes every C++
// exception for a crash.
namespace {

struct Guard {
  CONTEXT start{};
  volatile DWORD fault = 0;
};

thread_local Guard* innermost = nullptr;

LONG CALLBACK returnToGuard(EXCEPTION_POINTERS* exception) {
  const DWORD code = exception->ExceptionRecord->ExceptionCode;
  const bool isFault = llvm::is_contained<DWORD>(
      {EXCEPTION_ACCESS_VIOLATION, EXCEPTION_IN_PAGE_ERROR, EXCEPTION_STACK_OVERFLOW, EXCEPTION_ILLEGAL_INSTRUCTION,
       EXCEPTION_INT_DIVIDE_BY_ZERO, EXCEPTION_INT_OVERFLOW, STATUS_FATAL_APP_EXIT},
      code);
  if (!isFault || !innermost || innermost->fault != 0)
    return EXCEPTION_CONTINUE_SEARCH;

  innermost->fault = code;
  *exception->ContextRecord = innermost->start;
  return EXCEPTION_CONTINUE_EXECUTION;
}

/// The C library forgets a handler when it calls it.
void faultOnAbort() {
  std::signal(SIGABRT, [](int) { RaiseException(STATUS_FATAL_APP_EXIT, 0, 0, nullptr); });
}

/// After a crash the first call returns again, with the registers as they were.
LLVM_ATTRIBUTE_NOINLINE void runUnder(Guard& guard, llvm::function_ref<void()> work) {
  RtlCaptureContext(&guard.start);
  if (guard.fault == 0)
    work();
  // So that the call above is not a jump, which would give this frame away.
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

} // namespace

bool runsWithoutCrash(llvm::function_ref<void()> work) {
  [[maybe_unused]] static const void* const handler = (faultOnAbort(), AddVectoredExceptionHandler(1, returnToGuard));
  Guard guard;
  Guard* const outer = std::exchange(innermost, &guard);
  const auto leave = llvm::make_scope_exit([&] { innermost = outer; });
  runUnder(guard, work);

  if (guard.fault == EXCEPTION_STACK_OVERFLOW)
    _resetstkoflw();
  else if (guard.fault == STATUS_FATAL_APP_EXIT)
    faultOnAbort();
  return guard.fault == 0;
}

#elif defined(__EMSCRIPTEN__)

/// A crash is a trap, which only the host can catch. It calls `guarded` with the same argument.
extern "C" __attribute__((import_module("patois"), import_name("guard"))) bool hostGuard(void* work);

extern "C" __attribute__((export_name("guarded"))) void patoisGuarded(void* work) {
  (*static_cast<llvm::function_ref<void()>*>(work))();
}

/// The copy gives this function a frame, so it puts the stack's pointer back as it returns.
LLVM_ATTRIBUTE_NOINLINE bool runsWithoutCrash(llvm::function_ref<void()> work) {
  llvm::function_ref<void()> copy = work;
  return hostGuard(&copy);
}

#else

namespace {

/// Room for a signal's handler, which has none on a thread whose stack is full.
class SignalStack {
public:
  SignalStack() {
    const stack_t own{.ss_sp = memory.get(), .ss_size = bytes};
    sigaltstack(&own, &before);
  }
  ~SignalStack() { sigaltstack(&before, nullptr); }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;

private:
  static constexpr size_t bytes = 128 << 10;
  std::unique_ptr<char[]> memory = std::make_unique_for_overwrite<char[]>(bytes);
  stack_t before{};
};

bool enableRecovery() {
  llvm::CrashRecoveryContext::Enable();
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  return sigaction(SIGSEGV, &action, nullptr) == 0;
}

} // namespace

bool runsWithoutCrash(llvm::function_ref<void()> work) {
  [[maybe_unused]] static const bool isEnabled = enableRecovery();
  thread_local const SignalStack stack;
  return llvm::CrashRecoveryContext().RunSafely(work);
}

#endif

} // namespace patois
