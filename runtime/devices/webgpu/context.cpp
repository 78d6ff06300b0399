#include "runtime/devices/webgpu/context.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::devices::webgpu {

using ir::TextureShape;

namespace {

/// 0 when there is none.
uint32_t formatOf(TexelFormat format) {
  constexpr uint32_t depth32 = 42;
  // By bits, then by channels, then by kind.
  constexpr uint8_t formats[3][3][5] = {{{0, 3, 4, 1, 2}, {0, 10, 11, 8, 9}, {0, 21, 22, 18, 20}},
                                        {{7, 5, 6}, {17, 15, 16}, {34, 32, 33}},
                                        {{12, 13, 14}, {29, 30, 31}, {35, 36, 37}}};
  if (format.kind == TexelFormat::Depth || format.bits > 32)
    return format.bits > 32 ? 0 : depth32;
  return formats[llvm::Log2_32(format.bits / 8)][llvm::Log2_32(format.channels)][format.kind];
}

ViewDimension viewDimensionOf(ir::ResourceTraits traits) {
  if (traits.shape == TextureShape::Cube)
    return traits.isArray ? ViewDimension::CubeArray : ViewDimension::Cube;
  if (traits.shape == TextureShape::Plane)
    return traits.isArray ? ViewDimension::PlaneArray : ViewDimension::Plane;
  return traits.shape == TextureShape::Line ? ViewDimension::Line : ViewDimension::Volume;
}

Extent extentOf(const Texels& texels, uint32_t level) {
  Extent size = texels.header.sizeAt(level);
  size[2] *= texels.layers;
  return size;
}

uint32_t levelsOf(const Texels& texels) { return texels.traits.shape == TextureShape::Line ? 1 : texels.header.levels; }

/// On one line.
std::string causeIn(llvm::StringRef text) {
  constexpr llvm::StringLiteral heading = "Caused by:";
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text.contains(heading) ? text.split(heading).second : text, words);
  return llvm::join(words, " ");
}

} // namespace

llvm::Error Context::open() {
  // Earlier and later versions of `webgpu.h` lack this function, and have other structures and numbers.
  if (!library.has("wgpuGetInstanceCapabilities"))
    return llvm::createStringError(
        "there is no WebGPU device: wgpu-native, version 24 to 27, is not on the library path");
  const Callback<Requested> model{.function =
                                      [](uint32_t status, Handle object, Text message, void* into, void* why) {
                                        *static_cast<Handle*>(into) = object;
                                        if (status != success)
                                          *static_cast<std::string*>(why) = message.str();
                                      },
                                  .second = &failure};
  const auto into = [&](Handle& object) {
    Callback<Requested> callback = model;
    callback.first = static_cast<void*>(&object);
    return callback;
  };
  Handle adapter = nullptr;
  const InstanceExtras extras;
  const InstanceDescriptor instance{&extras};
  const AdapterOptions options;
  call("wgpuInstanceRequestAdapter", call("wgpuCreateInstance", &instance), &options, into(adapter));
  AdapterInfo info;
  call("wgpuAdapterGetInfo", adapter, &info);
  call("wgpuAdapterGetLimits", adapter, &limits);
  description = info.device.str();
  std::vector<uint32_t> features;
  for (const uint32_t feature : wantedFeatures)
    if (failure.empty() && library.call<uint32_t>("wgpuAdapterHasFeature", adapter, feature) != 0)
      features.push_back(feature);
  const auto fail = [](const Handle*, uint32_t, Text message, void* why, void*) {
    if (std::string& first = *static_cast<std::string*>(why); first.empty())
      first = causeIn(message.str());
  };
  const DeviceDescriptor descriptor{.featureCount = features.size(),
                                    .features = features.data(),
                                    .limits = &limits,
                                    .lost = {.function = fail, .first = &failure},
                                    .uncaptured = {.function = fail, .first = &failure}};
  call("wgpuAdapterRequestDevice", adapter, &descriptor, into(device));
  queue = call("wgpuDeviceGetQueue", device);
  return outcome("there is no usable WebGPU device");
}

Handle Context::createBuffer(uint64_t usage, uint64_t bytes) {
  const BufferDescriptor descriptor{.usage = usage, .bytes = bytes};
  return call("wgpuDeviceCreateBuffer", device, &descriptor);
}

llvm::Expected<Texture> Context::createTexture(const Texels& texels, const data::Image& image) {
  const ir::ResourceTraits traits = texels.traits;
  const uint32_t format = formatOf(texels.format);
  if (format == 0 || texels.format.kind == TexelFormat::Depth || traits.isMultisampled)
    return llvm::createStringError("WebGPU cannot be given its texels");
  const uint32_t levels = levelsOf(texels);
  const TextureDescriptor descriptor{.usage = uint64_t{CopiedFromAndTo} | (traits.isWritable ? Stored : Sampled),
                                     .dimension =
                                         traits.shape == TextureShape::Cube ? 2 : static_cast<uint32_t>(traits.shape),
                                     .size = extentOf(texels, 0),
                                     .format = format,
                                     .levels = levels};
  Texture texture{texels, call("wgpuDeviceCreateTexture", device, &descriptor)};
  write(texture, image);
  const ViewDescriptor view{.format = format,
                            .dimension = static_cast<uint32_t>(viewDimensionOf(traits)),
                            .levels = traits.isWritable ? 1 : levels,
                            .layers = traits.isArray                       ? texels.layers
                                      : traits.shape == TextureShape::Cube ? 6
                                                                           : 1};
  texture.view = call("wgpuTextureCreateView", texture.handle, &view);
  return texture;
}

void Context::write(const Texture& texture, const data::Image& from) {
  const Texels& texels = texture.texels;
  const std::vector<uint8_t> packed = texels.pack(from);
  uint64_t offset = 0;
  for (uint32_t level = 0; level < levelsOf(texels); offset += texels.countAt(level++) * texels.format.bytes()) {
    const TextureLevel destination{texture.handle, level};
    const Extent size = extentOf(texels, level);
    const Rows rows{offset, size[0] * texels.format.bytes(), size[1]};
    call("wgpuQueueWriteTexture", queue, &destination, packed.data(), packed.size(), &rows, &size);
  }
}

Handle Context::createSampler(const data::TextureHeader& sampler, bool compares) {
  SamplerDescriptor descriptor{.comparison = compares ? sampler.comparison + 1 : 0};
  constexpr uint32_t addressModes[] = {2, 3, 1};
  descriptor.addressModes.fill(addressModes[sampler.addressing]);
  descriptor.filters.fill(sampler.isPoint != 0 ? 1 : 2);
  return call("wgpuDeviceCreateSampler", device, &descriptor);
}

void Context::submit(llvm::function_ref<void(Handle)> commands) {
  Handle encoder = call("wgpuDeviceCreateCommandEncoder", device, nullptr);
  commands(encoder);
  Handle finished = call("wgpuCommandEncoderFinish", encoder, nullptr);
  call("wgpuQueueSubmit", queue, size_t{1}, &finished);
  call("wgpuCommandBufferRelease", finished);
  call("wgpuCommandEncoderRelease", encoder);
}

void Context::wait() { call("wgpuDevicePoll", device, 1U, nullptr); }

std::vector<uint8_t> Context::fetch(uint64_t bytes, llvm::function_ref<void(Handle, Handle)> copy) {
  Handle staging = createBuffer(MapRead | CopyDestination, bytes);
  submit([&](Handle encoder) { copy(encoder, staging); });
  call("wgpuBufferMapAsync", staging, uint64_t{MapRead}, size_t{0}, static_cast<size_t>(bytes),
       Callback<Mapped>{.function =
                            [](uint32_t status, Text message, void* why, void*) {
                              if (status != success)
                                *static_cast<std::string*>(why) = message.str();
                            },
                        .first = &failure});
  wait();
  std::vector<uint8_t> contents(bytes);
  if (const void* mapped = call("wgpuBufferGetConstMappedRange", staging, size_t{0}, static_cast<size_t>(bytes)))
    std::memcpy(contents.data(), mapped, bytes);
  call("wgpuBufferRelease", staging);
  return contents;
}

void Context::read(Handle buffer, uint64_t bytes, uint8_t* into) {
  const uint64_t whole = llvm::alignTo(bytes, 4);
  const std::vector<uint8_t> contents = fetch(whole, [&](Handle encoder, Handle staging) {
    call("wgpuCommandEncoderCopyBufferToBuffer", encoder, buffer, uint64_t{0}, staging, uint64_t{0}, whole);
  });
  std::copy_n(contents.data(), bytes, into);
}

/// Only the first level can have been written.
void Context::read(const Texture& texture, data::Image& into) {
  constexpr uint32_t rowAlignment = 256;
  const Extent size = extentOf(texture.texels, 0);
  const size_t rowBytes = size_t{size[0]} * texture.texels.format.bytes();
  const auto stride = static_cast<uint32_t>(llvm::alignTo(rowBytes, rowAlignment));
  const size_t rowCount = size_t{size[1]} * size[2];
  const std::vector<uint8_t> contents = fetch(stride * rowCount, [&](Handle encoder, Handle staging) {
    const TextureLevel source{texture.handle};
    const Rows rows{0, stride, size[1], staging};
    call("wgpuCommandEncoderCopyTextureToBuffer", encoder, &source, &rows, &size);
  });
  std::vector<uint8_t> packed = texture.texels.pack(into);
  for (size_t row = 0; row < rowCount; ++row)
    std::copy_n(&contents[row * stride], rowBytes, &packed[row * rowBytes]);
  texture.texels.unpack(packed.data(), into);
}

llvm::Error Context::outcome(llvm::StringRef words) const {
  return failure.empty() ? llvm::Error::success() : llvm::createStringError(words + ": " + failure);
}

} // namespace patois::devices::webgpu
