// Types, constants and global variables.
#include "analysis/language/image_formats.h"
#include "analysis/language/spirv_grammar.h"
#include "compiler/targets/spirv/printer.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::spirv {

using ir::ResourceRole;
using ir::TextureShape;
using ir::TypeKind;
using shader::Storage;

namespace {

/// SPIR-V spells the same names in mixed case, without underscores.
Word formatOf(uint8_t index) {
  llvm::StringRef name = imageFormats()[index].name;
  std::string letters = name.str();
  std::erase(letters, '_');
  for (const Entry& entry : findKind("ImageFormat")->entries)
    if (entry.name.equals_insensitive(letters))
      return entry.value;
  return spv::ImageFormatUnknown;
}

} // namespace

spv::StorageClass storageClassOf(Storage storage) {
  switch (storage) {
  case Storage::RayPayload: return spv::StorageClassRayPayloadKHR;
  case Storage::CallableData: return spv::StorageClassCallableDataKHR;
  case Storage::HitAttribute: return spv::StorageClassHitAttributeKHR;
  case Storage::HitObjectAttribute: return spv::StorageClassHitObjectAttributeNV;
  case Storage::TaskPayload: return spv::StorageClassTaskPayloadWorkgroupEXT;
  case Storage::IncomingRayPayload: return spv::StorageClassIncomingRayPayloadKHR;
  case Storage::IncomingCallableData: return spv::StorageClassIncomingCallableDataKHR;
  case Storage::Private: return spv::StorageClassPrivate;
  case Storage::GroupShared: return spv::StorageClassWorkgroup;
  case Storage::Input: return spv::StorageClassInput;
  case Storage::Output: return spv::StorageClassOutput;
  case Storage::Handle: return spv::StorageClassUniformConstant;
  case Storage::Uniform: return spv::StorageClassUniform;
  case Storage::Buffer: return spv::StorageClassStorageBuffer;
  case Storage::PushConstant: return spv::StorageClassPushConstant;
  case Storage::ShaderRecord: return spv::StorageClassShaderRecordBufferKHR;
  // Its "address" is the value itself.
  case Storage::SpecializationConstant: break;
  }
  return spv::StorageClassMax;
}

Word ModulePrinter::scalarType(Scalar scalar) {
  const Word width = bitWidth(scalar);
  if (scalar == Scalar::Bool)
    return writer.type(spv::OpTypeBool);
  if (width != 32)
    writer.require(isReal(scalar) ? (width == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64)
                   : width == 8   ? spv::CapabilityInt8
                   : width == 16  ? spv::CapabilityInt16
                                  : spv::CapabilityInt64);
  return isReal(scalar) ? writer.type(spv::OpTypeFloat, width)
                        : writer.type(spv::OpTypeInt, {width, isSigned(scalar) ? 1U : 0U});
}

Word ModulePrinter::shapeType(Scalar scalar, uint32_t count) {
  return count <= 1 ? scalarType(scalar) : writer.type(spv::OpTypeVector, {scalarType(scalar), count});
}

Word ModulePrinter::imageType(TypeId texture) {
  const ir::ResourceTraits traits = ir::traitsOf(types[texture]);
  const Scalar scalar = types[types[texture].element].scalar;
  constexpr spv::Dim dimensions[] = {spv::DimSubpassData, spv::Dim1D,   spv::Dim2D,
                                     spv::Dim3D,          spv::DimCube, spv::DimBuffer};
  const bool isStorage = traits.isWritable;
  if (traits.shape == TextureShape::Line)
    writer.require(isStorage ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
  if (traits.shape == TextureShape::Buffer)
    writer.require(isStorage ? spv::CapabilityImageBuffer : spv::CapabilitySampledBuffer);
  if (traits.shape == TextureShape::Cube && traits.isArray)
    writer.require(isStorage ? spv::CapabilityImageCubeArray : spv::CapabilitySampledCubeArray);
  if (isStorage && traits.isMultisampled)
    writer.require(spv::CapabilityStorageImageMultisample);
  if (isStorage && traits.isMultisampled && traits.isArray)
    writer.require(spv::CapabilityImageMSArray);
  if (bitWidth(scalar) == 64)
    writer.require(spv::CapabilityInt64ImageEXT);
  constexpr Word eitherDepthOrNot = 2;
  return writer.type(spv::OpTypeImage,
                     {scalarType(scalar), dimensions[static_cast<int>(traits.shape)],
                      traits.isShadow ? 1 : eitherDepthOrNot, traits.isArray, traits.isMultisampled,
                      isStorage || traits.role == ResourceRole::Subpass ? 2U : 1U, formatOf(traits.format)});
}

Word ModulePrinter::type(TypeId id) {
  if (const Word known = typeIds.lookup(id))
    return known;
  const Word declared = declareType(id);
  return typeIds[id] = declared;
}

Word ModulePrinter::declareType(TypeId id) {
  const ir::Type& declared = types[id];
  switch (declared.kind) {
  case TypeKind::Scalar:
  case TypeKind::Vector: return shapeType(declared.scalar, declared.count);
  case TypeKind::Matrix: return writer.type(spv::OpTypeMatrix, {type(declared.element), declared.count});
  case TypeKind::Array: {
    Words words = {0, type(declared.element)};
    if (declared.count != 0)
      words.push_back(declared.term ? length(declared.term) : word(declared.count));
    words[0] = writer.newId();
    writer.add(Globals, declared.count == 0 ? spv::OpTypeRuntimeArray : spv::OpTypeArray, words);
    if (declared.flavor != 0)
      writer.decorate(words[0], spv::DecorationArrayStride, declared.flavor);
    return words[0];
  }
  case TypeKind::Struct: return declareStruct(declared);
  case TypeKind::Resource: break;
  default: return writer.type(spv::OpTypeVoid);
  }
  const ir::ResourceTraits traits = ir::traitsOf(declared);
  if (declared.resource == ir::ResourceKind::Sampler)
    return writer.type(spv::OpTypeSampler);
  if (traits.role == ResourceRole::RayQuery)
    return writer.type(spv::OpTypeRayQueryKHR);
  if (traits.role == ResourceRole::HitObject)
    return writer.type(spv::OpTypeHitObjectNV);
  if (traits.role == ResourceRole::AccelerationStructure) {
    writer.require(stages::Rays.has(entry->stage) ? spv::CapabilityRayTracingKHR : spv::CapabilityRayQueryKHR);
    return writer.type(spv::OpTypeAccelerationStructureKHR);
  }
  if (declared.resource == ir::ResourceKind::Other && traits.role != ResourceRole::Subpass)
    unsupported(entry->attributes.place, "a resource of the kind that this shader uses");
  return traits.isCombined ? writer.type(spv::OpTypeSampledImage, imageType(id)) : imageType(id);
}

Word ModulePrinter::length(TermId term) {
  if (!lengths.contains(term))
    lengths[term] = FunctionPrinter(*this, shader.module.functions[shader.lengths.at(term)]).printConstant();
  return lengths[term];
}

Word ModulePrinter::declareStruct(const ir::Type& declared) {
  Words words = {0};
  for (const ir::Field& field : declared.fields)
    words.push_back(type(field.type));
  const Word id = words[0] = writer.newId();
  writer.add(Globals, spv::OpTypeStruct, words);
  writer.name(id, declared.name);
  for (const auto [index, field] : llvm::enumerate(declared.fields)) {
    Words name = {id, static_cast<Word>(index)};
    appendString(name, field.name.text());
    writer.add(Names, spv::OpMemberName, name);
    if (declared.count != 0)
      writer.add(Annotations, spv::OpMemberDecorate, {id, static_cast<Word>(index), spv::DecorationOffset, field.id});
  }
  return id;
}

Words ModulePrinter::literal(Scalar scalar, int64_t bits) {
  const unsigned width = bitWidth(scalar);
  if (isReal(scalar) && width != 64) {
    llvm::APFloat value(llvm::bit_cast<double>(bits));
    bool isRounded = false;
    value.convert(width == 16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::IEEEsingle(),
                  llvm::APFloat::rmNearestTiesToEven, &isRounded);
    return {static_cast<Word>(value.bitcastToAPInt().getZExtValue())};
  }
  if (width == 64)
    return {static_cast<Word>(bits), static_cast<Word>(static_cast<uint64_t>(bits) >> 32)};
  return {static_cast<Word>(isSigned(scalar) ? llvm::SignExtend64(bits, width) : bits & ((int64_t(1) << width) - 1))};
}

Word ModulePrinter::constant(Scalar scalar, int64_t bits) {
  const Word id = scalar == Scalar::Bool
                      ? writer.constant(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, scalarType(scalar))
                      : writer.constant(spv::OpConstant, scalarType(scalar), literal(scalar, bits));
  constants.insert(id);
  return id;
}

void ModulePrinter::requireStorage(TypeId id, spv::StorageClass storage) {
  const ir::Type& stored = types[id];
  for (const ir::Field& field : stored.fields)
    requireStorage(field.type, storage);
  if (stored.kind == TypeKind::Array)
    return requireStorage(stored.element, storage);
  if (stored.kind > TypeKind::Matrix || bitWidth(stored.scalar) >= 32)
    return;
  const bool isByte = bitWidth(stored.scalar) == 8;
  if (storage == spv::StorageClassUniform)
    writer.require(isByte ? spv::CapabilityUniformAndStorageBuffer8BitAccess
                          : spv::CapabilityUniformAndStorageBuffer16BitAccess);
  else if (storage == spv::StorageClassPushConstant)
    writer.require(isByte ? spv::CapabilityStoragePushConstant8 : spv::CapabilityStoragePushConstant16);
  else if (storage == spv::StorageClassStorageBuffer || storage == spv::StorageClassPhysicalStorageBuffer)
    writer.require(isByte ? spv::CapabilityStorageBuffer8BitAccess : spv::CapabilityStorageBuffer16BitAccess);
  else if (!isByte && (storage == spv::StorageClassInput || storage == spv::StorageClassOutput))
    writer.require(spv::CapabilityStorageInputOutput16);
}

void ModulePrinter::decorateMemory(Word id, const shader::Variable& variable) {
  if (variable.storage != Storage::Buffer && !variable.isWritable)
    return;

  const shader::Qualifiers& said = variable.qualifiers;
  const ir::ResourceTraits traits = variable.resource ? ir::traitsOf(types[variable.resource]) : ir::ResourceTraits();
  const bool isOrdered = traits.isRasterizerOrdered && entry->stage == Stage::Fragment;
  for (const auto& [holds, decoration] :
       {std::pair(!variable.isWritable || said.isReadOnly, spv::DecorationNonWritable),
        {traits.isWriteOnly || said.isWriteOnly, spv::DecorationNonReadable},
        {(said.isCoherent || isOrdered) && variable.isWritable, spv::DecorationCoherent},
        {said.isVolatile, spv::DecorationVolatile},
        {said.isRestricted, spv::DecorationRestrict}})
    if (holds)
      writer.decorate(id, decoration);
}

void ModulePrinter::decorateDescriptor(Word id, const shader::Variable& variable, TypeId contents) {
  writer.decorate(id, spv::DecorationDescriptorSet, variable.slot.set);
  writer.decorate(id, spv::DecorationBinding, variable.slot.binding);
  if (variable.descriptorCount == 0U)
    writer.require(spv::CapabilityRuntimeDescriptorArray);
  decorateMemory(id, variable);
  if (variable.storage == Storage::Handle && ir::traitsOf(types[contents]).role == ResourceRole::Subpass)
    writer.decorate(id, spv::DecorationInputAttachmentIndex, variable.parameter ? variable.parameter->attachment : 0);
}

void ModulePrinter::decorateVarying(Word id, const shader::Variable& variable) {
  if (variable.builtin.empty()) {
    writer.decorate(id, spv::DecorationLocation, variable.location);
  } else if (const Entry* builtin = findKind("BuiltIn")->find(variable.builtin)) {
    writer.decorate(id, spv::DecorationBuiltIn, builtin->value);
    const bool isLayer = builtin->value == spv::BuiltInLayer;
    if ((isLayer || builtin->value == spv::BuiltInViewportIndex) &&
        (entry->stage == Stage::Vertex || entry->stage == Stage::Domain))
      writer.require(writer.minorVersion < 5 ? spv::CapabilityShaderViewportIndexLayerEXT
                     : isLayer               ? spv::CapabilityShaderLayer
                                             : spv::CapabilityShaderViewportIndex);
  } else {
    unsupported(entry->attributes.place, "the built-in variable '" + variable.builtin + "'");
  }
  if (variable.blendIndex != 0)
    writer.decorate(id, spv::DecorationIndex, variable.blendIndex);
  const layout::Interpolation& how = variable.interpolation;
  for (const auto& [holds, decoration] :
       {std::pair(how.isFlat, spv::DecorationFlat),
        {how.isLinear, spv::DecorationNoPerspective},
        {how.isCentroid, spv::DecorationCentroid},
        {how.isPerSample, spv::DecorationSample},
        {how.isPerVertex && variable.storage == Storage::Input, spv::DecorationPerVertexKHR},
        {variable.isInvariant, spv::DecorationInvariant},
        {variable.isPerPatch, spv::DecorationPatch},
        {variable.isPerPrimitive, spv::DecorationPerPrimitiveEXT}})
    if (holds)
      writer.decorate(id, decoration);
}

Word ModulePrinter::global(ir::GlobalId which) {
  if (const Word known = globalIds.lookup(which))
    return known;
  const ir::Global& declared = shader.module.globals[which];
  const shader::Variable& variable = shader[which];
  if (variable.isHeap)
    return heap(types[variable.resource].resource == ir::ResourceKind::Sampler);
  const Word stored = type(declared.type);
  const Word id = globalIds[which] = writer.newId();
  writer.name(id, declared.name);
  if (variable.storage == Storage::SpecializationConstant) {
    const Scalar scalar = types[declared.type].scalar;
    Words words = {stored, id};
    if (scalar != Scalar::Bool)
      words.append(literal(scalar, variable.value));
    writer.add(Globals,
               scalar != Scalar::Bool ? spv::OpSpecConstant
               : variable.value != 0  ? spv::OpSpecConstantTrue
                                      : spv::OpSpecConstantFalse,
               words);
    writer.decorate(id, spv::DecorationSpecId, variable.slot.binding);
    return id;
  }
  const spv::StorageClass storage = storageClassOf(variable.storage);
  writer.add(Globals, spv::OpVariable, {pointerType(stored, storage), id, storage});
  requireStorage(declared.type, storage);
  const TypeId contents = variable.descriptorCount ? types[declared.type].element : declared.type;
  if (variable.storage >= Storage::Uniform)
    writer.decorate(type(contents), spv::DecorationBlock);
  if (variable.storage >= Storage::Handle && variable.storage <= Storage::Buffer)
    decorateDescriptor(id, variable, contents);
  else if (variable.storage == Storage::Input || variable.storage == Storage::Output)
    decorateVarying(id, variable);
  else if (variable.qualifiers.isVolatile)
    writer.decorate(id, spv::DecorationVolatile);
  return id;
}

} // namespace patois::spirv
