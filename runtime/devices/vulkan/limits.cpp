#include "runtime/devices/vulkan/limits.h"

#include "runtime/devices/vulkan/modules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <spirv/unified1/spirv.hpp>

#include <map>

namespace patois::devices::vulkan {

namespace {

/// What the capability allows, in the user's terms, if it needs an optional feature that the device lacks.
const char* lackOf(const Features& has, uint32_t capability) {
  const VkPhysicalDeviceFeatures& core = has.core.features;
  const auto unless = [](VkBool32 isPresent, const char* what) { return isPresent != VK_FALSE ? nullptr : what; };
  switch (capability) {
  case spv::CapabilityGeometry: return unless(core.geometryShader, "a geometry shader or a primitive's id");
  case spv::CapabilityTessellation: return unless(core.tessellationShader, "tessellation");
  case spv::CapabilityClipDistance: return unless(core.shaderClipDistance, "'SV_ClipDistance'");
  case spv::CapabilityCullDistance: return unless(core.shaderCullDistance, "'SV_CullDistance'");
  case spv::CapabilitySampleRateShading: return unless(core.sampleRateShading, "shading by the sample");
  case spv::CapabilityDrawParameters:
    return unless(has.version11.shaderDrawParameters, "'SV_VertexID' or 'SV_InstanceID'");
  case spv::CapabilityShaderLayer: return unless(has.version12.shaderOutputLayer, "'SV_RenderTargetArrayIndex'");
  case spv::CapabilityShaderViewportIndex:
    return unless(has.version12.shaderOutputViewportIndex, "'SV_ViewportArrayIndex'");
  case spv::CapabilityMinLod: return unless(core.shaderResourceMinLod, "a least mip level");
  case spv::CapabilityStorageInputOutput16: return unless(has.version11.storageInputOutput16, "16-bit varyings");
  case spv::CapabilityFloat16: return unless(has.version12.shaderFloat16, "'half'");
  case spv::CapabilityFloat64: return unless(core.shaderFloat64, "'double'");
  case spv::CapabilityInt8: return unless(has.version12.shaderInt8, "8-bit integers");
  case spv::CapabilityInt16: return unless(core.shaderInt16, "16-bit integers");
  case spv::CapabilityInt64: return unless(core.shaderInt64, "64-bit integers");
  case spv::CapabilityStorageBuffer8BitAccess:
    return unless(has.version12.storageBuffer8BitAccess, "8-bit numbers in buffers");
  case spv::CapabilityStorageBuffer16BitAccess:
    return unless(has.version11.storageBuffer16BitAccess, "16-bit numbers in buffers");
  case spv::CapabilityUniformAndStorageBuffer8BitAccess:
    return unless(has.version12.uniformAndStorageBuffer8BitAccess, "8-bit uniforms");
  case spv::CapabilityUniformAndStorageBuffer16BitAccess:
    return unless(has.version11.uniformAndStorageBuffer16BitAccess, "16-bit uniforms");
  case spv::CapabilityStoragePushConstant8: return unless(has.version12.storagePushConstant8, "8-bit push constants");
  case spv::CapabilityStoragePushConstant16:
    return unless(has.version11.storagePushConstant16, "16-bit push constants");
  case spv::CapabilityInt64Atomics:
    return unless(has.version12.shaderBufferInt64Atomics | has.version12.shaderSharedInt64Atomics |
                      has.imageAtomics.shaderImageInt64Atomics,
                  "atomics on 64-bit integers");
  case spv::CapabilityInt64ImageEXT: return unless(has.imageAtomics.shaderImageInt64Atomics, "64-bit texels");
  case spv::CapabilityAtomicFloat16AddEXT:
    return unless(has.moreAtomics.shaderBufferFloat16AtomicAdd | has.moreAtomics.shaderSharedFloat16AtomicAdd,
                  "atomic sums of 'half'");
  case spv::CapabilityAtomicFloat32AddEXT:
    return unless(has.atomics.shaderBufferFloat32AtomicAdd | has.atomics.shaderSharedFloat32AtomicAdd |
                      has.atomics.shaderImageFloat32AtomicAdd,
                  "atomic sums of 'float'");
  case spv::CapabilityAtomicFloat64AddEXT:
    return unless(has.atomics.shaderBufferFloat64AtomicAdd | has.atomics.shaderSharedFloat64AtomicAdd,
                  "atomic sums of 'double'");
  case spv::CapabilityAtomicFloat16MinMaxEXT:
    return unless(has.moreAtomics.shaderBufferFloat16AtomicMinMax | has.moreAtomics.shaderSharedFloat16AtomicMinMax,
                  "atomic minima and maxima of 'half'");
  case spv::CapabilityAtomicFloat32MinMaxEXT:
    return unless(has.moreAtomics.shaderBufferFloat32AtomicMinMax | has.moreAtomics.shaderSharedFloat32AtomicMinMax |
                      has.moreAtomics.shaderImageFloat32AtomicMinMax,
                  "atomic minima and maxima of 'float'");
  case spv::CapabilityAtomicFloat64MinMaxEXT:
    return unless(has.moreAtomics.shaderBufferFloat64AtomicMinMax | has.moreAtomics.shaderSharedFloat64AtomicMinMax,
                  "atomic minima and maxima of 'double'");
  case spv::CapabilityShaderClockKHR: return unless(has.clock.shaderSubgroupClock, "a clock");
  case spv::CapabilityImageCubeArray:
  case spv::CapabilitySampledCubeArray: return unless(core.imageCubeArray, "arrays of cube textures");
  case spv::CapabilityRuntimeDescriptorArray:
    return unless(has.version12.runtimeDescriptorArray, "unsized arrays of resources");
  default: return nullptr;
  }
}

/// What a module's declarations ask for. A specialisation constant counts as 0, and padding is left out.
struct Needs {
  explicit Needs(llvm::ArrayRef<uint32_t> words) {
    forEachInstruction(words, [&](uint32_t opcode, llvm::ArrayRef<uint32_t> operands) { add(opcode, operands); });
    for (const auto [size, id] : llvm::zip(groupSize, groupSizeIds))
      size = values[id];
  }

  std::vector<uint32_t> capabilities;
  std::vector<std::string> extensions;
  std::array<uint64_t, 3> groupSize{};
  uint64_t sharedBytes = 0;
  /// By execution model.
  std::map<uint32_t, uint32_t> outputVertices;
  uint32_t outputPrimitives = 0;

private:
  void add(uint32_t opcode, llvm::ArrayRef<uint32_t> operands) {
    const auto word = [&](size_t index) { return index < operands.size() ? operands[index] : 0; };
    switch (opcode) {
    case spv::OpCapability: capabilities.push_back(word(0)); break;
    case spv::OpExtension: extensions.push_back(stringOf(operands)); break;
    case spv::OpExecutionMode:
    case spv::OpExecutionModeId:
      if (word(1) == spv::ExecutionModeLocalSize)
        groupSize = {word(2), word(3), word(4)};
      else if (word(1) == spv::ExecutionModeLocalSizeId)
        groupSizeIds = {word(2), word(3), word(4)};
      else if (word(1) == spv::ExecutionModeOutputVertices)
        outputVertices[models[word(0)]] = word(2);
      else if (word(1) == spv::ExecutionModeOutputPrimitivesEXT)
        outputPrimitives = word(2);
      break;
    case spv::OpEntryPoint: models[word(1)] = word(0); break;
    case spv::OpConstant: values[word(1)] = word(2); break;
    case spv::OpTypeBool: bytes[word(0)] = sizeof(VkBool32); break;
    case spv::OpTypeInt:
    case spv::OpTypeFloat: bytes[word(0)] = word(1) / 8; break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix: bytes[word(0)] = bytes[word(1)] * word(2); break;
    case spv::OpTypeArray: bytes[word(0)] = llvm::SaturatingMultiply(bytes[word(1)], values[word(2)]); break;
    case spv::OpTypeStruct:
      for (size_t member = 1; member < operands.size(); ++member)
        bytes[word(0)] = llvm::SaturatingAdd(bytes[word(0)], bytes[word(member)]);
      break;
    case spv::OpTypePointer:
      bytes[word(0)] = word(1) == spv::StorageClassWorkgroup ? bytes[word(2)] : sizeof(VkDeviceAddress);
      break;
    case spv::OpVariable:
      // With an explicit layout, all the variables start at the same byte.
      if (word(2) == spv::StorageClassWorkgroup)
        sharedBytes = llvm::is_contained(capabilities, uint32_t{spv::CapabilityWorkgroupMemoryExplicitLayoutKHR})
                          ? std::max(sharedBytes, bytes[word(0)])
                          : llvm::SaturatingAdd(sharedBytes, bytes[word(0)]);
      break;
    default: break;
    }
  }

  std::vector<uint32_t> groupSizeIds;
  /// By entry point.
  std::map<uint32_t, uint32_t> models;
  /// By id: of integer constants, and of types. A pointer to shared memory has its pointee's size.
  std::map<uint32_t, uint64_t> values;
  std::map<uint32_t, uint64_t> bytes;
};

} // namespace

llvm::Error checkLimit(const llvm::Twine& what, uint64_t count, uint64_t most) {
  if (count <= most)
    return llvm::Error::success();
  return llvm::createStringError("it has " + llvm::Twine(count) + " " + what + ", and the device takes " +
                                 llvm::Twine(most));
}

llvm::Error checkCode(const Context& context, llvm::ArrayRef<uint32_t> words) {
  const Needs needs(words);
  for (const uint32_t capability : needs.capabilities)
    if (const char* lack = lackOf(context.features, capability))
      return llvm::createStringError(llvm::Twine("it uses ") + lack + ", which the device does not support");
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  uint64_t threads = 1;
  for (const auto [axis, size, most] :
       llvm::zip(llvm::StringRef("xyz"), needs.groupSize, limits.maxComputeWorkGroupSize)) {
    if (llvm::Error error = checkLimit("threads along a group's " + llvm::Twine(axis) + " axis", size, most))
      return error;
    threads *= size;
  }
  if (llvm::Error error = checkLimit("threads in a group", threads, limits.maxComputeWorkGroupInvocations))
    return error;
  return checkLimit("bytes of 'groupshared' memory", needs.sharedBytes, limits.maxComputeSharedMemorySize);
}

llvm::Error checkPrimitives(Context& context, llvm::ArrayRef<uint32_t> words) {
  Needs needs(words);
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  if (llvm::Error error =
          checkLimit("vertices from a geometry shader", needs.outputVertices[spv::ExecutionModelGeometry],
                     limits.maxGeometryOutputVertices))
    return error;
  if (llvm::Error error = checkLimit("control points", needs.outputVertices[spv::ExecutionModelTessellationControl],
                                     limits.maxTessellationPatchSize))
    return error;
  if (!needs.outputVertices.contains(spv::ExecutionModelMeshEXT))
    return llvm::Error::success();

  const auto mesh = context.propertiesOf<VkPhysicalDeviceMeshShaderPropertiesEXT>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
  if (llvm::Error error = checkLimit("vertices from a mesh shader", needs.outputVertices[spv::ExecutionModelMeshEXT],
                                     mesh.maxMeshOutputVertices))
    return error;
  if (llvm::Error error = checkLimit("threads in a group", needs.groupSize[0] * needs.groupSize[1] * needs.groupSize[2],
                                     std::max(mesh.maxMeshWorkGroupInvocations, mesh.maxTaskWorkGroupInvocations)))
    return error;
  return checkLimit("primitives from a mesh shader", needs.outputPrimitives, mesh.maxMeshOutputPrimitives);
}

std::vector<std::string> extensionsOf(llvm::ArrayRef<uint32_t> words) { return Needs(words).extensions; }

llvm::Error checkDescriptors(const Context& context, llvm::ArrayRef<VkDescriptorPoolSize> counts) {
  struct Limit {
    const char* what;
    uint32_t most;
    std::vector<VkDescriptorType> types;
  };
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  const Limit all[] = {
      {"samplers",
       limits.maxPerStageDescriptorSamplers,
       {VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}},
      {"constant buffers", limits.maxPerStageDescriptorUniformBuffers, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}},
      {"storage buffers", limits.maxPerStageDescriptorStorageBuffers, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}},
      {"read-only textures",
       limits.maxPerStageDescriptorSampledImages,
       {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER}},
      {"writable textures",
       limits.maxPerStageDescriptorStorageImages,
       {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER}}};
  for (const auto& [what, most, types] : all) {
    uint64_t total = 0;
    for (const auto [type, count] : counts)
      total += llvm::is_contained(types, type) ? count : 0;
    if (llvm::Error error = checkLimit(what, total, most))
      return error;
  }
  return llvm::Error::success();
}

} // namespace patois::devices::vulkan
