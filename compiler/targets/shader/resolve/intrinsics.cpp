// The intrinsics that are not arithmetic: buffers, atomics, waves, barriers and printing.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/resolve/rewriter.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::ResourceRole;
using ir::TypeKind;
using layout::Parameter;

namespace {

bool isOnlyTestedForNull(const ir::Function& function, ValueId address) {
  bool isSo = true;
  ir::forEachInst(function, function.body, [&](ir::InstId id) {
    const ir::Inst& inst = function.insts[id];
    if (!llvm::is_contained(inst.operands, address))
      return;
    const ValueId other = inst.operands.front() == address ? inst.operands.back() : inst.operands.front();
    const ir::Inst* converted = ir::definedBy(function, other, Intrinsic::Convert);
    isSo &= inst.op == Op::Intrinsic && (inst.intrinsic == Intrinsic::Equal || inst.intrinsic == Intrinsic::NotEqual) &&
            (converted ? ir::definedBy(function, converted->operands[0], Op::Zero) != nullptr
                       : ir::constantOf(function, other) == 0);
  });
  return isSo;
}

} // namespace

ValueId Rewriter::constantOperand(const ir::Inst& inst, size_t index) {
  const std::optional<int64_t> known = ir::constantOf(source, inst.operands[index]);
  if (!known)
    parent.unsupported(out.place, "an argument that is not constant here");
  return word(known.value_or(0));
}

Item Rewriter::intrinsic(const ir::Inst& inst) {
  const TypeId type = resultType(inst);
  const TypeId word32 = types.scalar(Scalar::UInt32);
  const auto constant = [&](size_t index) {
    return static_cast<uint32_t>(ir::constantOf(out.function, constantOperand(inst, index)).value_or(0));
  };
  const auto barrier = [&](uint32_t options) {
    return options == 0 ? ValueId() : out.intrinsic(types.voidType(), Intrinsic::MemoryBarrier, {word(options)});
  };
  switch (inst.intrinsic) {
  case Intrinsic::NonUniform: parent.shader.hasNonUniformIndices = true; [[fallthrough]];
  case Intrinsic::Detach: return itemOf(inst, 0);
  case Intrinsic::BitCast: return bitCast(inst);
  case Intrinsic::Any: return any(operand(inst, 0));
  case Intrinsic::StringHash: return convert(operand(inst, 0), types[type].scalar);
  case Intrinsic::BlockContents:
    return {Item::Pointer, contentsOf(descriptorOf(itemOf(inst, 0), operandType(inst, 0)))};
  case Intrinsic::BufferElement: return {Item::Pointer, bufferElement(inst)};
  case Intrinsic::BufferCount: return convert(bufferCount(inst), types[type].scalar);
  case Intrinsic::BufferCounter:
    if (ir::traitsOf(types[operandType(inst, 0)]).role != ResourceRole::Counted)
      parent.unsupported(out.place, "the counter of a buffer that is not an append or consume buffer");

    return {Item::Pointer,
            {.root = Root::Block,
             .type = word32,
             .descriptor = descriptorOf(itemOf(inst, 0), operandType(inst, 0)),
             .steps = {{}, {.index = word(0)}},
             .isCounter = true}};
  case Intrinsic::PointerOffset: return {Item::Pointer, offsetBy(addressOf(inst, 0), operand(inst, 1))};
  case Intrinsic::HeapDescriptor:
    if (parent.parameters.target == Target::Wgsl)
      parent.unsupported(out.place, "a descriptor handle or heap");
    return resourceOf(parent.heapOf(constant(0), type), operand(inst, 1));
  case Intrinsic::NewObject: return resourceOf(parent.objectFor(inst, type), {});
  case Intrinsic::StageVariable: {
    const TypeId stored = legal.value(types[type].element).type;
    const ir::GlobalId global =
        parent.stageGlobal(static_cast<Storage>(constant(0)), stored ? stored : word32, out.place);
    return {Item::Pointer, {.root = Root::Global, .type = stored ? types[type].element : word32, .global = global}};
  }
  case Intrinsic::TexelAddress:
    return {Item::Pointer,
            {.root = Root::Texel,
             .type = types[type].element,
             .base = operand(inst, 1),
             .descriptor = descriptorOf(itemOf(inst, 0), operandType(inst, 0)),
             .row = operand(inst, 2)}};
  case Intrinsic::Barrier: return barrier(ir::OrdersGroupShared | ir::WaitsForGroup);
  case Intrinsic::Fence: return barrier(ir::OrdersGroupShared | ir::OrdersDevice);
  case Intrinsic::MemoryBarrier: return barrier(constant(0));
  case Intrinsic::Discard: return out.intrinsic(type, inst.intrinsic, {});
  case Intrinsic::IsStage: return out.integer(Scalar::Bool, Stage(inst.immediates[0]) == parent.entry.stage ? 1 : 0);
  case Intrinsic::Watch: {
    const Values value = valuesOf(inst.operands);
    out.append({.op = Op::Intrinsic,
                .intrinsic = inst.intrinsic,
                .operands = {value.begin(), value.end()},
                .immediates = inst.immediates});
    return {};
  }
  case Intrinsic::Print: out.intrinsic(types.voidType(), Intrinsic::Print, printedOperands(inst)); return zeroOf(type);
  case Intrinsic::SpirvAsm:
  case Intrinsic::Assembly: return assembly(inst);
  case Intrinsic::GroupSize: {
    Values size;
    for (const auto [threads, global] : llvm::zip(parent.entry.groupSize, parent.entry.groupSizeConstants))
      size.push_back(global ? out.load(globalAddress(global)) : word(threads));
    return assemble(legal.value(type).type, size);
  }
  case Intrinsic::GroupThreadIndex: return builtin("LocalInvocationIndex", word32);
  case Intrinsic::WaveLaneIndex: return builtin("SubgroupLocalInvocationId", word32);
  case Intrinsic::WaveLaneCount: return builtin("SubgroupSize", word32);
  case Intrinsic::Convert:
    // What is not a device address can only be told from null.
    if (const Item& item = itemOf(inst, 0); item.kind == Item::Pointer && item.address->root != Root::Physical &&
                                            isOnlyTestedForNull(source, inst.results[0]))
      return out.integer(types[type].scalar, 1);
    break;
  case Intrinsic::Prelude: return {};
  case Intrinsic::Unsupported: return refuse(inst.text.text(), type);
  default: break;
  }

  const ir::IntrinsicInfo& info = ir::infoOf(inst.intrinsic);
  if (ir::takesTexture(inst.intrinsic))
    return texture(inst);
  if (info.family == ir::Family::Atomic) {
    const Values operands = valuesOf(llvm::ArrayRef(inst.operands).drop_front());
    return resolved(addressOf(inst, 0), legal.value(type).type,
                    [&](const Address& address) { return atomic(inst.intrinsic, address, operands); });
  }
  if (info.effect != ir::Effect::Elementwise && info.family != ir::Family::Wave)
    return refuse("the operation '" + info.name + "'", type);
  if (const ValueId result = inst.results.empty() ? ValueId() : onAddresses(inst))
    return result;
  return unchanged(inst);
}

ValueId Rewriter::bufferCount(const ir::Inst& inst) {
  const TypeId word32 = types.scalar(Scalar::UInt32);
  const ValueId count = withResource(
      descriptorOf(itemOf(inst, 0), operandType(inst, 0)), word32, [&](const Parameter& buffer, ValueId index) {
        return out.intrinsic(word32, Intrinsic::BufferCount, {resourceAddress(buffer, index)});
      });
  return types[operandType(inst, 0)].resource == ir::ResourceKind::ByteAddressBuffer
             ? with(count, Intrinsic::Multiply, 4)
             : count;
}

/// Each component of a vector is atomic on its own.
ValueId Rewriter::atomic(Intrinsic which, const Address& address, const Values& operands) {
  const ir::Type& type = types[address.type];
  if (type.kind == TypeKind::Vector) {
    Values before;
    for (uint32_t i = 0; i < type.count; ++i) {
      Values parts;
      for (const ValueId each : operands)
        parts.push_back(extract(each, address.type, i));
      before.push_back(atomic(which, partOf(address, i), parts));
    }
    return construct(address.type, before);
  }
  if (address.root == Root::Nothing)
    return zeroOf(address.type);
  const bool isShared =
      address.root == Root::Global && (parent.shader[address.global].storage == Storage::GroupShared ||
                                       parent.shader[address.global].storage == Storage::TaskPayload);
  if (!isShared && address.root != Root::Block && address.root != Root::Bytes && address.root != Root::Physical &&
      address.root != Root::Texel)
    return refuse("an atomic operation on a thread's own variable", address.type);
  const TypeId result = legal.value(address.type).type;
  if (!result || types[result].kind != TypeKind::Scalar || types[result].scalar == Scalar::Bool)
    return refuse("an atomic operation on this type", address.type);

  Values arguments(1);
  const Descriptor& descriptor = address.descriptor;
  if (address.root == Root::Texel) {
    arguments[0] = out.intrinsic(types.pointer(types[texelType(descriptor.type)].element, ir::AddressSpace::Device),
                                 Intrinsic::TexelAddress,
                                 {resourceAddress(*descriptor.parameter, descriptor.index), address.base, address.row});
    if (!address.steps.empty() || shapeOf(arguments[0]).element != result)
      return refuse("an atomic operation on a texture that has not one 32- or 64-bit channel", address.type);
  } else if (address.root == Root::Bytes) {
    const unsigned width = bitWidth(type.scalar);
    const bool movesBits =
        width == 32 &&
        llvm::is_contained({Intrinsic::AtomicExchange, Intrinsic::AtomicCompareExchange, Intrinsic::AtomicLoad}, which);
    const TypeId view = movesBits ? types.scalar(Scalar::UInt32) : result;
    if (view != types.scalar(Scalar::UInt32) && parent.parameters.target != Target::Spirv)
      return refuse("an atomic operation on anything but a 'uint' of a byte address buffer", address.type);
    arguments[0] =
        out.elementAddress(out.fieldAddress(resourceAddress(*descriptor.parameter, descriptor.index, false, view), 0),
                           with(address.base, Intrinsic::Divide, width / 8));
  } else {
    arguments[0] = pointerTo(address);
  }
  const TypeId stored = shapeOf(arguments[0]).element;
  if (which == Intrinsic::AtomicCompareExchange && isReal(types[stored].scalar))
    return refuse("comparing and exchanging a real outside a byte address buffer", address.type);
  for (const ValueId each : operands)
    arguments.push_back(reinterpret(each, stored));
  return reinterpret(out.intrinsic(stored, which, arguments), result);
}

ValueId Rewriter::unchanged(const ir::Inst& inst) {
  const TypeId result = legal.value(resultType(inst)).type;
  if (!result)
    return {};
  const Values operands = valuesOf(inst.operands);
  return out.emit(result, {.op = Op::Intrinsic,
                           .flags = static_cast<ir::InstFlags>(inst.flags & ir::Precise),
                           .intrinsic = inst.intrinsic,
                           .operands = {operands.begin(), operands.end()}});
}

void Rewriter::appendPrinted(const Item& item, TypeId type, llvm::SmallVectorImpl<ValueId>& operands) {
  if (item.kind == Item::Text)
    return operands.push_back(out.emit(type, {.op = Op::Constant, .text = item.text}));
  if (types[type].kind == TypeKind::String)
    return parent.unsupported(out.place, "a string that is not a literal");
  if (types[type].kind <= TypeKind::Vector || types[type].kind >= TypeKind::Union)
    return operands.push_back(valueOf(item, type));
  for (uint32_t i = 0; i < ir::elementCount(types[type]); ++i)
    appendPrinted(part(item, type, i), ir::elementType(types[type], i), operands);
}

Values Rewriter::printedOperands(const ir::Inst& inst) {
  Values operands;
  for (size_t i = 0; i < inst.operands.size(); ++i)
    appendPrinted(itemOf(inst, i), operandType(inst, i), operands);
  return operands;
}

} // namespace patois::shader
