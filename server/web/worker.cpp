// The worker's part of the WebAssembly, which has no `main` of its own. Each request gets a new instance.
#include "server/system/web/host.h"
#include "server/worker/outside_program.h"
#include "server/worker/serve.h"

namespace patois::worker {
namespace {

/// A running kernel asks at every statement, and a call of the host takes far longer than one.
std::optional<std::string> fetchLine(bool waits) {
  constexpr uint32_t statementsBetweenLooks = 1024;
  static uint32_t skipped = 0;
  if (!waits && ++skipped < statementsBetweenLooks)
    return std::nullopt;

  const std::unique_ptr<char, decltype(&std::free)> line(hostNextLine(waits), std::free);
  skipped = line ? statementsBetweenLooks : 0;
  return line ? std::optional<std::string>(line.get()) : std::nullopt;
}

} // namespace

Ending runOutsideProgram(llvm::ArrayRef<llvm::StringRef> /*words*/, const std::string& /*log*/, unsigned /*seconds*/) {
  return {.cause = "that needs a native build of patois, and this one is WebAssembly"};
}

PATOIS_EXPORT(work) void patoisWork(const char* request) {
  DebugChannel channel(sendLine, fetchLine);
  serve(request, channel);
}

} // namespace patois::worker
