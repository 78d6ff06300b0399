// Fuzzes JSON-RPC framing, which must not depend on how the bytes arrive.
#include "server/rpc/message_reader.h"

#include <nlohmann/json.hpp>

namespace {

std::vector<std::string> outcomes(llvm::StringRef bytes, size_t step) {
  std::vector<std::string> seen;
  patois::rpc::MessageReader reader;
  for (; !bytes.empty(); bytes = bytes.substr(step))
    reader.read(
        bytes.take_front(step), [&](const nlohmann::json& message) { seen.push_back(message.dump()); },
        [&](patois::rpc::ErrorCode, const char* reason) { seen.emplace_back(reason); });
  return seen;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  const llvm::StringRef text(reinterpret_cast<const char*>(bytes), size);
  if (outcomes(text, size) != outcomes(text, 1 + size % 37))
    std::abort();
  return 0;
}
