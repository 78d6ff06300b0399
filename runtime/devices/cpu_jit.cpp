#include "runtime/devices/cpu_jit.h"

#include "compiler/targets/cpu/compile.h"

#include <llvm/ADT/APFloat.h>

#include <cmath>
#include <cstring>
#include <vector>

// What `cpu::transcendental` may ask SLEEF for.
#define POWERS(X) X(pow) X(exp) X(exp2) X(log) X(log2) X(log10)
#define CIRCULAR(X) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(atan2)
#define HYPERBOLIC(X) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh)
#define TRANSCENDENTALS(X) POWERS(X) CIRCULAR(X) HYPERBOLIC(X)
#if defined(__x86_64__) || defined(_M_X64)
#define IS_X86
#define WIDTHS(X, name) X(name##f4) X(name##f8) X(name##f16) X(name##d2) X(name##d4) X(name##d8)
#else
#define WIDTHS(X, name) X(name##f4) X(name##d2)
#endif

// Only their addresses are needed. SLEEF's header hides those that this file's instruction set cannot call.
#define DECLARE(name) extern "C" void Sleef_##name##_u10();
#define DECLARE_ALL(name) DECLARE(name) DECLARE(name##f) WIDTHS(DECLARE, name)
TRANSCENDENTALS(DECLARE_ALL)

#ifdef _WIN32
// From the compiler's own library, for frames that are larger than a page.
#ifdef _MSC_VER
#define PROBE_STACK __chkstk
#else
#define PROBE_STACK ___chkstk_ms
#endif
extern "C" void PROBE_STACK();
#endif

namespace patois::devices {
namespace {

struct Function {
  const char* name;
  void (*address)();
};

template <typename Type>
Function function(const char* name, Type* address) {
  return {name, reinterpret_cast<void (*)()>(address)};
}

#ifdef IS_X86
// Conversions for which the host may have no instruction, and an older compiler's library no function. A half is passed
// in the low bits of a register for floats.
template <typename Real>
float toHalf(Real value) {
  llvm::APFloat number(value);
  bool isInexact = false;
  number.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return number.bitcastToAPInt().zext(32).bitsToFloat();
}

float fromHalf(float bits) {
  return llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt::floatToBits(bits).trunc(16)).convertToFloat();
}
#endif

#ifdef _WIN32
/// On other systems the JIT finds these in the process.
void addSystemFunctions(std::vector<Function>& functions) {
  // SLEEF's scalars are faster than MinGW's, and accurate for large arguments too.
#define SCALARS(name) {#name, Sleef_##name##_u10}, {#name "f", Sleef_##name##f_u10},
  functions.insert(functions.end(), {TRANSCENDENTALS(SCALARS)});

#define ONE(name) function<double(double)>(#name, name), function<float(float)>(#name "f", name##f)
#define TWO(name) function<double(double, double)>(#name, name), function<float(float, float)>(#name "f", name##f)
  functions.insert(functions.end(), {ONE(floor),
                                     ONE(ceil),
                                     ONE(trunc),
                                     ONE(round),
                                     ONE(rint),
                                     ONE(nearbyint),
                                     TWO(fmod),
                                     TWO(fmin),
                                     TWO(fmax),
                                     function<double(double, double, double)>("fma", fma),
                                     function("fmaf", fmaf),
                                     function<double(double, int)>("ldexp", ldexp),
                                     function("memcpy", memcpy),
                                     function("memmove", memmove),
                                     function("memset", memset),
                                     {"__chkstk", PROBE_STACK},
                                     {"___chkstk_ms", PROBE_STACK}});
}
#endif

std::vector<Function> outsideFunctions() {
#define VECTOR(name) {"Sleef_" #name "_u10", Sleef_##name##_u10},
#define VECTORS(name) WIDTHS(VECTOR, name)
  std::vector<Function> functions{TRANSCENDENTALS(VECTORS)};
#ifdef IS_X86
  functions.insert(functions.end(), {function("__truncsfhf2", toHalf<float>), function("__truncdfhf2", toHalf<double>),
                                     function("__extendhfsf2", fromHalf)});
#endif
#ifdef _WIN32
  addSystemFunctions(functions);
#endif
  return functions;
}

} // namespace

llvm::Error createJit(LLVMOrcLLJITRef& jit) {
  LLVMOrcJITTargetMachineBuilderRef machine = nullptr;
  if (llvm::Error error = llvm::unwrap(LLVMOrcJITTargetMachineBuilderDetectHost(&machine)))
    return error;
  LLVMOrcJITTargetMachineBuilderSetTargetTriple(machine, cpu::hostTriple().c_str());
  LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
  LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder, machine);
  if (llvm::Error error = llvm::unwrap(LLVMOrcCreateLLJIT(&jit, builder)))
    return error;

  constexpr LLVMJITSymbolFlags flags{LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable, 0};
  std::vector<LLVMOrcCSymbolMapPair> symbols;
  for (const auto [name, address] : outsideFunctions())
    symbols.push_back({LLVMOrcLLJITMangleAndIntern(jit, name), {reinterpret_cast<uintptr_t>(address), flags}});
  return llvm::unwrap(
      LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit), LLVMOrcAbsoluteSymbols(symbols.data(), symbols.size())));
}

} // namespace patois::devices
