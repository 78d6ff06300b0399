#include "server/system/programs.h"

#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace patois::system {

std::optional<std::string> findProgram(llvm::StringRef name) {
  const std::string path = llvm::sys::Process::GetEnv("PATH").value_or("");
  llvm::SmallVector<llvm::StringRef> folders;
  llvm::StringRef(path).split(folders, llvm::sys::EnvPathSeparator, -1, /*KeepEmpty=*/false);

  const auto found = llvm::sys::findProgramByName(name, folders);
  return found ? std::optional(*found) : std::nullopt;
}

} // namespace patois::system
