// Runs a program of the user's, which must not outlive the worker.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace patois::worker {

struct Ending {
  enum Kind : uint8_t { NeverStarted, Exited, Crashed, TimedOut };
  Kind kind = NeverStarted;
  int64_t status = 0;
  /// The status or the signal, in words, or what would let it start.
  std::string cause;
};

/// Waits for it, and ends it after `seconds`. Both its outputs go to the file `log`.
Ending runOutsideProgram(llvm::ArrayRef<llvm::StringRef> words, const std::string& log, unsigned seconds);

/// Ends the one that is running, and lets no other start. Any thread may call this, on the way out.
void endOutsidePrograms();

} // namespace patois::worker
