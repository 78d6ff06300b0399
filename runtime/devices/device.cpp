#include "runtime/devices/device.h"

namespace patois::devices {

llvm::Expected<std::vector<double>> Device::run(data::Image& image, Groups groups, uint32_t launches) {
  if (llvm::Error error = upload(image))
    return error;
  std::vector<double> times;
  const Launch launch{.kernel = kernelCount() - 1, .groups = groups};
  for (uint32_t i = 0; i < launches; ++i) {
    llvm::Expected<double> time = execute(launch, 1, Backend::Stream);
    if (!time)
      return time.takeError();
    times.push_back(*time);
  }
  if (llvm::Error error = download(0, image.bytes.size()))
    return error;
  return times;
}

} // namespace patois::devices
