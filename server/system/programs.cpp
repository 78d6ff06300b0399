#include "server/system/programs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <uv.h>

namespace patois::system {

std::optional<std::string> findProgram(llvm::StringRef name) {
  const std::string path = llvm::sys::Process::GetEnv("PATH").value_or("");
  llvm::SmallVector<llvm::StringRef> folders;
  llvm::StringRef(path).split(folders, llvm::sys::EnvPathSeparator, -1, /*KeepEmpty=*/false);

  const auto found = llvm::sys::findProgramByName(name, folders);
  return found ? std::optional(*found) : std::nullopt;
}

Exit exitOf(int64_t status, int signal) {
  // Windows has no signals. There a crash leaves its exception's code as the status.
  constexpr int64_t firstException = 0xC0000000;
  constexpr int64_t lastException = 0xCFFFFFFF;
  if (status >= firstException && status <= lastException)
    return {Exit::Crashed, "exception 0x" + llvm::utohexstr(status)};
  if (signal != 0)
    return {signal == SIGKILL || signal == SIGTERM ? Exit::Killed : Exit::Crashed, "signal " + std::to_string(signal)};
  return {Exit::Returned, "status " + std::to_string(status)};
}

} // namespace patois::system
