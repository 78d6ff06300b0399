// Runs kernels through WebGPU. It lets no buffer be both read and written under two names, so each part of the image
// that is bound gets a buffer of its own.
#include "compiler/targets/wgsl/print.h"
#include "runtime/data/scalars.h"
#include "runtime/devices/shader_device.h"
#include "runtime/devices/webgpu/context.h"

#include <llvm/ADT/STLExtras.h>

#include <chrono>
#include <map>

namespace patois::devices {

namespace {

using namespace webgpu;
using llvm::createStringError;

uint64_t sharedBytesOf(const shader::Shader& shader) {
  constexpr uint64_t granule = 16;
  layout::Layout rules(shader.module.types, true, layout::Rules::Std430);
  uint64_t bytes = 0;
  for (const ir::GlobalId global : shader.used[0])
    if (shader[global].storage == shader::Storage::GroupShared)
      bytes += llvm::alignTo(rules.sizeOf(shader.module.globals[global].type, ir::AddressSpace::Device), granule);
  return bytes;
}

class WebGpu final : public ShaderDevice {
public:
  WebGpu() : ShaderDevice(Target::Wgsl, false) {}
  WebGpu(const WebGpu&) = delete;
  WebGpu& operator=(const WebGpu&) = delete;
  ~WebGpu() override { forgetImage(); }

  llvm::Error open() { return context.open(); }
  std::string description() const override { return context.description; }

  llvm::Error upload(data::Image& given) override {
    image = &given;
    forgetImage();
    return llvm::Error::success();
  }

  /// A buffer that no launch has bound yet is made from the image when one does.
  llvm::Error update(uint64_t offset, uint64_t bytes) override {
    for (const auto& [start, buffer] : buffers)
      if (start <= offset && offset < start + buffer.size)
        context.call("wgpuQueueWriteBuffer", context.queue, buffer.handle, offset - start, &image->bytes[offset],
                     static_cast<size_t>(llvm::alignTo(bytes, 4)));
    for (const auto& [start, texture] : textures)
      if (texture.texels.offset == offset)
        context.write(texture, *image);
    return context.outcome("the data cannot be sent to the device");
  }

  llvm::Error download(uint64_t offset, uint64_t bytes) override {
    for (const auto& [start, buffer] :
         llvm::make_range(buffers.lower_bound(offset), buffers.lower_bound(offset + bytes)))
      if (buffer.isWritten && buffer.bytes != 0)
        context.read(buffer.handle, buffer.bytes, &image->bytes[start]);
    for (const auto& [start, texture] : textures)
      if (texture.texels.traits.isWritable && texture.texels.offset >= offset && texture.texels.offset < offset + bytes)
        context.read(texture, *image);
    return context.outcome("the results cannot be read from the device");
  }

  /// WebGPU orders dispatches by itself, and has nothing to replay.
  llvm::Expected<double> execute(llvm::ArrayRef<Launch> launches, uint32_t repeats, Backend) override {
    for (const Launch& launch : launches)
      if (llvm::Error error = bind(launch))
        return error;
    context.submit([](Handle) {});
    context.wait();
    const auto before = std::chrono::steady_clock::now();
    for (uint32_t i = 0; i < repeats; ++i)
      context.submit([&](Handle encoder) { issue(encoder, launches); });
    context.wait();
    if (llvm::Error error = context.outcome("the kernel failed on the device"))
      return error;
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - before).count();
  }

private:
  struct Buffer {
    Handle handle = nullptr;
    /// In the image; the buffer may have more.
    uint64_t bytes = 0;
    uint64_t size = 0;
    bool isWritten = false;
  };
  struct Code {
    Handle module = nullptr;
    /// By the ids and values of the specialisation constants that are set.
    std::map<std::map<std::string, double>, Handle> pipelines;
  };
  struct Bound {
    Handle pipeline = nullptr;
    std::vector<Handle> groups;
  };

  void forgetImage() {
    for (const auto& [offset, buffer] : buffers)
      context.call("wgpuBufferDestroy", buffer.handle);
    for (const auto& [offset, texture] : textures)
      context.call("wgpuTextureDestroy", texture.handle);
    buffers.clear();
    textures.clear();
    bound.clear();
  }

  llvm::Error loadShader(const shader::Shader* shader, const LanguageOptions&, Diagnostics& diagnostics) override {
    const std::string text = wgsl::print(*shader, {.enablesSubgroups = false}, diagnostics);
    if (hasErrors(diagnostics))
      return llvm::Error::success();
    // wgpu does not hold a shader to this limit.
    if (const uint64_t bytes = sharedBytesOf(*shader); bytes > context.limits.sharedBytes)
      return createStringError("the device cannot run the kernel: it has " + llvm::Twine(bytes) +
                               " bytes of 'groupshared' memory, and the device takes " +
                               llvm::Twine(context.limits.sharedBytes));
    const WgslSource source{.code = Text(text)};
    const Labelled descriptor{&source};
    codes.push_back({context.call("wgpuDeviceCreateShaderModule", context.device, &descriptor)});
    return context.outcome("the device cannot load the kernel");
  }

  Handle pipelineFor(const Launch& launch) {
    std::map<std::string, double> values;
    const Program& program = programs[launch.kernel];
    for (const Binding& binding : program.bindings)
      if (const auto bits = binding.kind == Binding::Constant ? constantOf(launch, binding) : std::nullopt)
        values[std::to_string(binding.slot.binding)] =
            data::loadScalar((*program.types)[binding.type].scalar, reinterpret_cast<const uint8_t*>(&*bits));
    Code& code = codes[launch.kernel];
    Handle& pipeline = code.pipelines[values];
    std::vector<Constant> constants;
    for (const auto& [id, value] : values)
      constants.push_back({.key = Text(id), .value = value});
    const PipelineDescriptor descriptor{
        .module = code.module, .constantCount = constants.size(), .constants = constants.data()};
    return pipeline ? pipeline
                    : pipeline = context.call("wgpuDeviceCreateComputePipeline", context.device, &descriptor);
  }

  llvm::Error bind(const Launch& launch) {
    if (llvm::any_of(launch.groups, [&](uint32_t count) { return count > context.limits.groupsAlongAxis; }))
      return createStringError("the device launches at most " + llvm::Twine(context.limits.groupsAlongAxis) +
                               " groups along an axis");
    const auto [own, isNew] = bound.try_emplace(launch.block);
    if (!isNew)
      return llvm::Error::success();
    std::vector<std::vector<GroupEntry>> groups;
    for (const Binding& binding : programs[launch.kernel].bindings) {
      if (binding.kind == Binding::Constant)
        continue;
      llvm::Expected<std::vector<Range>> ranges = rangesOf(launch, binding);
      if (!ranges)
        return ranges.takeError();
      groups.resize(std::max<size_t>(groups.size(), binding.slot.set + 1));
      GroupEntry& entry = groups[binding.slot.set].emplace_back(GroupEntry{.binding = binding.slot.binding});
      if (llvm::Error error = fill(entry, *programs[launch.kernel].types, binding, ranges->front()))
        return createStringError("'" + binding.name + "' cannot be bound: " + llvm::toString(std::move(error)));
    }
    own->second.pipeline = pipelineFor(launch);
    for (const auto [index, entries] : llvm::enumerate(groups)) {
      const GroupDescriptor descriptor{.layout = context.call("wgpuComputePipelineGetBindGroupLayout",
                                                              own->second.pipeline, static_cast<uint32_t>(index)),
                                       .entryCount = entries.size(),
                                       .entries = entries.data()};
      own->second.groups.push_back(context.call("wgpuDeviceCreateBindGroup", context.device, &descriptor));
    }
    return context.outcome("the device cannot compile the kernel");
  }

  llvm::Error fill(GroupEntry& entry, const ir::TypeTable& types, const Binding& binding, Range range) {
    const ir::Type& type = types[binding.type];
    const ir::ResourceTraits traits = ir::traitsOf(type);
    if (binding.kind == Binding::Sampler) {
      const auto sampler = image->read<data::TextureHeader>(range.offset);
      if (data::addressingNames[sampler.addressing] == "border")
        return llvm::createStringError("WebGPU has no samplers with a border");
      entry.sampler = context.createSampler(sampler, traits.isShadow || traits.role == ir::ResourceRole::Comparison);
      return llvm::Error::success();
    }
    if (binding.kind == Binding::Texture) {
      if (!textures.contains(range.offset)) {
        llvm::Expected<Texels> texels = texelsOf(types, binding, range);
        llvm::Expected<Texture> created = texels ? context.createTexture(*texels, *image) : texels.takeError();
        if (!created)
          return created.takeError();
        textures.emplace(range.offset, *created);
      }
      entry.view = textures.at(range.offset).view;
      return llvm::Error::success();
    }
    const uint64_t most =
        binding.kind == Binding::Uniform ? context.limits.uniformBindingBytes : context.limits.storageBindingBytes;
    if (range.bytes > most)
      return createStringError("it has " + llvm::Twine(range.bytes) + " bytes, and the device takes " +
                               llvm::Twine(most));
    Buffer& buffer = buffers[range.offset];
    if (!buffer.handle) {
      // A binding must have room for one element.
      buffer = {.bytes = range.bytes, .size = llvm::alignTo(std::max(range.bytes, binding.leastBytes), 4)};
      buffer.handle = context.createBuffer(CopySource | CopyDestination | Uniform | Storage, buffer.size);
      context.call("wgpuQueueWriteBuffer", context.queue, buffer.handle, uint64_t{0}, &image->bytes[range.offset],
                   static_cast<size_t>(llvm::alignTo(range.bytes, 4)));
    }
    if (binding.isMeasured && buffer.size != range.bytes)
      return createStringError("the kernel asks for its length, and WebGPU would pad its " + llvm::Twine(range.bytes) +
                               " bytes to " + llvm::Twine(buffer.size));
    buffer.isWritten |= binding.isWritable;
    entry.buffer = buffer.handle;
    entry.bytes = buffer.size;
    return context.outcome("the device cannot hold it");
  }

  void issue(Handle encoder, llvm::ArrayRef<Launch> launches) {
    Handle pass = context.call("wgpuCommandEncoderBeginComputePass", encoder, nullptr);
    for (const Launch& launch : launches) {
      const Bound& own = bound.at(launch.block);
      context.call("wgpuComputePassEncoderSetPipeline", pass, own.pipeline);
      for (const auto [index, group] : llvm::enumerate(own.groups))
        context.call("wgpuComputePassEncoderSetBindGroup", pass, static_cast<uint32_t>(index), group, size_t{0},
                     nullptr);
      context.call("wgpuComputePassEncoderDispatchWorkgroups", pass, launch.groups[0], launch.groups[1],
                   launch.groups[2]);
    }
    context.call("wgpuComputePassEncoderEnd", pass);
    context.call("wgpuComputePassEncoderRelease", pass);
  }

  Context context;
  std::vector<Code> codes;
  /// By where they are in the image.
  std::map<uint64_t, Buffer> buffers;
  std::map<uint64_t, Texture> textures;
  std::map<uint64_t, Bound> bound;
};

} // namespace

llvm::Expected<std::unique_ptr<Device>> openWebGpu() {
  auto device = std::make_unique<WebGpu>();
  if (llvm::Error error = device->open())
    return error;
  return device;
}

} // namespace patois::devices
