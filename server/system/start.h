// Makes a new process behave alike on every system.
#pragma once

#include <llvm/Support/FileSystem.h>

#include <optional>
#include <string>
#include <vector>

namespace patois::system {

/// What `main` was given, in UTF-8 and with no wildcard expanded.
std::vector<std::string> commandLine(int argc, char** argv);

/// For `patois`: binary streams, a console that takes escape sequences, and no end at a closed pipe.
void prepareCommand();

/// For `patois-worker`. Gives its standard input.
llvm::sys::fs::file_t prepareWorker();

/// What to ask for when a thread needs a stack of this size. Windows would set all of it aside at once, so there the
/// executables' headers give every thread room to grow.
constexpr std::optional<unsigned> stackOf([[maybe_unused]] unsigned bytes) {
#ifdef _WIN32
  return std::nullopt;
#else
  return bytes;
#endif
}

/// The analysis recurses over syntax that may be 1000 levels deep, which is more than a default stack holds.
constexpr std::optional<unsigned> analysisStackSize = stackOf(128U << 20);

} // namespace patois::system
