# Included in LLVM's project. Most of its build is spent parsing the same headers, so they are precompiled: one set for
# each layer, of headers that the layer includes anyway.
function(precompile_headers)
  set(support llvm/ADT/APFloat.h llvm/ADT/ArrayRef.h llvm/ADT/BitVector.h llvm/ADT/DenseSet.h llvm/ADT/MapVector.h
      llvm/ADT/SetVector.h llvm/ADT/SmallPtrSet.h llvm/ADT/SmallSet.h llvm/ADT/SmallString.h llvm/ADT/Statistic.h
      llvm/ADT/StringExtras.h llvm/ADT/StringMap.h llvm/Support/CommandLine.h llvm/Support/Error.h
      llvm/Support/FormatVariadic.h llvm/Support/raw_ostream.h chrono map set unordered_map)
  set(ir ${support} llvm/IR/Dominators.h llvm/IR/IRBuilder.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h
      llvm/IR/PassManager.h llvm/IR/PatternMatch.h llvm/Analysis/AliasAnalysis.h llvm/Analysis/LoopInfo.h
      llvm/Analysis/ScalarEvolution.h llvm/Analysis/TargetLibraryInfo.h llvm/Analysis/TargetTransformInfo.h
      llvm/Analysis/ValueTracking.h)
  set(machine ${ir} llvm/CodeGen/LiveIntervals.h llvm/CodeGen/MachineFrameInfo.h llvm/CodeGen/MachineFunctionPass.h
      llvm/CodeGen/MachineInstrBuilder.h llvm/CodeGen/MachineRegisterInfo.h llvm/CodeGen/TargetInstrInfo.h
      llvm/CodeGen/TargetLowering.h llvm/Target/TargetMachine.h)
  set(jit ${support} llvm/ExecutionEngine/JITLink/JITLink.h llvm/ExecutionEngine/Orc/Core.h)

  set(support_libraries BinaryFormat DebugInfoCodeView DebugInfoDWARF DebugInfoMSF DebugInfoPDB MC MCParser Object Option
      ProfileData Remarks RuntimeDyld Symbolize TextAPI X86Desc)
  set(ir_libraries Analysis AggressiveInstCombine AsmParser BitReader BitWriter Core Coroutines InstCombine
      Instrumentation ipo Linker ObjCARCOpts Passes ScalarOpts TransformUtils Vectorize)
  set(machine_libraries CodeGen AsmPrinter GlobalISel SelectionDAG X86CodeGen)
  set(jit_libraries OrcJIT JITLink)

  foreach(layer support ir machine jit)
    list(TRANSFORM ${layer} REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
    list(TRANSFORM ${layer}_libraries PREPEND LLVM)
    file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${layer}_headers OBJECT ${CMAKE_BINARY_DIR}/empty.cpp)
    llvm_update_compile_flags(${layer}_headers)
    target_precompile_headers(${layer}_headers PRIVATE ${${layer}})
    add_dependencies(${layer}_headers intrinsics_gen vt_gen)
    foreach(library ${${layer}_libraries})
      target_precompile_headers(${library} REUSE_FROM ${layer}_headers)
    endforeach()
  endforeach()
endfunction()

cmake_language(DEFER CALL precompile_headers)
