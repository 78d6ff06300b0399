// Runs kernels on the first NVIDIA GPU, through the driver's API.
#include "compiler/targets/cuda/print.h"
#include "runtime/devices/device.h"
#include "runtime/devices/library.h"
#include "runtime/devices/nvrtc.h"

namespace patois::devices {

namespace {

constexpr int capabilityMajor = 75;
constexpr int capabilityMinor = 76;

class Cuda final : public Device {
public:
  llvm::Error open() {
    if (!driver.has("cuDevicePrimaryCtxRetain"))
      return llvm::createStringError("there is no CUDA device: NVIDIA's driver is not installed; use --device cpu");
    int device = 0;
    int major = 0;
    int minor = 0;
    void* context = nullptr;
    call("cuInit", 0U);
    call("cuDeviceGet", &device, 0);
    call("cuDeviceGetAttribute", &major, capabilityMajor, device);
    call("cuDeviceGetAttribute", &minor, capabilityMinor, device);
    call("cuDevicePrimaryCtxRetain", &context, device);
    call("cuCtxSetCurrent", context);
    capability = 10 * major + minor;
    return outcome("there is no usable CUDA device");
  }

  flat::Options flatOptions() const override { return cuda::flatOptions; }
  std::vector<std::string> targets() const override { return cuda::targetNames(); }

  llvm::Error load(const flat::Kernel& loaded) override {
    kernel = &loaded;
    llvm::Expected<std::string> code = compileCuda(cuda::print(loaded), capability);
    if (!code)
      return code.takeError();
    void* module = nullptr;
    call("cuModuleLoadData", &module, code->data());
    call("cuModuleGetFunction", &function, module, cuda::entrySymbol);
    return outcome("the GPU cannot load the kernel");
  }

  llvm::Expected<std::vector<double>> run(data::Image& image, Groups groups, uint32_t launches) override {
    uint64_t memory = 0;
    void* begin = nullptr;
    void* end = nullptr;
    void* const stream = nullptr;
    call("cuMemAlloc_v2", &memory, image.bytes.size());
    image.relocate(memory);
    call("cuMemcpyHtoD_v2", memory, image.bytes.data(), image.bytes.size());
    call("cuEventCreate", &begin, 0U);
    call("cuEventCreate", &end, 0U);
    if (llvm::Error error = outcome("the GPU cannot hold the kernel's inputs"))
      return error;

    std::vector<double> times;
    std::array<void*, 1> arguments{&memory};
    for (uint32_t i = 0; i < launches && status == 0; ++i) {
      float milliseconds = 0;
      call("cuEventRecord", begin, stream);
      call("cuLaunchKernel", function, groups[0], groups[1], groups[2], kernel->threadsInGroup(), 1U, 1U,
           static_cast<unsigned>(kernel->sharedBytes), stream, arguments.data(), static_cast<void**>(nullptr));
      call("cuEventRecord", end, stream);
      call("cuEventSynchronize", end);
      call("cuEventElapsedTime", &milliseconds, begin, end);
      times.push_back(milliseconds);
    }
    call("cuMemcpyDtoH_v2", image.bytes.data(), memory, image.bytes.size());
    call("cuMemFree_v2", memory);
    if (llvm::Error error = outcome("the kernel failed on the GPU"))
      return error;
    return times;
  }

private:
  /// Does nothing once a call has failed.
  template <typename... Arguments>
  void call(const char* name, Arguments... arguments) {
    if (status == 0)
      status = driver.call(name, arguments...);
  }

  llvm::Error outcome(llvm::StringRef failure) {
    if (status == 0)
      return llvm::Error::success();
    const char* reason = nullptr;
    driver.call("cuGetErrorString", status, &reason);
    return llvm::createStringError(failure + ": " + (reason ? reason : "error " + std::to_string(status)));
  }

  Library driver{{"libcuda.so.1", "nvcuda.dll"}};
  int status = 0;
  int capability = 0;
  const flat::Kernel* kernel = nullptr;
  void* function = nullptr;
};

} // namespace

llvm::Expected<std::unique_ptr<Device>> openCuda() {
  auto device = std::make_unique<Cuda>();
  if (llvm::Error error = device->open())
    return error;
  return device;
}

} // namespace patois::devices
