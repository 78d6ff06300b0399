// Builds LLVM IR in which a value is a scalar when all lanes agree, and a vector when they may not.
#pragma once

#include "compiler/targets/flat/kernel.h"

#include <llvm-c/Core.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::cpu {

using Ref = LLVMValueRef;

/// The floats in one of this host's vector registers.
unsigned registerLanes();

class Code {
public:
  /// Starts the body of a declared function.
  Code(LLVMModuleRef module, Ref function, unsigned lanes);
  ~Code();
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  static LLVMTypeRef typeOf(LLVMContextRef context, flat::Type type, unsigned width);
  LLVMTypeRef typeOf(flat::Type type, bool varies = false) const { return typeOf(context, type, varies ? lanes : 1); }
  static bool varies(Ref value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind; }

  Ref constant(flat::Type type, int64_t bits) const;
  /// 0, step, 2 * step, and so on.
  Ref ramp(flat::Type type, int64_t step) const;
  Ref spread(Ref value);
  Ref spreadIf(bool condition, Ref value) { return condition ? spread(value) : value; }
  Ref lane(Ref value, Ref index) { return varies(value) ? LLVMBuildExtractElement(builder, value, index, "") : value; }
  /// `count` consecutive lanes of the two vectors joined.
  Ref shuffle(Ref left, Ref right, unsigned first, unsigned count);
  /// A mask as an integer.
  Ref bitsOf(Ref mask) { return LLVMBuildBitCast(builder, mask, LLVMIntTypeInContext(context, lanes), ""); }
  Ref any(Ref mask);
  Ref binary(LLVMOpcode opcode, Ref left, Ref right);
  Ref compare(LLVMIntPredicate predicate, Ref left, Ref right);
  Ref select(Ref condition, Ref then, Ref otherwise);
  Ref offset(Ref address, Ref bytes);
  Ref load(LLVMTypeRef type, Ref address, unsigned alignment, bool isConstant = false);
  void store(Ref address, Ref value, unsigned alignment);

  /// Storage for one value of LLVM's, which its passes turn into registers.
  Ref slot(LLVMTypeRef type);
  Ref get(Ref slot) { return LLVMBuildLoad2(builder, LLVMGetAllocatedType(slot), slot, ""); }
  void set(Ref slot, Ref value);

  Ref call(Ref callee, llvm::ArrayRef<Ref> arguments);
  Ref intrinsic(llvm::StringRef name, llvm::ArrayRef<LLVMTypeRef> overloads, llvm::ArrayRef<Ref> arguments);
  /// A function of the host's whose result has the type of its arguments and depends on nothing else.
  Ref pure(const std::string& name, llvm::ArrayRef<Ref> arguments);
  static void addAttribute(Ref function, llvm::StringRef name, uint64_t value = 0);

  LLVMBasicBlockRef newBlock() { return LLVMAppendBasicBlockInContext(context, function, ""); }
  void moveTo(LLVMBasicBlockRef block) { LLVMPositionBuilderAtEnd(builder, block); }
  void jump(LLVMBasicBlockRef block) { LLVMBuildBr(builder, block); }
  /// Goes on in a new block if the condition holds.
  void continueIf(Ref condition, LLVMBasicBlockRef otherwise);
  void choose(Ref condition, llvm::function_ref<void()> then, llvm::function_ref<void()> otherwise);
  /// For each 64-bit index below a count that is not 0.
  void repeat(uint64_t count, llvm::function_ref<void(Ref)> body);

  LLVMModuleRef module;
  LLVMContextRef context;
  Ref function;
  LLVMBuilderRef builder;
  const unsigned lanes;

private:
  LLVMBuilderRef prologue;
};

} // namespace patois::cpu
