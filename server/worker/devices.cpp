// Opens a device by its name; and `patois devices`, which tries them all.
#include "server/worker/commands.h"

#include <llvm/Support/Format.h>
#include <nlohmann/json.hpp>

namespace patois::worker {

llvm::Expected<std::unique_ptr<devices::Device>> openDevice(const Request& request) {
  return devices::open(request.device, request.lanes);
}

void listDevices(Job& job) {
  nlohmann::ordered_json list;
  llvm::raw_string_ostream table(job.reply.output);
  for (const char* name : {"cpu", "cuda", "vulkan", "webgpu"}) {
    auto device = openDevice({.device = name});
    const bool isAvailable = static_cast<bool>(device);
    const std::string description = isAvailable ? (*device)->description() : llvm::toString(device.takeError());
    list.push_back({{"name", name}, {"available", isAvailable}, {"description", description}});
    table << llvm::left_justify(name, 8) << llvm::left_justify(isAvailable ? "usable" : "absent", 8) << description
          << '\n';
  }
  if (job.request.format == "json")
    job.reply.output =
        nlohmann::ordered_json{{"devices", list}}.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

} // namespace patois::worker
