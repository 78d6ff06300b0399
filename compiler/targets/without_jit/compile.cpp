// The CPU target of a build without LLVM's code generator.
#include "compiler/targets/cpu/compile.h"

namespace patois::cpu {

unsigned chooseLanes(const flat::Kernel& /*kernel*/, unsigned /*most*/) { return 1; }

llvm::Expected<std::string> compile(const flat::Kernel& /*kernel*/, unsigned /*lanes*/, Output /*output*/,
                                    bool /*optimizes*/) {
  return llvm::createStringError("this build of patois has no code generator for the CPU");
}

} // namespace patois::cpu
