// Values, memory and arithmetic.
#include "analysis/ir/walk.h"
#include "compiler/targets/spirv/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace patois::spirv {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;

namespace {

/// For each intrinsic: its instruction for reals, signed and unsigned integers, and `bool`s.
std::vector<std::array<const Entry*, 4>> findInstructions() {
  std::vector<std::array<const Entry*, 4>> found;
  for (const ir::IntrinsicInfo& info : ir::allIntrinsics()) {
    llvm::SmallVector<llvm::StringRef, 4> names;
    info.spirv.split(names, ' ', -1, false);
    if (names.size() == 2)
      names.push_back(names[1]);

    auto& entries = found.emplace_back();
    for (const auto [entry, name] : llvm::zip(entries, names))
      entry = name == "-" ? nullptr : findKind(name.starts_with("Op") ? "Op" : "Glsl")->find(name);
  }
  return found;
}

Scalar unsignedOf(Scalar scalar) {
  return isSigned(scalar) ? static_cast<Scalar>(static_cast<int>(scalar) + 1) : scalar;
}

} // namespace

Word FunctionPrinter::composite(Word type, const Words& parts) {
  constexpr size_t mostParts = 65000;
  if (parts.size() > mostParts) {
    parent.unsupported(place, "a list of more than 65,000 values");
    return type;
  }
  if (!llvm::all_of(parts, [&](Word part) { return parent.constants.contains(part); }))
    return emit(spv::OpCompositeConstruct, type, parts);
  return *parent.constants.insert(writer.constant(spv::OpConstantComposite, type, parts)).first;
}

Word FunctionPrinter::splat(const ir::Type& shape, Scalar scalar, int64_t bits) {
  const Word one = parent.constant(scalar, isReal(scalar) ? llvm::bit_cast<int64_t>(static_cast<double>(bits)) : bits);
  return shape.kind == TypeKind::Scalar ? one
                                        : composite(parent.shapeType(scalar, shape.count), Words(shape.count, one));
}

Word FunctionPrinter::extended(Word type, Word instruction, llvm::ArrayRef<Word> operands) {
  Words words = {writer.import("GLSL.std.450"), instruction};
  words.append(operands.begin(), operands.end());
  return emit(spv::OpExtInst, type, words);
}

Words FunctionPrinter::withAccess(ValueId pointer, Words operands) {
  if (storages.lookup(pointer) == spv::StorageClassPhysicalStorageBuffer)
    operands.append({spv::MemoryAccessAlignedMask, bitWidth(types[shapeOf(pointer).element].scalar) / 8});
  return operands;
}

Word FunctionPrinter::address(const ir::Inst& inst) {
  const ValueId result = inst.results[0];
  if (inst.op == Op::GlobalAddress) {
    storages[result] = storageClassOf(parent.shader[ir::GlobalId(inst.immediates[0])].storage);
    return parent.global(ir::GlobalId(inst.immediates[0]));
  }
  if (inst.op == Op::Variable) {
    const Word variable = writer.newId();
    appendInstruction(variables, spv::OpVariable, {typeOf(result), variable, spv::StorageClassFunction});
    writer.name(variable, function.values[result].name.text());
    return variable;
  }
  const spv::StorageClass storage = storages.lookup(inst.operands[0]);
  storages[result] = storage;
  const Word index = inst.op == Op::FieldAddress ? parent.word(inst.immediates[0]) : id(inst.operands[1]);

  const ir::Inst* root = ir::definedBy(function, inst.operands[0], Op::GlobalAddress);
  const shader::Variable* variable = root ? &parent.shader[ir::GlobalId(root->immediates[0])] : nullptr;
  if (variable && variable->isHeap)
    return heapElement(inst, *variable);
  const Word part = emit(spv::OpAccessChain, typeOf(result), {id(inst.operands[0]), index});
  if (variable && variable->descriptorCount && parent.shader.hasNonUniformIndices &&
      !parent.constants.contains(index)) {
    const ir::Type& resource = types[shapeOf(result).element];
    const bool isTexel = resource.resource == ir::ResourceKind::TexelBuffer;
    writer.require(storage == spv::StorageClassUniform         ? spv::CapabilityUniformBufferArrayNonUniformIndexing
                   : storage == spv::StorageClassStorageBuffer ? spv::CapabilityStorageBufferArrayNonUniformIndexing
                   : variable->isWritable ? (isTexel ? spv::CapabilityStorageTexelBufferArrayNonUniformIndexing
                                                     : spv::CapabilityStorageImageArrayNonUniformIndexing)
                   : isTexel              ? spv::CapabilityUniformTexelBufferArrayNonUniformIndexing
                                          : spv::CapabilitySampledImageArrayNonUniformIndexing);
    nonUniform.insert(part);
    writer.decorate(part, spv::DecorationNonUniform);
  }
  return inheritNonUniform(part, inst.operands[0]);
}

Word FunctionPrinter::operation(const ir::Inst& inst) {
  Words operands = idsOf(inst.operands);
  switch (inst.op) {
  case Op::Constant:
    return shapeOf(inst.results[0]).kind == TypeKind::String
               ? 0
               : parent.constant(shapeOf(inst.results[0]).scalar, inst.immediates[0]);
  case Op::Zero: return *parent.constants.insert(writer.constant(spv::OpConstantNull, resultType(inst))).first;
  case Op::Undefined: return writer.constant(spv::OpUndef, resultType(inst));
  case Op::Construct: return composite(resultType(inst), operands);
  case Op::Splat: return composite(resultType(inst), Words(shapeOf(inst.results[0]).count, operands[0]));
  case Op::Extract:
    return emit(spv::OpCompositeExtract, resultType(inst), {operands[0], static_cast<Word>(inst.immediates[0])});
  case Op::Insert:
    return emit(spv::OpCompositeInsert, resultType(inst),
                {operands[1], operands[0], static_cast<Word>(inst.immediates[0])});
  case Op::ExtractAt: return emit(spv::OpVectorExtractDynamic, resultType(inst), operands);
  case Op::InsertAt: return emit(spv::OpVectorInsertDynamic, resultType(inst), {operands[0], operands[2], operands[1]});
  case Op::Intrinsic: return intrinsic(inst);
  case Op::Call:
    operands.insert(operands.begin(), parent.function(inst.callee));
    return emit(spv::OpFunctionCall, parent.type(parent.shader.module.functions[inst.callee].result), operands);
  case Op::Load: {
    if (storages.lookup(inst.operands[0]) == storageClassOf(shader::Storage::SpecializationConstant))
      return operands[0];
    if (inHeap.contains(inst.operands[0]) &&
        ir::traitsOf(shapeOf(inst.results[0])).role == ir::ResourceRole::AccelerationStructure)
      return resourceAt(function.typeOf(inst.results[0]),
                        emit(spv::OpLoad, parent.scalarType(Scalar::UInt64), operands));
    const Word value = emit(spv::OpLoad, resultType(inst), withAccess(inst.operands[0], operands));
    return shapeOf(inst.results[0]).kind == TypeKind::Resource ? inheritNonUniform(value, inst.operands) : value;
  }
  case Op::Store: add(spv::OpStore, withAccess(inst.operands[0], operands)); return 0;
  default: return address(inst);
  }
}

Word FunctionPrinter::intrinsic(const ir::Inst& inst) {
  switch (inst.intrinsic) {
  case Intrinsic::Convert: return convert(inst);
  case Intrinsic::BufferCount: return emit(spv::OpArrayLength, resultType(inst), {id(inst.operands[0]), 0});
  case Intrinsic::MemoryBarrier: barrier(constantOf(inst.operands[0])); return 0;
  case Intrinsic::SpirvAsm: return assemble(inst);
  case Intrinsic::AddressOffset: return offsetAddress(inst);
  case Intrinsic::BeginOrdered:
    parent.addMode(spv::ExecutionModePixelInterlockOrderedEXT);
    writer.require(spv::CapabilityFragmentShaderPixelInterlockEXT);
    add(spv::OpBeginInvocationInterlockEXT);
    return 0;
  case Intrinsic::EndOrdered: add(spv::OpEndInvocationInterlockEXT); return 0;
  case Intrinsic::Watch:
    inst.operands.empty()
        ? parent.debug.watch(inst.immediates[0], 0, {}, code)
        : parent.debug.watch(inst.immediates[0], id(inst.operands[0]), function.typeOf(inst.operands[0]), code);
    return 0;
  case Intrinsic::Discard:
    writer.minorVersion >= 6 ? add(spv::OpDemoteToHelperInvocation) : terminate(spv::OpKill, {});
    return 0;
  case Intrinsic::Print: {
    constexpr Word debugPrintf = 1;
    Words words = {writer.import("NonSemantic.DebugPrintf"), debugPrintf};
    for (const ValueId operand : inst.operands)
      words.push_back(id(operand) != 0 ? id(operand) : writer.string(ir::definitionOf(function, operand)->text.text()));
    return emit(spv::OpExtInst, resultType(inst), words);
  }
  default: break;
  }

  switch (ir::familyOf(inst.intrinsic)) {
  case ir::Family::Sampling:
  case ir::Family::Texture: return image(inst);
  case ir::Family::Atomic: return atomic(inst);
  case ir::Family::Wave: return wave(inst);
  default: return arithmetic(inst);
  }
}

Word FunctionPrinter::arithmetic(const ir::Inst& inst) {
  const ir::Type& shape = shapeOf(inst.operands[0]);
  const Words operands = idsOf(inst.operands);
  const Word type = resultType(inst);
  if (ir::familyOf(inst.intrinsic) == ir::Family::Quad)
    parent.useDerivatives();
  // A driver may take a real for equal to itself.
  if (inst.intrinsic == Intrinsic::NotEqual && isReal(shape.scalar) && operands[0] == operands[1])
    return emit(spv::OpIsNan, type, operands[0]);
  if (inst.intrinsic == Intrinsic::CountLeadingZeros)
    return emit(spv::OpISub, type, {splat(shape, shape.scalar, 31), extended(type, GLSLstd450FindUMsb, operands)});
  // Vulkan leaves the remainder of negative integers undefined.
  if (inst.intrinsic == Intrinsic::Remainder && isSigned(shape.scalar))
    return emit(spv::OpISub, type,
                {operands[0], emit(spv::OpIMul, type, {emit(spv::OpSDiv, type, operands), operands[1]})});

  const Entry* instruction = instructionFor(inst);
  if (!instruction)
    return operands[0];
  if (!instruction->name.starts_with("Op"))
    return extended(type, instruction->value, operands);

  const Word result = emit(instruction->value, type, operands);
  const bool isPrecise = (inst.flags & ir::Precise) || parent.options.target.floatingPoint == "precise";
  if (isPrecise && isReal(shape.scalar) && ir::familyOf(inst.intrinsic) == ir::Family::Arithmetic)
    writer.decorate(result, spv::DecorationNoContraction);
  return result;
}

const Entry* FunctionPrinter::instructionFor(const ir::Inst& inst) {
  static const std::vector<std::array<const Entry*, 4>> instructions = findInstructions();

  const bool takesPointer = shapeOf(inst.operands[0]).kind == TypeKind::Pointer;
  const Scalar scalar = shapeOf(takesPointer ? inst.results[0] : inst.operands[0]).scalar;
  const size_t column = scalar == Scalar::Bool ? 3 : isReal(scalar) ? 0 : isSigned(scalar) ? 1 : 2;
  const Entry* found = instructions[static_cast<size_t>(inst.intrinsic)][column];
  if (!found)
    parent.unsupported(place,
                       "the operation '" + ir::infoOf(inst.intrinsic).name + "' on '" + scalarName(scalar) + "'");
  return found;
}

Word FunctionPrinter::pointerFrom(ValueId address, Word type) {
  writer.require(spv::CapabilityPhysicalStorageBufferAddresses);
  return emit(spv::OpBitcast, type, id(address));
}

/// By a sum with a carry. NVIDIA's compiler crashes on `OpPtrAccessChain` between casts of pointers.
Word FunctionPrinter::offsetAddress(const ir::Inst& inst) {
  const Word wordType = parent.scalarType(Scalar::UInt32);
  const Word pairType = writer.type(spv::OpTypeStruct, {wordType, wordType});
  const auto part = [&](Word pair, Word index) { return emit(spv::OpCompositeExtract, wordType, {pair, index}); };

  const ValueId count = inst.operands[1];
  const Scalar scalar = shapeOf(count).scalar;
  const Word bytes =
      bitWidth(scalar) == 64
          ? emit(spv::OpBitcast, resultType(inst),
                 emit(spv::OpIMul, typeOf(count), {id(count), parent.constant(scalar, inst.immediates[0])}))
          : emit(spv::OpSMulExtended, pairType,
                 {emit(spv::OpBitcast, wordType, id(count)), parent.word(static_cast<Word>(inst.immediates[0]))});

  const Word address = id(inst.operands[0]);
  const Word low = emit(spv::OpIAddCarry, pairType, {part(address, 0), part(bytes, 0)});
  const Word high = emit(spv::OpIAdd, wordType, {part(address, 1), part(bytes, 1)});
  return emit(spv::OpCompositeConstruct, resultType(inst),
              {part(low, 0), emit(spv::OpIAdd, wordType, {high, part(low, 1)})});
}

Word FunctionPrinter::convert(const ir::Inst& inst) {
  const ir::Type& shape = shapeOf(inst.results[0]);
  const Word value = id(inst.operands[0]);
  if (shape.kind == TypeKind::Resource)
    return resourceAt(function.typeOf(inst.results[0]), value);
  if (shape.kind == TypeKind::Pointer) {
    storages[inst.results[0]] = spv::StorageClassPhysicalStorageBuffer;
    parent.requireStorage(shape.element, spv::StorageClassPhysicalStorageBuffer);
    return pointerFrom(inst.operands[0], resultType(inst));
  }
  const Scalar from = shapeOf(inst.operands[0]).scalar;
  const Scalar to = shape.scalar;
  const Word type = resultType(inst);
  if (from == Scalar::Bool)
    return emit(spv::OpSelect, type, {value, splat(shape, to, 1), splat(shape, to, 0)});
  if (to == Scalar::Bool)
    return emit(isReal(from) ? spv::OpFUnordNotEqual : spv::OpINotEqual, type, {value, splat(shape, from, 0)});
  if (isReal(from))
    return emit(isReal(to) ? spv::OpFConvert : isSigned(to) ? spv::OpConvertFToS : spv::OpConvertFToU, type, value);
  if (isReal(to))
    return emit(isSigned(from) ? spv::OpConvertSToF : spv::OpConvertUToF, type, value);
  if (bitWidth(from) == bitWidth(to))
    return emit(spv::OpBitcast, type, value);
  if (isSigned(from))
    return emit(spv::OpSConvert, type, value);
  const Word resized = emit(spv::OpUConvert, parent.shapeType(unsignedOf(to), shape.count), value);
  return isSigned(to) ? emit(spv::OpBitcast, type, resized) : resized;
}

} // namespace patois::spirv
