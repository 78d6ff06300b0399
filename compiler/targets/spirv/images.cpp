// Sampling, reading, writing and measuring textures.
#include "analysis/language/image_formats.h"
#include "compiler/targets/spirv/printer.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::spirv {

using ir::Intrinsic;

Word FunctionPrinter::inheritNonUniform(Word result, llvm::ArrayRef<ValueId> values) {
  if (llvm::any_of(values, [&](ValueId value) { return nonUniform.contains(id(value)); })) {
    nonUniform.insert(result);
    writer.decorate(result, spv::DecorationNonUniform);
  }
  return result;
}

Word FunctionPrinter::imageOf(ValueId texture) {
  if (!ir::traitsOf(shapeOf(texture)).isCombined)
    return id(texture);
  return inheritNonUniform(emit(spv::OpImage, parent.imageType(function.typeOf(texture)), id(texture)), texture);
}

Word FunctionPrinter::sampledImageOf(const ir::Inst& inst) {
  const ValueId texture = inst.operands[0];
  if (shapeOf(inst.operands[1]).resource != ir::ResourceKind::Sampler)
    return id(texture);
  const Word type = writer.type(spv::OpTypeSampledImage, parent.imageType(function.typeOf(texture)));
  return inheritNonUniform(emit(spv::OpSampledImage, type, {imageOf(texture), id(inst.operands[1])}),
                           llvm::ArrayRef(inst.operands).take_front(2));
}

Word FunctionPrinter::sample(const ir::Inst& inst) {
  using namespace ir::sampling;
  const Words given = idsOf(inst.operands);
  const auto has = [&](ir::TextureOption option) { return (constantOf(inst.operands[Options]) & option) != 0; };
  const bool gathers = inst.intrinsic == Intrinsic::TextureGather;
  const bool isExplicit = has(ir::HasLevel) || has(ir::HasGradients);
  Words words = {sampledImageOf(inst), given[Location]};
  if (has(ir::HasReference) || gathers)
    words.push_back(given[has(ir::HasReference) ? Reference : Channel]);

  const size_t mask = words.size();
  words.push_back(0);
  const auto option = [&](bool holds, Word bit, llvm::ArrayRef<Word> operands) {
    words[mask] |= holds ? bit : 0;
    words.append(operands.begin(), holds ? operands.end() : operands.begin());
  };
  if (!gathers) {
    option(has(ir::HasBias), spv::ImageOperandsBiasMask, given[Level]);
    option(has(ir::HasLevel), spv::ImageOperandsLodMask, given[Level]);
    option(has(ir::HasGradients), spv::ImageOperandsGradMask, {given[GradientX], given[GradientY]});
  }
  const Word offset = gathers ? given.back() : given[Offset];
  const bool isConstant = parent.constants.contains(offset);
  if (has(ir::HasOffset) && !isConstant && !gathers)
    parent.unsupported(place, "sampling with an offset that is not constant");
  option(has(ir::HasOffset), isConstant ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask, offset);
  option(has(ir::HasLeastLevel), spv::ImageOperandsMinLodMask, given.back());
  if (words[mask] == 0)
    words.pop_back();

  if (gathers)
    return emit(has(ir::HasReference) ? spv::OpImageDrefGather : spv::OpImageGather, resultType(inst), words);
  if (!isExplicit)
    parent.useDerivatives();
  return emit(has(ir::HasReference)
                  ? (isExplicit ? spv::OpImageSampleDrefExplicitLod : spv::OpImageSampleDrefImplicitLod)
                  : (isExplicit ? spv::OpImageSampleExplicitLod : spv::OpImageSampleImplicitLod),
              resultType(inst), words);
}

Word FunctionPrinter::access(const ir::Inst& inst) {
  const ir::ResourceTraits traits = ir::traitsOf(shapeOf(inst.operands[0]));
  const bool writes = inst.intrinsic == Intrinsic::TextureStore;
  Words words = {imageOf(inst.operands[0]), id(inst.operands[1])};
  if (writes)
    words.push_back(id(inst.operands[3]));
  if (traits.isMultisampled)
    words.append({spv::ImageOperandsSampleMask, id(inst.operands[2])});
  else if (!traits.isWritable && traits.shape != ir::TextureShape::Buffer && traits.shape != ir::TextureShape::None)
    words.append({spv::ImageOperandsLodMask, id(inst.operands[2])});
  if (traits.isWritable && traits.format == 0)
    writer.require(writes ? spv::CapabilityStorageImageWriteWithoutFormat
                          : spv::CapabilityStorageImageReadWithoutFormat);
  if (!writes)
    return emit(traits.isWritable || traits.role == ir::ResourceRole::Subpass ? spv::OpImageRead : spv::OpImageFetch,
                resultType(inst), words);
  add(spv::OpImageWrite, words);
  return 0;
}

Word FunctionPrinter::image(const ir::Inst& inst) {
  const ValueId texture = inst.operands[0];
  switch (inst.intrinsic) {
  case Intrinsic::TextureLoad:
  case Intrinsic::TextureStore: return access(inst);
  case Intrinsic::TexelAddress: {
    const ir::Type& stored = types[shapeOf(texture).element];
    if (const llvm::StringRef format = imageFormats()[ir::traitsOf(stored).format].name;
        !format.starts_with("r32") && !format.starts_with("r64"))
      parent.unsupported(place, "an atomic operation on a texture whose '[format]' is not one 32- or 64-bit channel");
    storages[inst.results[0]] = spv::StorageClassImage;
    if (inHeap.contains(texture))
      return heapTexel(inst);
    return inheritNonUniform(emit(spv::OpImageTexelPointer, resultType(inst), idsOf(inst.operands)), texture);
  }
  case Intrinsic::TextureDetail:
    parent.useDerivatives();
    return emit(spv::OpImageQueryLod, resultType(inst), {sampledImageOf(inst), id(inst.operands[2])});
  case Intrinsic::TextureLevels: return emit(spv::OpImageQueryLevels, resultType(inst), imageOf(texture));
  case Intrinsic::TextureSamples: return emit(spv::OpImageQuerySamples, resultType(inst), imageOf(texture));
  case Intrinsic::TextureSize:
    if (const ir::ResourceTraits traits = ir::traitsOf(shapeOf(texture));
        traits.isWritable || traits.isMultisampled || traits.shape == ir::TextureShape::Buffer)
      return emit(spv::OpImageQuerySize, resultType(inst), imageOf(texture));
    return emit(spv::OpImageQuerySizeLod, resultType(inst), {imageOf(texture), id(inst.operands[1])});
  default: return sample(inst);
  }
}

} // namespace patois::spirv
