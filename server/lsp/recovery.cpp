// Keeps the server alive through a fault of its own.
#include "analysis/base/crash_guard.h"
#include "server/lsp/session.h"

namespace patois::lsp {

void Session::survive(llvm::function_ref<void()> work, const std::string& request) {
  translator.forgetColumns();
  std::string cause;
  const bool returned = runsWithoutCrash([&] {
    try {
      work();
    } catch (const std::exception& error) {
      cause = error.what();
    }
  });
  if (returned && cause.empty())
    return;
  const std::string message = "an internal error (" + (returned ? cause : "a crash") +
                              "). The server goes on; please report this, with the file that was being edited";
  if (!request.empty())
    connection.fail(json::parse(request), rpc::InternalError, message);
  // It is likely to come again with each keystroke, and one notice is enough.
  connection.notify(std::exchange(hasFailed, true) ? "window/logMessage" : "window/showMessage",
                    {{"type", 1}, {"message", "patois: " + message}});
  // The old one is leaked, since freeing what may be damaged could crash again.
  workspace = workspace.release()->successor();
  if (!request.empty())
    return;
  // Background work that failed would fail again at once, so it waits for the next change.
  needsIndex = false;
  const auto urgency = [](const auto& entry) { return std::pair(entry.second.needsDiagnostics, entry.second.edited); };
  if (const auto last = std::ranges::max_element(documents, {}, urgency); last != documents.end())
    last->second.needsDiagnostics = false;
  for (auto& [path, document] : documents)
    document.needsReport = false;
}

} // namespace patois::lsp
