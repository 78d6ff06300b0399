#include "runtime/devices/device.h"

#include "compiler/transforms/conformance_ids.h"
#include "runtime/devices/interpreter.h"

namespace patois::devices {

data::Kernel& Device::addKernel(const ir::Module& module) {
  data::Kernel& kernel = loaded.emplace_back();
  kernel.module = &module;
  kernel.index = loaded.size() - 1;
  return kernel;
}

llvm::Expected<const data::Kernel*> Device::load(ir::Module& module, const LanguageOptions& options,
                                                 Diagnostics& diagnostics) {
  data::Kernel& kernel = addKernel(module);
  transforms::trapUnknownIds(module);
  Diagnostics own;
  if (llvm::Error error = compile(module, options, kernel, own))
    return error;
  diagnostics.insert(diagnostics.end(), own.begin(), own.end());
  return hasErrors(own) ? nullptr : &kernel;
}

llvm::Expected<std::vector<double>> Device::run(data::Image& image, Groups groups, uint32_t launches,
                                                const Drawing& drawing) {
  if (llvm::Error error = upload(image))
    return error;
  std::vector<double> times;
  const Launch launch{.kernel = loaded.back().index, .groups = groups, .drawing = drawing};
  for (uint32_t i = 0; i < launches; ++i) {
    llvm::Expected<double> time = execute(launch, 1, Backend::Stream);
    if (!time)
      return time.takeError();
    times.push_back(*time);
  }
  if (llvm::Error error = download(0, image.bytes.size()))
    return error;
  // A kernel that wrote only some channels of a texel has left them as they were computed.
  for (const data::Output& output : image.outputs)
    data::narrowTexels(output.format, loaded.back().module->types[output.element],
                       llvm::MutableArrayRef(image.bytes).slice(output.offset, output.bytes));
  return times;
}

llvm::Expected<std::unique_ptr<Device>> open(llvm::StringRef name, unsigned lanes) {
  if (name == "cpu")
    return openCpu(lanes);
  if (name == "cuda")
    return openCuda();
  if (name == "vulkan")
    return openVulkan();
  if (name == "webgpu")
    return openWebGpu();
  if (name == "interpreter")
    return openInterpreter({.lanes = lanes});
  return llvm::createStringError("there is no device '" + name + "': use cpu, cuda, vulkan, webgpu or interpreter");
}

} // namespace patois::devices
