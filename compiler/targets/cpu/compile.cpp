#include "compiler/targets/cpu/compile.h"

#include "compiler/targets/cpu/blends.h"
#include "compiler/targets/cpu/emitter.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

// LLVM is built without ASan, but may be linked to our copy of its allocator, which poisons what LLVM then uses.
extern "C" const char* __asan_default_options() { return "allow_user_poisoning=0"; }

namespace patois::cpu {

namespace {

std::string take(char* message) {
  std::string text = message ? message : "";
  LLVMDisposeMessage(message);
  return text;
}

llvm::Expected<LLVMTargetMachineRef> hostMachine(bool optimizes) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  const std::string triple = hostTriple();
  LLVMTargetRef target = nullptr;
  if (char* message = nullptr; LLVMGetTargetFromTriple(triple.c_str(), &target, &message) != 0)
    return llvm::createStringError(take(message));
  return LLVMCreateTargetMachine(
      target, triple.c_str(), take(LLVMGetHostCPUName()).c_str(), take(LLVMGetHostCPUFeatures()).c_str(),
      optimizes ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
}

/// The code comes inlined, folded and vectorised, so the rest of LLVM's usual passes would only take time.
std::string pipelineFor(const flat::Kernel& kernel, bool optimizes) {
  std::string passes = "no-op-module";
  if (optimizes)
    passes = "function(sroa,early-cse,simplifycfg),cgscc(inline),function(sroa,early-cse<memssa>,"
             "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),adce),globaldce";
  return kernel.hasBarriers ? passes + ",coro-early,cgscc(coro-split),coro-cleanup,function(simplifycfg)" : passes;
}

/// Finding registers takes time in proportion to blocks times values.
bool hasManyBlocks(Ref function) {
  constexpr unsigned mostBlocks = 4000;
  return LLVMCountBasicBlocks(function) > mostBlocks;
}

/// Choosing x86's instructions for a block's scalar integers takes time in proportion to their number squared.
bool hasLongRunOfIntegers(Ref function) {
  constexpr unsigned mostOperations = 2500;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
    unsigned count = 0;
    for (Ref inst = LLVMGetFirstInstruction(block); inst; inst = LLVMGetNextInstruction(inst))
      if (LLVMIsABinaryOperator(inst) && LLVMGetTypeKind(LLVMTypeOf(inst)) == LLVMIntegerTypeKind &&
          ++count > mostOperations)
        return true;
  }
  return false;
}

/// For functions that it would take many seconds to optimise.
void leaveAlone(LLVMModuleRef module, bool (*isHuge)(Ref)) {
  for (Ref function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
    if (isHuge(function)) {
      Code::addAttribute(function, "noinline");
      Code::addAttribute(function, "optnone");
    }
}

/// Splitting a coroutine makes two more whole copies of it, for destroying a frame. The host just drops them.
void dropDestructors(LLVMModuleRef module) {
  for (const char* suffix : {".destroy", ".cleanup"})
    if (Ref copy = LLVMGetNamedFunction(module, (std::string(startSymbol) + suffix).c_str())) {
      LLVMReplaceAllUsesWith(copy, LLVMConstNull(LLVMTypeOf(copy)));
      LLVMDeleteFunction(copy);
    }
}

/// It is short, and has nothing that would show how wide a gang is.
bool suitsTwoRegisters(const flat::Kernel& kernel) {
  constexpr size_t mostInstructions = 2000;
  size_t count = 0;
  return !kernel.hasBarriers && !flat::anyInst(kernel, [&](const flat::Inst& inst) {
    const bool isWave = ir::familyOf(inst.intrinsic) == ir::Family::Wave ||
                        inst.intrinsic == ir::Intrinsic::WaveLaneIndex ||
                        inst.intrinsic == ir::Intrinsic::WaveLaneCount;
    return isWave || ++count > mostInstructions;
  });
}

llvm::Error runPasses(LLVMModuleRef module, LLVMTargetMachineRef machine, const char* passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();

  llvm::Error error = llvm::unwrap(LLVMRunPasses(module, passes, machine, options));
  LLVMDisposePassBuilderOptions(options);
  return error;
}

} // namespace

std::string hostTriple() {
  // On Windows too the object is ELF, which the JIT can put at any address.
  llvm::Triple triple(llvm::sys::getProcessTriple());
  if (triple.isOSWindows())
    triple.setObjectFormat(llvm::Triple::ELF);
  return triple.str();
}

std::string hostName() { return take(LLVMGetHostCPUName()) + " " + take(LLVMGetHostCPUFeatures()); }

unsigned chooseLanes(const flat::Kernel& kernel, unsigned most) {
  // With two registers to a value, one's work hides the other's latency. Large code has enough to do, and would only
  // take twice as long to compile.
  unsigned lanes = registerLanes() == 8 && !kernel.hasLargeFunction ? 16 : registerLanes();
  if (registerLanes() == 16 && kernel.threadsInGroup() % 32 == 0 && suitsTwoRegisters(kernel))
    lanes = 32;
  const auto fits = [&] { return kernel.threadsInGroup() >= lanes && kernel.threadBytes * lanes <= mostGangBytes; };
  while (lanes > 8 && !fits())
    lanes /= 2;
  while (most != 0 && lanes > most)
    lanes /= 2;
  return lanes >= 4 && fits() && !kernel.needsPlainThreads ? lanes : 1;
}

llvm::Expected<std::string> compile(const flat::Kernel& kernel, unsigned lanes, Output output, bool optimizes) {
  llvm::Expected<LLVMTargetMachineRef> machine = hostMachine(optimizes);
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
  LLVMSetTarget(module, hostTriple().c_str());
  LLVMSetModuleDataLayout(module, layout);

  ModuleEmitter(module, kernel, lanes).run();
  leaveAlone(module, hasManyBlocks);
  char* message = nullptr;
  const bool isBroken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message) != 0;
  if (const std::string problem = take(message); isBroken)
    return llvm::createStringError("internal error: the generated code is malformed: " + problem);
  if (llvm::Error error = runPasses(module, *machine, pipelineFor(kernel, optimizes).c_str()))
    return error;
  dropDestructors(module);
  fenceBlends(module);
  leaveAlone(module, hasLongRunOfIntegers);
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
