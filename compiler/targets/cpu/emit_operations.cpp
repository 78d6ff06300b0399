// Intrinsics as LLVM instructions and LLVM intrinsics.
#include "compiler/targets/cpu/emitter.h"
#include "compiler/targets/cpu/transcendentals.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace patois::cpu {

using namespace flat;
using ir::Intrinsic;

namespace {

/// A vector of reals as integers. LLVM's own saturating conversion takes the lanes one by one.
Ref saturated(Code& code, Type to, Type from, Ref value) {
  const auto is = [&](LLVMRealPredicate how, double bound) {
    return LLVMBuildFCmp(code.builder, how, value, code.spread(code.constant(from, llvm::bit_cast<int64_t>(bound))),
                         "");
  };
  const unsigned bits = 8 * bytesOf(to) - (isSigned(to) ? 1 : 0);
  const double beyond = std::ldexp(1.0, static_cast<int>(bits));
  const auto most = static_cast<int64_t>(llvm::maskTrailingOnes<uint64_t>(bits));

  Ref whole = LLVMBuildCast(code.builder, isSigned(to) ? LLVMFPToSI : LLVMFPToUI, value, code.typeOf(to, true), "");
  whole = code.select(is(LLVMRealOGE, beyond), code.constant(to, most), LLVMBuildFreeze(code.builder, whole, ""));
  if (!isSigned(to))
    return code.select(is(LLVMRealULT, 0), code.constant(to, 0), whole);
  whole = code.select(is(LLVMRealOLT, -beyond), code.constant(to, ~most), whole);
  return code.select(is(LLVMRealUNO, 0), code.constant(to, 0), whole);
}

} // namespace

Ref FunctionEmitter::intrinsic(const Inst& inst) {
  auto operands = llvm::map_to_vector(inst.operands, [&](ValueId id) { return valueOf(id); });
  switch (inst.intrinsic) {
  case Intrinsic::Barrier: suspend(false); return nullptr;
  case Intrinsic::Fence: LLVMBuildFence(code.builder, LLVMAtomicOrderingSequentiallyConsistent, 0, ""); return nullptr;
  case Intrinsic::WaveLaneIndex: return code.ramp(Type::UInt32, 1);
  case Intrinsic::WaveLaneCount: return code.constant(Type::UInt32, code.lanes);
  case Intrinsic::WaveBallot: {
    Ref bits = mask ? code.bitsOf(code.binary(LLVMAnd, mask, operands[0])) : operands[0];
    return LLVMBuildZExt(code.builder, bits, code.typeOf(Type::UInt32), "");
  }
  case Intrinsic::WaveReadLane: {
    Ref source = code.binary(LLVMAnd, operands[1], code.constant(Type::UInt32, code.lanes - 1));
    if (!Code::varies(source))
      return code.lane(operands[0], source);
    Ref result = LLVMGetPoison(code.typeOf(Type::UInt32, true));
    for (unsigned i = 0; i < code.lanes; ++i) {
      Ref index = code.constant(Type::UInt32, i);
      result =
          LLVMBuildInsertElement(code.builder, result, code.lane(operands[0], code.lane(source, index)), index, "");
    }
    return result;
  }
  case Intrinsic::Select: return code.select(operands[0], operands[1], operands[2]);
  case Intrinsic::Convert: return convert(typeOf(inst.results[0]), typeOf(inst.operands[0]), operands[0]);
  case Intrinsic::BitCast:
    return LLVMBuildBitCast(code.builder, operands[0], code.typeOf(typeOf(inst.results[0]), Code::varies(operands[0])),
                            "");
  default: break;
  }
  if (ir::infoOf(inst.intrinsic).effect == ir::Effect::Writes)
    return atomic(inst);
  if (llvm::any_of(operands, Code::varies))
    for (Ref& operand : operands)
      operand = code.spread(operand);
  return arithmetic(inst.intrinsic, typeOf(inst.operands[0]), operands);
}

Ref FunctionEmitter::arithmetic(Intrinsic which, Type type, llvm::ArrayRef<Ref> operands) {
  LLVMTypeRef shape = LLVMTypeOf(operands[0]);
  const auto binary = [&](LLVMOpcode real, LLVMOpcode withSign, LLVMOpcode withoutSign) {
    Ref result = code.binary(isReal(type) ? real : isSigned(type) ? withSign : withoutSign, operands[0], operands[1]);
    if (parent.kernel.isFast && isReal(type) && LLVMIsAInstruction(result))
      LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
    return result;
  };
  const auto compare = [&](LLVMRealPredicate real, LLVMIntPredicate withSign, LLVMIntPredicate withoutSign) {
    return isReal(type) ? LLVMBuildFCmp(code.builder, real, operands[0], operands[1], "")
                        : code.compare(isSigned(type) ? withSign : withoutSign, operands[0], operands[1]);
  };
  const auto divide = [&](LLVMOpcode real, LLVMOpcode withSign, LLVMOpcode withoutSign) {
    if (isReal(type) || !Code::varies(operands[1]) || LLVMIsConstant(operands[1]) != 0)
      return binary(real, withSign, withoutSign);
    // An inactive lane may hold anything, and must not fault.
    Ref divisor = LLVMBuildFreeze(code.builder, operands[1], "");
    Ref isSafe = code.binary(LLVMAnd, mask, code.compare(LLVMIntNE, divisor, code.constant(type, 0)));
    return code.binary(isSigned(type) ? withSign : withoutSign, operands[0],
                       code.select(isSafe, divisor, code.constant(type, 1)));
  };
  switch (which) {
  case Intrinsic::Add: return binary(LLVMFAdd, LLVMAdd, LLVMAdd);
  case Intrinsic::Subtract: return binary(LLVMFSub, LLVMSub, LLVMSub);
  case Intrinsic::Multiply: return binary(LLVMFMul, LLVMMul, LLVMMul);
  case Intrinsic::Divide: return divide(LLVMFDiv, LLVMSDiv, LLVMUDiv);
  case Intrinsic::Remainder: return divide(LLVMFRem, LLVMSRem, LLVMURem);
  case Intrinsic::Negate: return LLVMBuildFNeg(code.builder, operands[0], "");
  case Intrinsic::ShiftLeft: return code.binary(LLVMShl, operands[0], operands[1]);
  case Intrinsic::ShiftRight: return code.binary(isSigned(type) ? LLVMAShr : LLVMLShr, operands[0], operands[1]);
  case Intrinsic::BitAnd: return code.binary(LLVMAnd, operands[0], operands[1]);
  case Intrinsic::BitOr: return code.binary(LLVMOr, operands[0], operands[1]);
  case Intrinsic::BitXor: return code.binary(LLVMXor, operands[0], operands[1]);
  case Intrinsic::Less: return compare(LLVMRealOLT, LLVMIntSLT, LLVMIntULT);
  case Intrinsic::Greater: return compare(LLVMRealOGT, LLVMIntSGT, LLVMIntUGT);
  case Intrinsic::LessEqual: return compare(LLVMRealOLE, LLVMIntSLE, LLVMIntULE);
  case Intrinsic::GreaterEqual: return compare(LLVMRealOGE, LLVMIntSGE, LLVMIntUGE);
  case Intrinsic::Equal: return compare(LLVMRealOEQ, LLVMIntEQ, LLVMIntEQ);
  case Intrinsic::NotEqual: return compare(LLVMRealUNE, LLVMIntNE, LLVMIntNE);
  case Intrinsic::CountBits: return code.intrinsic("llvm.ctpop", {shape}, operands);
  case Intrinsic::ReverseBits: return code.intrinsic("llvm.bitreverse", {shape}, operands);
  case Intrinsic::CountLeadingZeros:
    return code.intrinsic("llvm.ctlz", {shape}, {operands[0], code.constant(Type::Bool, 0)});
  default: break;
  }
  if (ir::familyOf(which) == ir::Family::Transcendental)
    return transcendental(code, which, operands, !function.isLarge());
  return code.intrinsic(ir::infoOf(which).llvm, {shape}, operands);
}

Ref FunctionEmitter::convert(Type to, Type from, Ref value) {
  LLVMTypeRef result = code.typeOf(to, Code::varies(value));
  if (isAddress(from))
    return isAddress(to) ? value : LLVMBuildPtrToInt(code.builder, value, result, "");
  if (isAddress(to))
    return LLVMBuildIntToPtr(code.builder, value, result, "");
  // Without the fence LLVM would compute in halves again, a lane at a time.
  if (from == Type::Half && Code::varies(value))
    return code.intrinsic("llvm.arithmetic.fence", {result}, {LLVMBuildFPCast(code.builder, value, result, "")});
  if (isReal(from) && isReal(to))
    return LLVMBuildFPCast(code.builder, value, result, "");
  if (isReal(from) && Code::varies(value))
    return saturated(code, to, from, value);
  if (isReal(from))
    return code.intrinsic(isSigned(to) ? "llvm.fptosi.sat" : "llvm.fptoui.sat", {result, LLVMTypeOf(value)}, {value});
  if (isReal(to))
    return LLVMBuildCast(code.builder, isSigned(from) ? LLVMSIToFP : LLVMUIToFP, value, result, "");
  return LLVMBuildIntCast2(code.builder, value, result, isSigned(from) ? 1 : 0, "");
}

} // namespace patois::cpu
