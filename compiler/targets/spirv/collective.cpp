// What involves other threads: atomics, barriers and waves.
#include "compiler/targets/spirv/printer.h"

namespace patois::spirv {

using ir::Intrinsic;

Word FunctionPrinter::atomic(const ir::Inst& inst) {
  const Scalar scalar = shapeOf(inst.results[0]).scalar;
  const unsigned width = bitWidth(scalar);
  const auto byWidth = [&](Word half, Word single, Word wide) {
    return width == 16 ? half : width == 32 ? single : wide;
  };
  const Entry* instruction = instructionFor(inst);
  const Word opcode = instruction ? instruction->value : spv::OpAtomicLoad;
  if (opcode == spv::OpAtomicFAddEXT) {
    writer.require(byWidth(spv::CapabilityAtomicFloat16AddEXT, spv::CapabilityAtomicFloat32AddEXT,
                           spv::CapabilityAtomicFloat64AddEXT));
    writer.requireExtension("SPV_EXT_shader_atomic_float_add");
  } else if (opcode == spv::OpAtomicFMinEXT || opcode == spv::OpAtomicFMaxEXT) {
    writer.require(byWidth(spv::CapabilityAtomicFloat16MinMaxEXT, spv::CapabilityAtomicFloat32MinMaxEXT,
                           spv::CapabilityAtomicFloat64MinMaxEXT));
  } else if (!isReal(scalar) && width == 64) {
    writer.require(spv::CapabilityInt64Atomics);
  } else if (!isReal(scalar) && width < 32) {
    parent.unsupported(place, "an atomic operation on an integer of fewer than 32 bits");
  }
  const bool isShared = storages.lookup(inst.operands[0]) == spv::StorageClassWorkgroup;
  const Word relaxed = parent.word(spv::MemorySemanticsMaskNone);
  Words words = {id(inst.operands[0]), parent.word(isShared ? spv::ScopeWorkgroup : spv::ScopeDevice), relaxed};
  if (opcode == spv::OpAtomicCompareExchange)
    words.append({relaxed, id(inst.operands[2])});
  if (opcode != spv::OpAtomicLoad)
    words.push_back(id(inst.operands[1]));
  return emit(opcode, resultType(inst), words);
}

void FunctionPrinter::barrier(int64_t options) {
  const bool ordersDevice = (options & ir::OrdersDevice) != 0;
  Word semantics = 0;
  if (ordersDevice)
    semantics |= spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsImageMemoryMask;
  if ((options & ir::OrdersGroupShared) != 0)
    semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
  const Word scope = parent.word(ordersDevice     ? spv::ScopeDevice
                                 : semantics != 0 ? spv::ScopeWorkgroup
                                                  : spv::ScopeInvocation);
  const Word order = parent.word(semantics == 0 ? 0 : semantics | spv::MemorySemanticsAcquireReleaseMask);
  if ((options & ir::WaitsForWave) != 0)
    writer.require(spv::CapabilityGroupNonUniform);
  if ((options & (ir::WaitsForGroup | ir::WaitsForWave)) != 0)
    add(spv::OpControlBarrier,
        {parent.word((options & ir::WaitsForGroup) != 0 ? spv::ScopeWorkgroup : spv::ScopeSubgroup), scope, order});
  else
    add(spv::OpMemoryBarrier, {scope, order});
}

Word FunctionPrinter::wave(const ir::Inst& inst) {
  Words words = idsOf(inst.operands);
  words.insert(words.begin(), parent.word(spv::ScopeSubgroup));
  if (inst.intrinsic == Intrinsic::QuadReadLane && !parent.constants.contains(words[2]) && writer.minorVersion < 5)
    parent.unsupported(place, "a lane of a quad that is not constant, before version 1.5,");
  if (inst.intrinsic != Intrinsic::WaveFold)
    return emit(findKind("Op")->find(ir::infoOf(inst.intrinsic).spirv)->value, resultType(inst), words);

  // By `ir::Fold`, for reals, signed and unsigned integers.
  constexpr spv::Op opcodes[][3] = {
      {spv::OpGroupNonUniformFAdd, spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformIAdd},
      {spv::OpGroupNonUniformFMul, spv::OpGroupNonUniformIMul, spv::OpGroupNonUniformIMul},
      {spv::OpGroupNonUniformFMin, spv::OpGroupNonUniformSMin, spv::OpGroupNonUniformUMin},
      {spv::OpGroupNonUniformFMax, spv::OpGroupNonUniformSMax, spv::OpGroupNonUniformUMax},
      {spv::OpNop, spv::OpGroupNonUniformBitwiseAnd, spv::OpGroupNonUniformBitwiseAnd},
      {spv::OpNop, spv::OpGroupNonUniformBitwiseOr, spv::OpGroupNonUniformBitwiseOr},
      {spv::OpNop, spv::OpGroupNonUniformBitwiseXor, spv::OpGroupNonUniformBitwiseXor}};
  const Scalar scalar = shapeOf(inst.results[0]).scalar;
  writer.require(spv::CapabilityGroupNonUniformArithmetic);
  return emit(opcodes[constantOf(inst.operands[0])][isReal(scalar)     ? 0
                                                    : isSigned(scalar) ? 1
                                                                       : 2],
              resultType(inst),
              {words[0],
               constantOf(inst.operands[1]) != 0 ? spv::GroupOperationExclusiveScan : spv::GroupOperationReduce,
               words[3]});
}

} // namespace patois::spirv
