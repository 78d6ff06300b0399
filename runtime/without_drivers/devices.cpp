// WebAssembly can load no driver and no other compiler.
#include "runtime/devices/device.h"
#include "runtime/devices/dxc.h"
#include "runtime/devices/nvrtc.h"

namespace patois::devices {
namespace {

llvm::Error needsNativeBuild(const char* what) {
  return llvm::createStringError(llvm::Twine(what) + " needs a native build of patois, and this one is WebAssembly");
}

} // namespace

llvm::Expected<std::unique_ptr<Device>> openCuda() { return needsNativeBuild("CUDA"); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it.
llvm::Expected<std::unique_ptr<Device>> openVulkan(std::vector<uint32_t> /*foreignCode*/) {
  return needsNativeBuild("Vulkan");
}

llvm::Expected<std::unique_ptr<Device>> openWebGpu() { return needsNativeBuild("the device 'webgpu'"); }

llvm::Expected<std::string> compileCuda(const std::string& /*source*/, std::optional<int> /*capability*/) {
  return needsNativeBuild("NVRTC");
}

llvm::Expected<std::string> compileHlsl(const std::string& /*source*/, llvm::ArrayRef<EntryPointRequest> /*entries*/,
                                        const LanguageOptions& /*options*/) {
  return needsNativeBuild("DXC");
}

} // namespace patois::devices
