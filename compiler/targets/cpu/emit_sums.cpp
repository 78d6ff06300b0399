// Sums. Lanes that agree on the address add up their terms, and the result waits in the core's `WaitingSums`.
#include "compiler/targets/cpu/compile.h"
#include "compiler/targets/cpu/emitter.h"
#include "compiler/targets/cpu/waiting_sums.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <cstddef>

namespace patois::cpu {

using namespace flat;

namespace {

Ref field(Code& code, Type type, Ref object, size_t offset) {
  Ref address = code.offset(object, code.constant(Type::UInt64, static_cast<int64_t>(offset)));
  return code.load(code.typeOf(type), address, bytesOf(type));
}

void callHost(Code& code, size_t offset, llvm::SmallVector<Ref, 3> arguments) {
  auto types = llvm::map_to_vector(arguments, LLVMTypeOf);
  LLVMTypeRef signature = LLVMFunctionType(LLVMVoidTypeInContext(code.context), types.data(), types.size(), 0);
  Ref call = LLVMBuildCall2(code.builder, signature, field(code, Type::Address, arguments[0], offset), arguments.data(),
                            arguments.size(), "");
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           LLVMCreateEnumAttribute(code.context, LLVMGetEnumAttributeKindForName("cold", 4), 0));
}

Ref numberOf(Code& code, Ref address) {
  return LLVMBuildPtrToInt(code.builder, address, code.typeOf(Type::UInt64, Code::varies(address)), "");
}

LLVMOpcode additionOf(Type type) { return isReal(type) ? LLVMFAdd : LLVMAdd; }

void addToSlot(Code& code, Ref sums, Type type, Ref address, Ref term) {
  const auto number = [&](uint64_t value) { return code.constant(Type::UInt64, static_cast<int64_t>(value)); };
  const Type wide = isReal(type) ? Type::Double : Type::UInt64;
  term = isReal(type) ? LLVMBuildFPCast(code.builder, term, code.typeOf(wide), "")
                      : LLVMBuildIntCast2(code.builder, term, code.typeOf(wide), 0, "");

  Ref place = numberOf(code, address);
  Ref key = code.binary(LLVMOr, place, number(static_cast<uint64_t>(type) << WaitingSums::typeShift));
  Ref index = code.binary(LLVMAnd, code.binary(LLVMLShr, place, number(2)),
                          field(code, Type::UInt64, sums, offsetof(WaitingSums, slotMask)));
  Ref slot = code.offset(field(code, Type::Address, sums, offsetof(WaitingSums, slots)),
                         code.binary(LLVMMul, index, number(sizeof(WaitingSums::Slot))));

  const auto hit = [&] {
    Ref sum = code.offset(slot, number(offsetof(WaitingSums::Slot, sum)));
    code.store(sum, code.binary(additionOf(wide), field(code, wide, sum, 0), term), bytesOf(wide));
  };
  const auto miss = [&] {
    callHost(code, offsetof(WaitingSums, add), {sums, key, LLVMBuildBitCast(code.builder, term, LLVMTypeOf(key), "")});
  };
  code.choose(code.compare(LLVMIntEQ, field(code, Type::UInt64, slot, offsetof(WaitingSums::Slot, key)), key), hit,
              miss);
}

/// By halves.
Ref sumOfLanes(Code& code, Type type, Ref terms) {
  for (unsigned count = code.lanes / 2; count != 0; count /= 2)
    terms =
        code.binary(additionOf(type), code.shuffle(terms, terms, 0, count), code.shuffle(terms, terms, count, count));
  return code.lane(terms, code.constant(Type::UInt32, 0));
}

} // namespace

/// (sums, address, term), or for lanes that do not agree (sums, addresses, terms, mask).
Ref FunctionEmitter::adder(Type type, bool isScattered) {
  const std::string name = (isScattered ? "sums." : "sum.") + std::to_string(static_cast<int>(type));
  if (Ref known = LLVMGetNamedFunction(code.module, name.c_str()))
    return known;
  llvm::SmallVector<LLVMTypeRef, 4> parameters{code.typeOf(Type::Address), code.typeOf(Type::Address, isScattered),
                                               code.typeOf(type == Type::Half ? Type::Float : type, isScattered)};
  if (isScattered)
    parameters.push_back(LLVMTypeOf(mask));
  Ref helper = parent.declare(name, LLVMVoidTypeInContext(code.context), parameters);
  Code inner(code.module, helper, code.lanes);
  const auto parameter = [&](unsigned index) { return LLVMGetParam(helper, index); };

  if (isScattered) {
    Code::addAttribute(helper, "noinline");
    inner.repeat(code.lanes, [&](Ref lane) {
      const auto add = [&] {
        addToSlot(inner, parameter(0), type, inner.lane(parameter(1), lane), inner.lane(parameter(2), lane));
      };
      inner.choose(inner.lane(parameter(3), lane), add, [] {});
    });
  } else {
    addToSlot(inner, parameter(0), type, parameter(1), parameter(2));
  }
  LLVMBuildRetVoid(inner.builder);
  return helper;
}

void FunctionEmitter::sum(const Inst& inst) {
  const Type type = typeOf(inst.operands[1]);
  const Type computed = type == Type::Half ? Type::Float : type;
  Ref terms = code.spread(valueOf(inst.operands[1]));
  if (type == Type::Half)
    terms = convert(computed, type, terms);

  const Address to = addressOf(inst.operands[0]);
  Ref sums = gangField(Type::Address, offsetof(Gang, sums));
  const auto together = [&](Ref address) {
    Ref total = mask ? sumOfLanes(code, computed, code.select(mask, terms, code.constant(computed, 0))) : terms;
    code.call(adder(type, false), {sums, address, total});
  };
  if (to.agrees)
    code.choose(
        to.agrees, [&] { together(to.common); }, [&] { code.call(adder(type, true), {sums, to.all, terms, mask}); });
  else
    together(to.all);

  if (!parent.keepsSums)
    settleSums(nullptr);
}

void FunctionEmitter::settleSums(Ref address) {
  Ref sums = gangField(Type::Address, offsetof(Gang, sums));
  const auto settle = [&] { callHost(code, offsetof(WaitingSums, settle), {sums}); };
  Ref length = field(code, Type::UInt64, sums, offsetof(WaitingSums, length));
  if (!address)
    return code.choose(code.compare(LLVMIntNE, length, code.constant(Type::UInt64, 0)), settle, [] {});

  Ref distance =
      code.binary(LLVMSub, numberOf(code, address), field(code, Type::UInt64, sums, offsetof(WaitingSums, start)));
  Ref isInside = code.compare(LLVMIntULT, distance, length);
  if (Code::varies(isInside))
    isInside = code.any(code.select(mask, isInside, mask));
  code.choose(isInside, settle, [] {});
}

} // namespace patois::cpu
