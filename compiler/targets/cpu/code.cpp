#include "compiler/targets/cpu/code.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/bit.h>
#include <llvm/TargetParser/Host.h>

namespace patois::cpu {

using flat::Type;

unsigned registerLanes() {
  static const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  return features.lookup("avx512f") ? 16 : features.lookup("avx2") ? 8 : 4;
}

Code::Code(LLVMModuleRef module, Ref function, unsigned lanes)
    : module(module), context(LLVMGetModuleContext(module)), function(function),
      builder(LLVMCreateBuilderInContext(context)), lanes(lanes), prologue(LLVMCreateBuilderInContext(context)) {
  moveTo(newBlock());
  LLVMBasicBlockRef start = newBlock();
  LLVMPositionBuilderBefore(prologue, LLVMBuildBr(builder, start));
  moveTo(start);
}

Code::~Code() {
  LLVMDisposeBuilder(builder);
  LLVMDisposeBuilder(prologue);
}

LLVMTypeRef Code::typeOf(LLVMContextRef context, Type type, unsigned width) {
  LLVMTypeRef scalar = nullptr;
  switch (type) {
  case Type::Bool: scalar = LLVMInt1TypeInContext(context); break;
  case Type::Half: scalar = LLVMHalfTypeInContext(context); break;
  case Type::Float: scalar = LLVMFloatTypeInContext(context); break;
  case Type::Double: scalar = LLVMDoubleTypeInContext(context); break;
  case Type::ThreadAddress:
  case Type::Address: scalar = LLVMPointerTypeInContext(context, 0); break;
  default: scalar = LLVMIntTypeInContext(context, 8 * flat::bytesOf(type));
  }
  return width > 1 ? LLVMVectorType(scalar, width) : scalar;
}

Ref Code::constant(Type type, int64_t bits) const {
  if (flat::isReal(type))
    return LLVMConstReal(typeOf(type), llvm::bit_cast<double>(bits));
  if (flat::isAddress(type))
    return LLVMConstIntToPtr(constant(Type::UInt64, bits), typeOf(type));
  return LLVMConstInt(typeOf(type), bits, flat::isSigned(type) ? 1 : 0);
}

Ref Code::ramp(Type type, int64_t step) const {
  llvm::SmallVector<Ref, 16> values;
  for (unsigned i = 0; i < lanes; ++i)
    values.push_back(constant(type, step * i));
  return lanes == 1 ? values[0] : LLVMConstVector(values.data(), lanes);
}

Ref Code::spread(Ref value) {
  if (lanes == 1 || varies(value))
    return value;
  Ref none = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes));
  Ref first = LLVMBuildInsertElement(builder, none, value, constant(Type::UInt32, 0), "");
  return LLVMBuildShuffleVector(builder, first, none, LLVMConstNull(typeOf(Type::UInt32, true)), "");
}

Ref Code::shuffle(Ref left, Ref right, unsigned first, unsigned count) {
  llvm::SmallVector<Ref, 16> indices;
  for (unsigned i = 0; i < count; ++i)
    indices.push_back(constant(Type::UInt32, first + i));
  return LLVMBuildShuffleVector(builder, left, right, LLVMConstVector(indices.data(), count), "");
}

Ref Code::any(Ref mask) {
  Ref bits = bitsOf(mask);
  return compare(LLVMIntNE, bits, LLVMConstNull(LLVMTypeOf(bits)));
}

Ref Code::binary(LLVMOpcode opcode, Ref left, Ref right) {
  return LLVMBuildBinOp(builder, opcode, spreadIf(varies(right), left), spreadIf(varies(left), right), "");
}

Ref Code::compare(LLVMIntPredicate predicate, Ref left, Ref right) {
  return LLVMBuildICmp(builder, predicate, spreadIf(varies(right), left), spreadIf(varies(left), right), "");
}

Ref Code::select(Ref condition, Ref then, Ref otherwise) {
  const bool isWide = varies(condition) || varies(then) || varies(otherwise);
  return LLVMBuildSelect(builder, condition, spreadIf(isWide, then), spreadIf(isWide, otherwise), "");
}

Ref Code::offset(Ref address, Ref bytes) { return LLVMBuildGEP2(builder, typeOf(Type::UInt8), address, &bytes, 1, ""); }

Ref Code::load(LLVMTypeRef type, Ref address, unsigned alignment, bool isConstant) {
  Ref value = LLVMBuildLoad2(builder, type, address, "");
  LLVMSetAlignment(value, alignment);
  if (isConstant) {
    const llvm::StringRef kind = "invariant.load";
    LLVMSetMetadata(value, LLVMGetMDKindIDInContext(context, kind.data(), kind.size()),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, nullptr, 0)));
  }
  return value;
}

void Code::store(Ref address, Ref value, unsigned alignment) {
  LLVMSetAlignment(LLVMBuildStore(builder, value, address), alignment);
}

Ref Code::slot(LLVMTypeRef type) { return LLVMBuildAlloca(prologue, type, ""); }

void Code::set(Ref slot, Ref value) {
  LLVMBuildStore(builder, spreadIf(LLVMGetTypeKind(LLVMGetAllocatedType(slot)) == LLVMVectorTypeKind, value), slot);
}

Ref Code::call(Ref callee, llvm::ArrayRef<Ref> arguments) {
  llvm::SmallVector<Ref, 8> list(arguments);
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, list.data(), list.size(), "");
}

Ref Code::intrinsic(llvm::StringRef name, llvm::ArrayRef<LLVMTypeRef> overloads, llvm::ArrayRef<Ref> arguments) {
  llvm::SmallVector<LLVMTypeRef, 3> types(overloads);
  const unsigned id = LLVMLookupIntrinsicID(name.data(), name.size());
  return call(LLVMGetIntrinsicDeclaration(module, id, types.data(), types.size()), arguments);
}

Ref Code::pure(const std::string& name, llvm::ArrayRef<Ref> arguments) {
  Ref callee = LLVMGetNamedFunction(module, name.c_str());
  if (!callee) {
    llvm::SmallVector<LLVMTypeRef, 2> types(arguments.size(), LLVMTypeOf(arguments[0]));
    callee = LLVMAddFunction(module, name.c_str(), LLVMFunctionType(types[0], types.data(), types.size(), 0));
    for (const char* attribute : {"memory", "nounwind", "willreturn"})
      addAttribute(callee, attribute);
  }
  return call(callee, arguments);
}

void Code::addAttribute(Ref function, llvm::StringRef name, uint64_t value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(context, kind, value));
}

void Code::continueIf(Ref condition, LLVMBasicBlockRef otherwise) {
  LLVMBasicBlockRef then = newBlock();
  LLVMBuildCondBr(builder, condition, then, otherwise);
  moveTo(then);
}

void Code::choose(Ref condition, llvm::function_ref<void()> then, llvm::function_ref<void()> otherwise) {
  LLVMBasicBlockRef second = newBlock();
  LLVMBasicBlockRef end = newBlock();
  continueIf(condition, second);
  then();
  jump(end);
  moveTo(second);
  otherwise();
  jump(end);
  moveTo(end);
}

void Code::repeat(uint64_t count, llvm::function_ref<void(Ref)> body) {
  Ref counter = slot(typeOf(Type::UInt64));
  set(counter, constant(Type::UInt64, 0));
  LLVMBasicBlockRef top = newBlock();
  jump(top);
  moveTo(top);
  Ref index = get(counter);
  body(index);
  Ref next = binary(LLVMAdd, index, constant(Type::UInt64, 1));
  set(counter, next);
  continueIf(compare(LLVMIntEQ, next, constant(Type::UInt64, static_cast<int64_t>(count))), top);
}

} // namespace patois::cpu
