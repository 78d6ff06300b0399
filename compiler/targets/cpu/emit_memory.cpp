// Memory accesses. Thread storage is interleaved: the scalar at byte n of each lane's lies side by side at byte
// n * lanes, so an access on whose address the lanes agree is one vector access.
#include "compiler/targets/cpu/compile.h"
#include "compiler/targets/cpu/emitter.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::cpu {

using namespace flat;
using ir::Intrinsic;

namespace {

LLVMAtomicRMWBinOp atomicOperation(Intrinsic which, Type type) {
  switch (which) {
  case Intrinsic::AtomicAdd: return isReal(type) ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd;
  case Intrinsic::AtomicMin:
    return isReal(type) ? LLVMAtomicRMWBinOpFMin : isSigned(type) ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpUMin;
  case Intrinsic::AtomicMax:
    return isReal(type) ? LLVMAtomicRMWBinOpFMax : isSigned(type) ? LLVMAtomicRMWBinOpMax : LLVMAtomicRMWBinOpUMax;
  case Intrinsic::AtomicAnd: return LLVMAtomicRMWBinOpAnd;
  case Intrinsic::AtomicOr: return LLVMAtomicRMWBinOpOr;
  case Intrinsic::AtomicXor: return LLVMAtomicRMWBinOpXor;
  default: return LLVMAtomicRMWBinOpXchg;
  }
}

} // namespace

Ref FunctionEmitter::variable(int64_t bytes) {
  Ref storage = code.slot(LLVMArrayType2(code.typeOf(Type::UInt8), bytes * code.lanes));
  LLVMSetAlignment(storage, std::min<unsigned>(8 * code.lanes, frameAlignment));
  return storage;
}

FunctionEmitter::Address FunctionEmitter::addressOf(ValueId id) {
  if (const auto known = addresses.find(id); known != addresses.end())
    return known->second;
  Address address{.all = valueOf(id), .isInterleaved = typeOf(id) == Type::ThreadAddress};
  if (Code::varies(address.all))
    std::tie(address.common, address.agrees) = agreement(address.all);
  return address;
}

/// The value in the first active lane, and whether every active lane has it.
std::pair<Ref, Ref> FunctionEmitter::agreement(Ref value) {
  Ref bits = code.bitsOf(mask);
  Ref first = code.lane(value, code.intrinsic("llvm.cttz", {LLVMTypeOf(bits)}, {bits, code.constant(Type::Bool, 0)}));
  Ref differs = code.any(code.binary(LLVMAnd, mask, code.compare(LLVMIntNE, value, first)));
  return {first, LLVMBuildNot(code.builder, differs, "")};
}

FunctionEmitter::Address FunctionEmitter::advance(Address address, Ref bytes) {
  Ref common = bytes;
  address.stride = 0;
  if (Code::varies(bytes)) {
    Ref agrees = nullptr;
    std::tie(common, agrees) = agreement(bytes);
    address.agrees = address.agrees ? code.binary(LLVMAnd, address.agrees, agrees) : agrees;
    if (!address.common)
      address.common = address.all;
  }
  if (address.common)
    address.common = code.offset(address.common, common);
  address.all = code.offset(address.all, bytes);
  return address;
}

void FunctionEmitter::offset(const Inst& inst) {
  const Address base = addressOf(inst.operands[0]);
  Ref stride = code.constant(Type::Int64, inst.immediates[0] * (base.isInterleaved ? code.lanes : 1));
  Ref bytes = code.binary(LLVMMul, valueOf(inst.operands[1]), stride);
  // Thread storage is small, and lanes of 32 bits are compared at twice the speed.
  if (base.isInterleaved && Code::varies(bytes))
    bytes = LLVMBuildTrunc(code.builder, bytes, code.typeOf(Type::Int32, true), "");
  Address result = advance(base, bytes);
  if (!base.isInterleaved && !base.agrees && Code::varies(bytes) && variant.countsLanes[inst.operands[1].index]) {
    const auto [first, agrees] = agreement(code.binary(LLVMSub, valueOf(inst.operands[1]), code.ramp(Type::Int64, 1)));
    result.areAdjacent = agrees;
    result.first = code.offset(base.all, code.binary(LLVMMul, first, stride));
    result.stride = inst.immediates[0];
  }
  addresses[inst.results[0]] = result;
  values[inst.results[0].index] = result.all;
}

Ref FunctionEmitter::load(Type type, const Address& from, bool isConstant) {
  const auto direct = [&](Ref address) {
    return code.load(code.typeOf(type, from.isInterleaved), address, bytesOf(type), isConstant);
  };
  if (!from.agrees)
    return direct(from.all);
  if (from.stride == bytesOf(type))
    return adjacent(type, from, nullptr);
  Ref result = code.slot(code.typeOf(type, true));
  code.choose(
      from.agrees, [&] { code.set(result, direct(from.common)); },
      [&] { code.set(result, scattered(type, from, nullptr)); });
  return code.get(result);
}

void FunctionEmitter::store(Type type, const Address& to, Ref value) {
  const auto blend = [&](Ref address) {
    code.store(address, code.select(mask, value, code.load(code.typeOf(type, true), address, bytesOf(type))),
               bytesOf(type));
  };
  if (code.lanes == 1 || (!to.isInterleaved && !to.agrees && !Code::varies(value)))
    code.store(to.all, value, bytesOf(type));
  else if (to.stride == bytesOf(type))
    adjacent(type, to, value);
  else if (!to.isInterleaved)
    scattered(type, to, value);
  else if (!to.agrees)
    blend(to.all);
  else
    code.choose(to.agrees, [&] { blend(to.common); }, [&] { scattered(type, to, value); });
}

/// One masked access when the lanes' addresses follow one another, as they do unless their index wraps around.
Ref FunctionEmitter::adjacent(Type type, const Address& address, Ref stored) {
  LLVMTypeRef vector = code.typeOf(type, true);
  Ref alignment = code.constant(Type::UInt32, bytesOf(type));
  Ref result = code.slot(vector);
  const auto together = [&] {
    if (stored)
      code.intrinsic("llvm.masked.store", {vector, LLVMTypeOf(address.first)},
                     {code.spread(stored), address.first, alignment, mask});
    else
      code.set(result, code.intrinsic("llvm.masked.load", {vector, LLVMTypeOf(address.first)},
                                      {address.first, alignment, mask, LLVMConstNull(vector)}));
  };
  code.choose(address.areAdjacent, together, [&] { code.set(result, scattered(type, address, stored)); });
  return code.get(result);
}

/// A gather, or a scatter if there is a value. Most hosts need many instructions for one, so it is kept out of line.
Ref FunctionEmitter::scattered(Type type, const Address& address, Ref stored) {
  LLVMTypeRef vector = code.typeOf(type, true);
  LLVMTypeRef pointers = code.typeOf(Type::Address, true);
  const std::string name = (stored ? "scatter." : "gather.") + std::to_string(static_cast<int>(type));
  Ref helper = LLVMGetNamedFunction(code.module, name.c_str());
  if (!helper) {
    helper = parent.declare(name, vector, {vector, pointers, LLVMTypeOf(mask)});
    Code::addAttribute(helper, "noinline");
    Code inner(code.module, helper, code.lanes);
    Ref value = LLVMGetParam(helper, 0);
    Ref alignment = inner.constant(Type::UInt32, bytesOf(type));
    if (stored)
      inner.intrinsic("llvm.masked.scatter", {vector, pointers},
                      {value, LLVMGetParam(helper, 1), alignment, LLVMGetParam(helper, 2)});
    else
      value = inner.intrinsic("llvm.masked.gather", {vector, pointers},
                              {LLVMGetParam(helper, 1), alignment, LLVMGetParam(helper, 2), value});
    LLVMBuildRet(inner.builder, value);
  }
  Ref each = address.isInterleaved ? code.offset(address.all, code.ramp(Type::Int64, bytesOf(type)))
                                   : code.spread(address.all);
  return code.call(helper, {stored ? code.spread(stored) : LLVMConstNull(vector), each, mask});
}

void FunctionEmitter::fill(const Inst& inst) {
  const int64_t bytes = inst.immediates[0];
  const auto width = static_cast<unsigned>(inst.immediates[1]);
  if (bytes == 0)
    return;
  const Address to = addressOf(inst.operands[0]);
  const Address from = inst.op == Op::Copy ? addressOf(inst.operands[1]) : Address();
  const bool isFull = !mask || mask == LLVMConstAllOnes(LLVMTypeOf(mask));
  if (isFull && !to.agrees && !from.agrees) {
    Ref size = code.constant(Type::UInt64, bytes * code.lanes);
    if (inst.op == Op::Copy)
      LLVMBuildMemCpy(code.builder, to.all, width, from.all, width, size);
    else
      LLVMBuildMemSet(code.builder, to.all, code.constant(Type::UInt8, 0), size, width);
    return;
  }
  const Type type = unsignedType(width);
  code.repeat(bytes / width, [&](Ref index) {
    Ref at = code.binary(LLVMMul, index, code.constant(Type::UInt64, static_cast<int64_t>(width) * code.lanes));
    store(type, advance(to, at), inst.op == Op::Copy ? load(type, advance(from, at)) : code.constant(type, 0));
  });
}

Ref FunctionEmitter::atomic(const Inst& inst) {
  const Type type = typeOf(inst.results[0]);
  const auto inLane = [&](Ref index) {
    const auto operand = [&](size_t number) { return code.lane(valueOf(inst.operands[number]), index); };
    constexpr LLVMAtomicOrdering ordering = LLVMAtomicOrderingMonotonic;
    if (inst.intrinsic != Intrinsic::AtomicCompareExchange)
      return LLVMBuildAtomicRMW(code.builder, atomicOperation(inst.intrinsic, type), operand(0), operand(1), ordering,
                                0);
    Ref outcome = LLVMBuildAtomicCmpXchg(code.builder, operand(0), operand(1), operand(2), ordering, ordering, 0);
    return LLVMBuildExtractValue(code.builder, outcome, 0, "");
  };
  if (code.lanes == 1)
    return inLane(nullptr);
  Ref result = code.slot(code.typeOf(type, true));
  code.set(result, code.constant(type, 0));
  code.repeat(code.lanes, [&](Ref index) {
    const auto run = [&] {
      code.set(result, LLVMBuildInsertElement(code.builder, code.get(result), inLane(index), index, ""));
    };
    code.choose(code.lane(mask, index), run, [] {});
  });
  return code.get(result);
}

} // namespace patois::cpu
