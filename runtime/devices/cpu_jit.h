// The JIT that links a kernel's machine code, and the functions outside it that the code may call.
#pragma once

#include <llvm-c/LLJIT.h>
#include <llvm/Support/Error.h>

namespace patois::devices {

llvm::Error createJit(LLVMOrcLLJITRef& jit);

} // namespace patois::devices
