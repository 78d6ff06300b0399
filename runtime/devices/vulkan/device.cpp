// Runs kernels, draws and traces rays through Vulkan. The image is one buffer, of which each descriptor sees a part.
#include "compiler/targets/spirv/print.h"
#include "runtime/devices/shader_device.h"
#include "runtime/devices/vulkan/code.h"
#include "runtime/devices/vulkan/limits.h"
#include "runtime/devices/vulkan/raster.h"
#include "runtime/devices/vulkan/rays.h"
#include "runtime/devices/vulkan/scenes.h"
#include "runtime/devices/vulkan/textures.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <map>

namespace patois::devices {

namespace {

using namespace vulkan;
using llvm::createStringError;

class Vulkan final : public ShaderDevice {
public:
  explicit Vulkan(std::vector<uint32_t> foreignCode)
      : ShaderDevice(Target::Spirv, !foreignCode.empty()), foreignCode(std::move(foreignCode)) {}

  llvm::Error open() { return context.open(); }
  bool draws() const override { return true; }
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
  /// What one launch block has been turned into.
  struct Bound {
    VkPipeline pipeline = VK_NULL_HANDLE;
    std::vector<VkDescriptorSet> sets;
    Range pushConstants;
    SceneKind scenes;
    std::optional<Raster> raster;
    std::optional<ShaderTables> tables;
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
    const std::vector<uint32_t> words =
        shader ? spirv::print(*shader, plain, spirv::NoPlaces(), diagnostics) : foreignCode;
    if (hasErrors(diagnostics))
      return llvm::Error::success();
    Program& program = programs.back();
    Code& code = codes.emplace_back();
    if (llvm::Error error = shader ? llvm::Error::success() : keepDeclared(words, program.bindings))
      return error;
    if (llvm::Error error =
            Code::describe(context, words, program.plan, *program.types, program.bindings).moveInto(code))
      return error;

    if (context.isOutdated())
      restart();
    else
      code.create(context, permanent);
    return context.outcome("the device cannot load the kernel");
  }

  /// Extensions are enabled only when a device is created. The image that has this kernel's launch is yet to come.
  void restart() {
    forgetImage();
    permanent.run();
    context.createDevice();
    for (Code& code : codes)
      code.create(context, permanent);
  }

  VkPipeline createPipeline(const StagePlan& plan, const Code& code, const Bound& own,
                            const VkSpecializationInfo& constants) {
    const std::vector<VkPipelineShaderStageCreateInfo> stages = code.stages(constants);
    if (own.raster)
      return own.raster->createPipeline(context, stages, code.layout);
    if (plan.kind == StagePlan::Rays)
      return createRayPipeline(context, plan, stages, code.layout);

    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = code.layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    PATOIS_VK(context, vkCreateComputePipelines, context.device, VkPipelineCache(VK_NULL_HANDLE), 1U, &info, nullptr,
              &pipeline);
    return pipeline;
  }

  VkPipeline pipelineFor(const Launch& launch, const Bound& own) {
    std::vector<uint64_t> key = own.raster ? own.raster->state() : std::vector<uint64_t>();
    std::vector<uint64_t> values;
    std::vector<VkSpecializationMapEntry> entries;
    const Program& program = programs[launch.kernel];
    for (const Binding& binding : program.bindings)
      if (const auto value = binding.kind == Binding::Constant ? constantOf(launch, binding) : std::nullopt) {
        entries.push_back({binding.slot.binding, static_cast<uint32_t>(values.size() * sizeof(uint64_t)),
                           bitWidth((*program.types)[binding.type].scalar) / 8});
        key.insert(key.end(), {binding.slot.binding, values.emplace_back(*value)});
      }

    Code& code = codes[launch.kernel];
    VkPipeline& pipeline = code.pipelines[key];
    if (pipeline)
      return pipeline;

    const VkSpecializationInfo constants{static_cast<uint32_t>(entries.size()), entries.data(),
                                         values.size() * sizeof(uint64_t), values.data()};
    pipeline = createPipeline(program.plan, code, own, constants);
    context.destroyLater("vkDestroyPipeline", pipeline, permanent);
    return pipeline;
  }

  llvm::Error bindDescriptors(const Launch& launch, Bound& own) {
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

    const Program& program = programs[launch.kernel];
    own.scenes = {!program.plan.has(Stage::AnyHit), program.plan.has(Stage::Intersection), code.readsCorners};
    for (const Binding& binding : program.bindings) {
      if (binding.kind >= Binding::Record)
        continue;
      llvm::Expected<std::vector<Range>> ranges = rangesOf(launch, binding);
      if (!ranges)
        return ranges.takeError();
      for (const auto [index, range] : llvm::enumerate(*ranges))
        if (llvm::Error error = write(own, *program.types, binding, index, range))
          return createStringError("'" + binding.name + "' cannot be bound: " + llvm::toString(std::move(error)));
    }
    return llvm::Error::success();
  }

  /// Of what has one slot, and need not be bound.
  Range rangeAt(const Launch& launch, uint64_t offset) const {
    const std::vector<Range> ranges = llvm::cantFail(rangesOf(launch, {.offset = offset, .isOptional = true}));
    return ranges.empty() ? Range() : ranges[0];
  }

  llvm::Error bindPorts(const Launch& launch, Bound& own) {
    const StagePlan& plan = programs[launch.kernel].plan;
    std::vector<Range> ranges;
    for (const PlannedPort& port : plan.ports)
      ranges.push_back(rangeAt(launch, port.offset));
    return Raster::prepare(context, plan, launch, ranges, memory.handle, ofImage).moveInto(own.raster);
  }

  /// An entry point's record is its own `uniform` parameters, or else the global one.
  llvm::Error bindRecords(const Launch& launch, Bound& own) {
    const Program& program = programs[launch.kernel];
    std::vector<llvm::ArrayRef<uint8_t>> records(program.plan.entries.size());
    for (const auto [entry, record] : llvm::zip(program.plan.entries, records))
      for (const Binding& binding : program.bindings)
        if (binding.kind == Binding::Record && (binding.scope == 0 || binding.scope == entry.scope)) {
          const Range range = rangeAt(launch, binding.offset);
          record = llvm::ArrayRef(image->bytes).slice(range.offset, range.bytes);
        }
    return createShaderTables(context, program.plan, own.pipeline, records, ofImage).moveInto(own.tables);
  }

  llvm::Error bind(const Launch& launch) {
    const StagePlan::Kind kind = programs[launch.kernel].plan.kind;
    for (const auto [count, most] : llvm::zip(launch.groups, context.properties.limits.maxComputeWorkGroupCount))
      if (count > most)
        return createStringError("the device launches at most " + llvm::Twine(most) + " groups along an axis");
    const auto [entry, isNew] = bound.try_emplace(launch.block);
    if (!isNew)
      return llvm::Error::success();

    Bound& own = entry->second;
    if (llvm::Error error = bindDescriptors(launch, own))
      return error;
    if (llvm::Error error = kind == StagePlan::Raster ? bindPorts(launch, own) : llvm::Error::success())
      return error;

    own.pipeline = pipelineFor(launch, own);
    if (llvm::Error error = kind == StagePlan::Rays ? bindRecords(launch, own) : llvm::Error::success())
      return error;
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
            ? createScene(context, llvm::ArrayRef(image->bytes).slice(range.offset, range.bytes), own.scenes, ofImage)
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
      issue(commands, launch);
    }
  }

  void issue(VkCommandBuffer commands, const Launch& launch) {
    const Bound& own = bound.at(launch.block);
    const Code& code = codes[launch.kernel];
    const VkPipelineBindPoint point = own.raster   ? VK_PIPELINE_BIND_POINT_GRAPHICS
                                      : own.tables ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR
                                                   : VK_PIPELINE_BIND_POINT_COMPUTE;
    PATOIS_VK(context, vkCmdBindPipeline, commands, point, own.pipeline);
    if (!own.sets.empty())
      PATOIS_VK(context, vkCmdBindDescriptorSets, commands, point, code.layout, 0U,
                static_cast<uint32_t>(own.sets.size()), own.sets.data(), 0U, nullptr);
    if (own.pushConstants.bytes != 0)
      PATOIS_VK(context, vkCmdPushConstants, commands, code.layout, code.stageFlags, 0U,
                static_cast<uint32_t>(own.pushConstants.bytes), &image->bytes[own.pushConstants.offset]);

    if (own.raster) {
      own.raster->issue(context, commands);
    } else if (own.tables) {
      const auto& [generation, misses, hits, callables] = *own.tables;
      PATOIS_VK(context, vkCmdTraceRaysKHR, commands, &generation, &misses, &hits, &callables, launch.drawing.width,
                launch.drawing.height, 1U);
    } else {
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
