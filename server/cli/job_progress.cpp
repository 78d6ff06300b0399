#include "server/cli/job_progress.h"

#include "server/worker/sparkline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace patois::cli {

void JobProgress::operator()(const worker::Progress& step) {
  for (const worker::LoggedValue& logged : step.logged) {
    auto known = llvm::find_if(logs, [&](const auto& each) { return each.first == logged.name; });
    if (known == logs.end())
      known = logs.insert(known, {logged.name, {}});
    known->second.push_back(logged.value);
  }
  if (step.percent == 0 && logs.empty())
    return;

  constexpr uint32_t width = 25;
  constexpr size_t allPlots = 30;
  const uint32_t filled = std::min(step.percent * width / 100, width);
  std::string line =
      "[" + std::string(filled, '#') + std::string(width - filled, ' ') + "] " + std::to_string(step.percent) + "%";
  for (const auto& [name, values] : logs)
    line += "  " + name + " " + worker::sparkline(values, std::max<size_t>(allPlots / logs.size(), 1));
  // Without wrapping, so that the next line replaces all of this one.
  llvm::errs() << "\r\033[?7l" + line + "\033[K\033[?7h";
}

} // namespace patois::cli
