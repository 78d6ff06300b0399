// The operations on textures, whose texels are vectors of four 32-bit channels whatever the source's type.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/resolve/rewriter.h"

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;
using layout::Parameter;

TypeId Rewriter::texelType(TypeId texture) {
  return types.vector(sampledScalar(types[types[texture].element].scalar), 4);
}

ValueId Rewriter::readTexel(const Address& address) {
  const Descriptor& texture = address.descriptor;
  ValueId texel = out.intrinsic(texelType(texture.type), Intrinsic::TextureLoad,
                                {resourceValue(*texture.parameter, texture.index), address.base, address.row});
  if (!address.steps.empty())
    texel = out.emit(shapeOf(texel).element, Op::ExtractAt, {texel, address.steps[0].index});
  return reshape(texel, legal.value(address.type).type);
}

void Rewriter::writeTexel(const Address& address, ValueId value) {
  const Descriptor& texture = address.descriptor;
  const TypeId type = texelType(texture.type);
  if (!address.steps.empty()) {
    Address whole = address;
    whole.type = type;
    whole.steps.clear();
    value =
        out.emit(type, Op::InsertAt, {readTexel(whole), address.steps[0].index, convert(value, types[type].scalar)});
  }
  out.intrinsic(types.voidType(), Intrinsic::TextureStore,
                {resourceValue(*texture.parameter, texture.index), address.base, address.row, reshape(value, type)});
}

ValueId Rewriter::sample(const ir::Inst& inst) {
  const TypeId textureType = operandType(inst, 0);
  const bool isDetail = inst.intrinsic == Intrinsic::TextureDetail;
  Values operands(2);
  for (size_t i = 2; i < inst.operands.size(); ++i)
    operands.push_back(operand(inst, i));
  const int64_t options = isDetail ? 0 : ir::constantOf(source, inst.operands[ir::sampling::Options]).value_or(0);
  if (!isDetail)
    operands[ir::sampling::Options] = constantOperand(inst, ir::sampling::Options);
  if (inst.intrinsic == Intrinsic::TextureGather)
    operands[ir::sampling::Channel] = constantOperand(inst, ir::sampling::Channel);

  const bool isCompared = (options & ir::HasReference) != 0;
  const TypeId result = isDetail ? types.vector(Scalar::Float, 2)
                        : isCompared && inst.intrinsic == Intrinsic::TextureSample
                            ? types[texelType(textureType)].element
                            : texelType(textureType);
  const ValueId texel =
      withResource(descriptorOf(itemOf(inst, 0), textureType), result, [&](const Parameter& texture, ValueId index) {
        const auto apply = [&](const Parameter& sampler, ValueId samplerIndex) {
          operands[0] = resourceValue(texture, index);
          operands[1] = resourceValue(sampler, samplerIndex, sampler.secondSlot.has_value());
          return out.intrinsic(result, inst.intrinsic, operands);
        };
        if (types[operandType(inst, 1)].resource != ir::ResourceKind::Sampler)
          return apply(texture, index);
        return withResource(descriptorOf(itemOf(inst, 1), operandType(inst, 1)), result, apply);
      });
  return reshape(texel, legal.value(resultType(inst)).type);
}

ValueId Rewriter::texture(const ir::Inst& inst) {
  const TypeId type = operandType(inst, 0);
  const ir::ResourceTraits traits = ir::traitsOf(types[type]);
  if (traits.isFeedback || types[types[type].element].kind > TypeKind::Vector)
    return refuse("'" + types[type].name + "'", resultType(inst));
  if (ir::familyOf(inst.intrinsic) == ir::Family::Sampling)
    return sample(inst);
  const Descriptor descriptor = descriptorOf(itemOf(inst, 0), type);
  if (inst.intrinsic == Intrinsic::TextureLoad || inst.intrinsic == Intrinsic::TextureStore) {
    const Address address{.root = Root::Texel,
                          .type = types[type].element,
                          .base = operand(inst, 1),
                          .descriptor = descriptor,
                          .row = operand(inst, 2)};
    if (inst.intrinsic == Intrinsic::TextureLoad)
      return read(address);
    write(address, operand(inst, 3));
    return {};
  }
  if (inst.intrinsic == Intrinsic::TextureLevels &&
      (traits.isWritable || traits.isMultisampled || traits.shape == ir::TextureShape::Buffer))
    return word(1);
  const uint32_t axes = traits.shape == ir::TextureShape::Volume                                            ? 3
                        : traits.shape == ir::TextureShape::Plane || traits.shape == ir::TextureShape::Cube ? 2
                                                                                                            : 1;
  const TypeId result =
      shapeWith(types, Scalar::UInt32, inst.intrinsic == Intrinsic::TextureSize ? axes + (traits.isArray ? 1 : 0) : 1);
  const ValueId answer = withResource(descriptor, result, [&](const Parameter& texture, ValueId index) {
    Values operands = {resourceValue(texture, index)};
    if (inst.intrinsic == Intrinsic::TextureSize)
      operands.push_back(operand(inst, 1));
    return out.intrinsic(result, inst.intrinsic, operands);
  });
  return reshape(answer, legal.value(resultType(inst)).type);
}

} // namespace patois::shader
