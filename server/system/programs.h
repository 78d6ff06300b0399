// Finding another program, and reading how it ended.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace patois::system {

/// A name without a folder is looked for on `PATH` alone. Windows would try the current folder first, which may be a
/// stranger's project.
std::optional<std::string> findProgram(llvm::StringRef name);

struct Exit {
  enum Kind : uint8_t { Returned, Crashed, Killed, TimedOut, NeverStarted };
  Kind kind = Returned;
  /// Such as "status 1", "signal 11" or "exception 0xC0000005", or why it never started.
  std::string cause;
};

/// From what libuv reports.
Exit exitOf(int64_t status, int signal);

} // namespace patois::system
