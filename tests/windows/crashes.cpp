// Crashes in each way under the guard that the server and the CPU use, twice, and must live. It has no GoogleTest, so
// that it builds for Windows too.
#include "analysis/base/crash_guard.h"

#include <llvm/Support/raw_ostream.h>

#include <cstdlib>
#include <stdexcept>

namespace {

int* volatile nowhere = nullptr;

void throwAndCatch() {
  try {
    throw std::runtime_error("not a crash");
  } catch (const std::exception& error) {
    llvm::nulls() << error.what();
  }
}

int descend(int depth) {
  const volatile int kept = depth;
  return nowhere ? 0 : descend(depth + 1) + kept;
}

struct Case {
  const char* name;
  void (*work)();
  bool survives;
};

constexpr Case cases[] = {
    {"a bad pointer", [] { *nowhere = 1; }, false},
    {"an exception that is caught", throwAndCatch, true},
    {"abort", [] { std::abort(); }, false},
    {"a crash under an inner guard", [] { patois::runsWithoutCrash([] { *nowhere = 1; }); }, true},
    {"a full stack", [] { descend(0); }, false},
};

} // namespace

int main() {
  int failures = 0;
  for (int round = 0; round < 2; ++round)
    for (const Case& each : cases)
      if (patois::runsWithoutCrash(each.work) != each.survives) {
        llvm::errs() << "wrong for " << each.name << "\n";
        ++failures;
      }
  return failures;
}
