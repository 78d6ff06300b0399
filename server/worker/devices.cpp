// `patois devices`: tries to open each.
#include "runtime/devices/names.h"
#include "server/worker/commands.h"

#include <llvm/Support/Format.h>
#include <nlohmann/json.hpp>

namespace patois::worker {

void listDevices(Invocation& invocation) {
  nlohmann::ordered_json list;
  llvm::raw_string_ostream table(invocation.reply.output);
  for (const char* name : devices::names) {
    auto device = devices::open(name);
    const bool isAvailable = static_cast<bool>(device);
    const std::string description = isAvailable ? (*device)->description() : llvm::toString(device.takeError());
    list.push_back({{"name", name}, {"available", isAvailable}, {"description", description}});
    table << llvm::left_justify(name, 13) << llvm::left_justify(isAvailable ? "usable" : "absent", 8) << description
          << '\n';
  }
  if (invocation.request.format == "json")
    invocation.reply.output =
        nlohmann::ordered_json{{"devices", list}}.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

} // namespace patois::worker
