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

void fenceSides(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef select) {
  LLVMTypeRef reals = realsLike(LLVMTypeOf(select));
  if (!reals)
    return;

  constexpr llvm::StringLiteral name = "llvm.arithmetic.fence";
  LLVMPositionBuilderBefore(builder, select);
  for (const unsigned side : {1, 2}) {
    LLVMValueRef value = LLVMGetOperand(select, side);
    if (!mayMergeBits(value))
      continue;
    LLVMValueRef fence =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name.data(), name.size()), &reals, 1);
    value = LLVMBuildBitCast(builder, value, reals, "");
    value = LLVMBuildCall2(builder, LLVMGlobalGetValueType(fence), fence, &value, 1, "");
    LLVMSetOperand(select, side, LLVMBuildBitCast(builder, value, LLVMTypeOf(select), ""));
  }
}

} // namespace

void fenceBlends(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
      for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst; inst = LLVMGetNextInstruction(inst))
        if (LLVMIsASelectInst(inst))
          fenceSides(module, builder, inst);
  LLVMDisposeBuilder(builder);
}

} // namespace patois::cpu
