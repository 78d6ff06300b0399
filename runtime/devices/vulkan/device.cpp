// Runs kernels through Vulkan. The image is one buffer, of which each descriptor sees a part.
#include "compiler/targets/spirv/print.h"
#include "runtime/devices/shader_device.h"
#include "runtime/devices/vulkan/limits.h"
#include "runtime/devices/vulkan/scenes.h"
#include "runtime/devices/vulkan/textures.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <map>

namespace patois::devices {

namespace {

using namespace vulkan;
using llvm::createStringError;

VkDescriptorType descriptorTypeOf(const Binding& binding, ir::ResourceTraits traits) {
  switch (binding.kind) {
  case Binding::Uniform: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  case Binding::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
  case Binding::Scene: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
  case Binding::TexelBuffer:
    return binding.isWritable ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  case Binding::Texture:
    return binding.isWritable  ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
           : traits.isCombined ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                               : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

llvm::Error refusal(llvm::Error cause) {
  return createStringError("the device cannot run the kernel: " + llvm::toString(std::move(cause)));
}

struct NoPlaces final : PlaceResolver {
  FileRange rangeOf(Place) const override { return {}; }
  bool isInLibrary(Place) const override { return false; }
};

class Vulkan final : public ShaderDevice {
public:
  explicit Vulkan(std::vector<uint32_t> foreignCode)
      : ShaderDevice(Target::Spirv, !foreignCode.empty()), foreignCode(std::move(foreignCode)) {}

  llvm::Error open() { return context.open(); }
  std::string description() const override { return context.properties.deviceName; }

  llvm::Error upload(data::Image& given) override {
    forgetImage();
    image = &given;
    if (llvm::Error error = checkLimit("bytes of inputs", image->bytes.size(), context.mostBufferBytes))
      return refusal(std::move(error));
    memory = context.createBuffer(image->bytes.size(), false, ofImage);
    staging = context.createBuffer(image->bytes.size(), true, ofImage);
    if (llvm::Error error = context.outcome("the device cannot hold the inputs"))
      return error;
    image->relocate(base = context.addressOf(memory.handle));
    llvm::copy(image->bytes, staging.bytes);
    copy(staging, memory, {0, image->bytes.size()});
    return context.outcome("the inputs cannot be sent to the device");
  }

  llvm::Error update(uint64_t offset, uint64_t bytes) override {
    std::copy_n(image->bytes.data() + offset, bytes, staging.bytes + offset);
    copy(staging, memory, {offset, bytes});
    for (const auto& [key, texture] : textures)
      if (texture.texels.offset == offset)
        texture.upload(context, *image);
    return context.outcome("the data cannot be sent to the device");
  }

  llvm::Error download(uint64_t offset, uint64_t bytes) override {
    copy(memory, staging, {offset, bytes});
    std::copy_n(staging.bytes + offset, bytes, image->bytes.data() + offset);
    for (const auto& [key, texture] : textures)
      if (texture.texels.traits.isWritable && texture.texels.offset >= offset && texture.texels.offset < offset + bytes)
        texture.download(context, *image);
    return context.outcome("the results cannot be read from the device");
  }

  llvm::Expected<double> execute(llvm::ArrayRef<Launch> launches, uint32_t repeats, Backend backend) override {
    for (const Launch& launch : launches)
      if (llvm::Error error = bind(launch))
        return error;
    Cleanups passing;
    VkCommandBuffer& kept = recorded[launches.data()];
    const auto issueAll = [&](VkCommandBuffer commands) { issue(commands, launches); };
    if (backend == Backend::Graph && !kept)
      kept = context.record(issueAll, ofImage);
    VkCommandBuffer once = backend == Backend::Graph ? kept : context.record(issueAll, passing);

    VkQueryPool clock = context.create<VkQueryPool>(
        "QueryPool",
        VkQueryPoolCreateInfo{
            .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2},
        passing);
    const auto stamp = [&](uint32_t query) {
      return context.record(
          [&](VkCommandBuffer commands) {
            PATOIS_VK(context, vkCmdResetQueryPool, commands, clock, query, 1U);
            if (context.timestampBits != 0)
              PATOIS_VK(context, vkCmdWriteTimestamp, commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock, query);
          },
          passing);
    };
    std::vector<VkCommandBuffer> all(size_t{repeats} + 2, once);
    all.front() = stamp(0);
    all.back() = stamp(1);
    context.submit(all);
    std::array<uint64_t, 2> ticks{};
    if (context.timestampBits != 0)
      PATOIS_VK(context, vkGetQueryPoolResults, context.device, clock, 0U, 2U, sizeof ticks, ticks.data(),
                sizeof(uint64_t), VkQueryResultFlags(VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    if (llvm::Error error = context.outcome("the kernel failed on the device"))
      return error;
    const uint64_t elapsed = (ticks[1] - ticks[0]) & llvm::maskTrailingOnes<uint64_t>(context.timestampBits);
    return static_cast<double>(elapsed) * context.properties.limits.timestampPeriod * 1e-6;
  }

private:
  struct Code {
    std::vector<uint32_t> words;
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
    std::vector<VkDescriptorPoolSize> poolSizes;
    // On the device.
    VkShaderModule module = VK_NULL_HANDLE;
    std::vector<VkDescriptorSetLayout> setLayouts;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    /// By the ids and values of the specialisation constants that are set.
    std::map<std::vector<std::pair<uint32_t, uint64_t>>, VkPipeline> pipelines;
  };
  /// What one launch block has been turned into.
  struct Bound {
    VkPipeline pipeline = VK_NULL_HANDLE;
    std::vector<VkDescriptorSet> sets;
    Range pushConstants;
  };

  void forgetImage() {
    ofImage.run();
    bound.clear();
    textures.clear();
    recorded.clear();
  }

  llvm::Error loadShader(const shader::Shader* shader, const LanguageOptions& options,
                         Diagnostics& diagnostics) override {
    LanguageOptions plain = options;
    plain.target.debugLevel = DebugLevel::None;
    plain.target.keepsEntryPointName = false;
    const std::vector<uint32_t> words = shader ? spirv::print(*shader, plain, NoPlaces(), diagnostics) : foreignCode;
    if (hasErrors(diagnostics))
      return llvm::Error::success();
    Code& code = codes.emplace_back();
    if (llvm::Error error = checkCode(context, words))
      return refusal(std::move(error));
    for (const std::string& extension : extensionsOf(words))
      if (llvm::Error error = context.want(extension))
        return refusal(std::move(error));
    if (llvm::Error error = describeSets(code))
      return error;
    code.words = words;

    if (context.isOutdated())
      restart();
    else
      create(code);
    return context.outcome("the device cannot load the kernel");
  }

  /// Extensions are enabled only when a device is created. The image that has this kernel's launch is yet to come.
  void restart() {
    forgetImage();
    permanent.run();
    context.createDevice();
    for (Code& code : codes)
      if (!code.words.empty())
        create(code);
  }

  /// Of the last program.
  llvm::Error describeSets(Code& code) {
    const VkPhysicalDeviceLimits& limits = context.properties.limits;
    auto& sets = code.sets;
    std::map<std::pair<uint32_t, uint32_t>, std::string> names;
    for (const Binding& binding : programs.back().bindings) {
      if (binding.kind >= Binding::PushConstants)
        continue;
      if (binding.slot.set >= limits.maxBoundDescriptorSets)
        return createStringError("'" + binding.name + "' is in set " + llvm::Twine(binding.slot.set) +
                                 ", and the device has only " + llvm::Twine(limits.maxBoundDescriptorSets));
      if (const auto [first, isNew] = names.try_emplace({binding.slot.set, binding.slot.binding}, binding.name); !isNew)
        return createStringError("'" + first->second + "' and '" + binding.name +
                                 "' have the same binding, which can hold only one of them");
      sets.resize(std::max<size_t>(sets.size(), binding.slot.set + 1));
      const VkDescriptorType type = descriptorTypeOf(binding, ir::traitsOf((*programs.back().types)[binding.type]));
      sets[binding.slot.set].push_back({binding.slot.binding, type, binding.count, VK_SHADER_STAGE_COMPUTE_BIT});
      code.poolSizes.push_back({type, binding.count});
    }
    if (llvm::Error error = checkDescriptors(context, code.poolSizes))
      return refusal(std::move(error));
    return llvm::Error::success();
  }

  void create(Code& code) {
    code.pipelines.clear();
    code.setLayouts.clear();
    code.module =
        context.create<VkShaderModule>("ShaderModule",
                                       VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                                .codeSize = code.words.size() * sizeof(uint32_t),
                                                                .pCode = code.words.data()},
                                       permanent);
    for (const auto& set : code.sets)
      code.setLayouts.push_back(context.create<VkDescriptorSetLayout>(
          "DescriptorSetLayout",
          VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = static_cast<uint32_t>(set.size()),
                                          .pBindings = set.data()},
          permanent));
    const VkPushConstantRange pushed{VK_SHADER_STAGE_COMPUTE_BIT, 0, context.properties.limits.maxPushConstantsSize};
    code.layout = context.create<VkPipelineLayout>(
        "PipelineLayout",
        VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                   .setLayoutCount = static_cast<uint32_t>(code.sets.size()),
                                   .pSetLayouts = code.setLayouts.data(),
                                   .pushConstantRangeCount = 1,
                                   .pPushConstantRanges = &pushed},
        permanent);
  }

  VkPipeline pipelineFor(const Launch& launch) {
    std::vector<std::pair<uint32_t, uint64_t>> constants;
    std::vector<uint64_t> values;
    std::vector<VkSpecializationMapEntry> entries;
    const Program& program = programs[launch.kernel];
    for (const Binding& binding : program.bindings)
      if (const auto value = binding.kind == Binding::Constant ? constantOf(launch, binding) : std::nullopt) {
        entries.push_back({binding.slot.binding, static_cast<uint32_t>(values.size() * sizeof(uint64_t)),
                           bitWidth((*program.types)[binding.type].scalar) / 8});
        constants.emplace_back(binding.slot.binding, values.emplace_back(*value));
      }
    Code& code = codes[launch.kernel];
    VkPipeline& pipeline = code.pipelines[constants];
    if (pipeline)
      return pipeline;
    const VkSpecializationInfo specialization{static_cast<uint32_t>(entries.size()), entries.data(),
                                              values.size() * sizeof(uint64_t), values.data()};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = code.module,
                                                     .pName = "main",
                                                     .pSpecializationInfo = &specialization},
                                           .layout = code.layout};
    PATOIS_VK(context, vkCreateComputePipelines, context.device, VkPipelineCache(VK_NULL_HANDLE), 1U, &info, nullptr,
              &pipeline);
    context.destroyLater("vkDestroyPipeline", pipeline, permanent);
    return pipeline;
  }

  llvm::Error bind(const Launch& launch) {
    for (const auto [count, most] : llvm::zip(launch.groups, context.properties.limits.maxComputeWorkGroupCount))
      if (count > most)
        return createStringError("the device launches at most " + llvm::Twine(most) + " groups along an axis");
    const auto [entry, isNew] = bound.try_emplace(launch.block);
    if (!isNew)
      return llvm::Error::success();
    Bound& own = entry->second;
    const Code& code = codes[launch.kernel];
    own.sets.resize(code.setLayouts.size());
    if (const auto count = static_cast<uint32_t>(own.sets.size()); count != 0) {
      VkDescriptorPool pool = context.create<VkDescriptorPool>(
          "DescriptorPool",
          VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = count,
                                     .poolSizeCount = static_cast<uint32_t>(code.poolSizes.size()),
                                     .pPoolSizes = code.poolSizes.data()},
          ofImage);
      const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, count,
                                             code.setLayouts.data()};
      PATOIS_VK(context, vkAllocateDescriptorSets, context.device, &info, own.sets.data());
    }
    for (const Binding& binding : programs[launch.kernel].bindings) {
      if (binding.kind == Binding::Constant)
        continue;
      llvm::Expected<std::vector<Range>> ranges = rangesOf(launch, binding);
      if (!ranges)
        return ranges.takeError();
      for (const auto [index, range] : llvm::enumerate(*ranges))
        if (llvm::Error error = write(own, *programs[launch.kernel].types, binding, index, range))
          return createStringError("'" + binding.name + "' cannot be bound: " + llvm::toString(std::move(error)));
    }
    own.pipeline = pipelineFor(launch);
    return context.outcome("the device cannot compile the kernel");
  }

  llvm::Error write(Bound& own, const ir::TypeTable& types, const Binding& binding, uint32_t index, Range range) {
    const VkPhysicalDeviceLimits& limits = context.properties.limits;
    const uint64_t most = binding.kind == Binding::PushConstants ? limits.maxPushConstantsSize
                          : binding.kind == Binding::Uniform     ? limits.maxUniformBufferRange
                                                                 : limits.maxStorageBufferRange;
    if (binding.kind != Binding::Texture && binding.kind != Binding::TexelBuffer)
      if (llvm::Error error = checkLimit("bytes", range.bytes, most))
        return error;
    if (binding.kind == Binding::PushConstants) {
      own.pushConstants = range;
      return llvm::Error::success();
    }
    const ir::Type& type = types[binding.type];
    const ir::ResourceTraits traits = ir::traitsOf(type);
    // A range cannot be empty, and one byte holds no element.
    const VkDescriptorBufferInfo buffer{memory.handle, range.offset, std::max<uint64_t>(range.bytes, 1)};
    VkDescriptorImageInfo picture{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkBufferView bufferView = VK_NULL_HANDLE;
    if (binding.kind == Binding::Sampler)
      picture.sampler = createSampler(context, image->read<data::TextureHeader>(range.offset),
                                      traits.role == ir::ResourceRole::Comparison, ofImage);
    if (binding.kind == Binding::Texture || binding.kind == Binding::TexelBuffer) {
      auto found = textures.find(range.offset);
      if (found == textures.end()) {
        llvm::Expected<Texels> texels = texelsOf(types, binding, range);
        llvm::Expected<Texture> created =
            texels ? Texture::create(context, *texels, *image, ofImage) : texels.takeError();
        if (!created)
          return created.takeError();
        found = textures.emplace(range.offset, *created).first;
      }
      picture.imageView = found->second.view;
      bufferView = found->second.bufferView;
      if (traits.isCombined)
        picture.sampler = createSampler(context, found->second.texels.header, traits.isShadow, ofImage);
    }
    VkAccelerationStructureKHR scene =
        binding.kind == Binding::Scene
            ? createScene(context, llvm::ArrayRef(image->bytes).slice(range.offset, range.bytes), ofImage)
            : VK_NULL_HANDLE;
    const VkWriteDescriptorSetAccelerationStructureKHR scenes{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &scene};
    const VkWriteDescriptorSet update{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      scene ? &scenes : nullptr,
                                      own.sets[binding.slot.set],
                                      binding.slot.binding,
                                      index,
                                      1,
                                      descriptorTypeOf(binding, traits),
                                      &picture,
                                      &buffer,
                                      &bufferView};
    PATOIS_VK(context, vkUpdateDescriptorSets, context.device, 1U, &update, 0U, nullptr);
    return llvm::Error::success();
  }

  /// A barrier stands before a launch that waits for one since the last barrier.
  void issue(VkCommandBuffer commands, llvm::ArrayRef<Launch> launches) {
    size_t ordered = 0;
    for (const auto [index, launch] : llvm::enumerate(launches)) {
      if (!launch.after.empty() && launch.after.back() >= ordered) {
        context.barrier(commands);
        ordered = index;
      }
      const Bound& own = bound.at(launch.block);
      VkPipelineLayout layout = codes[launch.kernel].layout;
      PATOIS_VK(context, vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_COMPUTE, own.pipeline);
      if (!own.sets.empty())
        PATOIS_VK(context, vkCmdBindDescriptorSets, commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0U,
                  static_cast<uint32_t>(own.sets.size()), own.sets.data(), 0U, nullptr);
      if (own.pushConstants.bytes != 0)
        PATOIS_VK(context, vkCmdPushConstants, commands, layout, VkShaderStageFlags(VK_SHADER_STAGE_COMPUTE_BIT), 0U,
                  static_cast<uint32_t>(own.pushConstants.bytes), &image->bytes[own.pushConstants.offset]);
      PATOIS_VK(context, vkCmdDispatch, commands, launch.groups[0], launch.groups[1], launch.groups[2]);
    }
  }

  void copy(Buffer from, Buffer to, Range range) {
    const VkBufferCopy region{range.offset, range.offset, range.bytes};
    if (range.bytes != 0)
      context.runOnce([&](VkCommandBuffer commands) {
        PATOIS_VK(context, vkCmdCopyBuffer, commands, from.handle, to.handle, 1U, &region);
      });
  }

  Context context;
  Cleanups permanent;
  Cleanups ofImage;
  std::vector<uint32_t> foreignCode;
  std::vector<Code> codes;
  Buffer memory;
  Buffer staging;
  /// By where they are in the image.
  std::map<uint64_t, Bound> bound;
  std::map<uint64_t, Texture> textures;
  std::map<const Launch*, VkCommandBuffer> recorded;
};

} // namespace

llvm::Expected<std::unique_ptr<Device>> openVulkan(std::vector<uint32_t> foreignCode) {
  auto device = std::make_unique<Vulkan>(std::move(foreignCode));
  if (llvm::Error error = device->open())
    return error;
  return device;
}

} // namespace patois::devices
