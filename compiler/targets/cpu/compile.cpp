#include "compiler/targets/cpu/compile.h"

#include "compiler/targets/cpu/emitter.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>

namespace patois::cpu {

namespace {

std::string take(char* message) {
  std::string text = message ? message : "";
  LLVMDisposeMessage(message);
  return text;
}

llvm::Expected<LLVMTargetMachineRef> hostMachine() {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  const std::string triple = llvm::sys::getProcessTriple();
  LLVMTargetRef target = nullptr;
  if (char* message = nullptr; LLVMGetTargetFromTriple(triple.c_str(), &target, &message) != 0)
    return llvm::createStringError(take(message));
  return LLVMCreateTargetMachine(target, triple.c_str(), take(LLVMGetHostCPUName()).c_str(),
                                 take(LLVMGetHostCPUFeatures()).c_str(), LLVMCodeGenLevelDefault, LLVMRelocPIC,
                                 LLVMCodeModelSmall);
}

llvm::Error optimize(LLVMModuleRef module, LLVMTargetMachineRef machine) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  // The lanes are the vectors already.
  LLVMPassBuilderOptionsSetLoopVectorization(options, 0);
  LLVMPassBuilderOptionsSetSLPVectorization(options, 0);
  LLVMPassBuilderOptionsSetLoopInterleaving(options, 0);
  llvm::Error error = llvm::unwrap(LLVMRunPasses(module, "default<O2>", machine, options));
  LLVMDisposePassBuilderOptions(options);
  return error;
}

} // namespace

unsigned chooseLanes(const flat::Kernel& kernel) {
  const unsigned lanes = llvm::sys::getHostCPUFeatures().lookup("avx2") ? 8 : 4;
  const bool fits = kernel.threadsInGroup() >= lanes && kernel.threadBytes * lanes <= mostGangBytes;
  return fits && !kernel.needsPlainThreads ? lanes : 1;
}

llvm::Expected<std::string> compile(const flat::Kernel& kernel, unsigned lanes, Output output) {
  llvm::Expected<LLVMTargetMachineRef> machine = hostMachine();
  if (!machine)
    return machine.takeError();
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("kernel", context);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(*machine);
  const auto release = llvm::make_scope_exit([&] {
    LLVMDisposeTargetData(layout);
    LLVMContextDispose(context);
    LLVMDisposeTargetMachine(*machine);
  });
  LLVMSetTarget(module, llvm::sys::getProcessTriple().c_str());
  LLVMSetModuleDataLayout(module, layout);

  ModuleEmitter(module, kernel, lanes).run();
  char* message = nullptr;
  const bool isBroken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message) != 0;
  if (const std::string problem = take(message); isBroken)
    return llvm::createStringError("internal error: the generated code is malformed: " + problem);
  if (llvm::Error error = optimize(module, *machine))
    return error;
  if (output == Output::LlvmText)
    return take(LLVMPrintModuleToString(module));

  LLVMMemoryBufferRef object = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(*machine, module, LLVMObjectFile, &message, &object) != 0)
    return llvm::createStringError(take(message));
  std::string bytes(LLVMGetBufferStart(object), LLVMGetBufferSize(object));
  LLVMDisposeMemoryBuffer(object);
  return bytes;
}

} // namespace patois::cpu
