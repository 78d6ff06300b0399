// Fuzzes the reader of `.npy` files.
#include "runtime/data/npy.h"

#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  const std::string path = "fuzzed-" + std::to_string(llvm::sys::Process::getProcessId()) + ".npy";
  std::error_code error;
  llvm::raw_fd_ostream(path, error).write(reinterpret_cast<const char*>(bytes), size);
  llvm::consumeError(patois::data::readNpy(path).takeError());
  return 0;
}
