#include "compiler/targets/cpu/blends.h"

#include <llvm-c/Core.h>
#include <llvm/ADT/StringRef.h>

namespace patois::cpu {

namespace {

/// The real of the same width, for a vector of the widths that `vpternlog` can mask. Null for any other type.
LLVMTypeRef realsLike(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
    return nullptr;
  LLVMTypeRef element = LLVMGetElementType(type);
  const LLVMTypeKind kind = LLVMGetTypeKind(element);
  if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
    return type;

  const unsigned width = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(element) : 0;
  if (width != 32 && width != 64)
    return nullptr;
  LLVMContextRef context = LLVMGetTypeContext(type);
  LLVMTypeRef real = width == 32 ? LLVMFloatTypeInContext(context) : LLVMDoubleTypeInContext(context);
  return LLVMVectorType(real, LLVMGetVectorSize(type));
}

/// The code generator makes merges of bits from many operations, so this lists those that it never does from.
bool mayMergeBits(LLVMValueRef value) {
  if (!LLVMIsAInstruction(value))
    return false;
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMPHI:
  case LLVMLoad:
  case LLVMSelect:
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv: return false;
  default: return true;
  }
}

/// The sides are the operand at `first` and the next.
void fenceSides(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef choice, unsigned first) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(choice, first));
  LLVMTypeRef reals = realsLike(type);
  if (!reals || LLVMIsUndef(LLVMGetOperand(choice, first + 1)) != 0)
    return;

  constexpr llvm::StringLiteral name = "llvm.arithmetic.fence";
  LLVMPositionBuilderBefore(builder, choice);
  for (const unsigned side : {first, first + 1}) {
    LLVMValueRef value = LLVMGetOperand(choice, side);
    if (!mayMergeBits(value))
      continue;
    LLVMValueRef fence =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name.data(), name.size()), &reals, 1);
    value = LLVMBuildBitCast(builder, value, reals, "");
    value = LLVMBuildCall2(builder, LLVMGlobalGetValueType(fence), fence, &value, 1, "");
    LLVMSetOperand(choice, side, LLVMBuildBitCast(builder, value, type, ""));
  }
}

} // namespace

void fenceBlends(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
      for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst; inst = LLVMGetNextInstruction(inst))
        // A choice whose lanes are constant has become a shuffle.
        if (const bool isSelect = LLVMIsASelectInst(inst); isSelect || LLVMIsAShuffleVectorInst(inst))
          fenceSides(module, builder, inst, isSelect ? 1 : 0);
  LLVMDisposeBuilder(builder);
}

} // namespace patois::cpu
