// The line that a terminal shows while a job runs: a bar, and a plot of what the job logs.
#pragma once

#include "server/worker/protocol.h"

namespace patois::cli {

class JobProgress {
public:
  void operator()(const worker::Progress& step);

private:
  std::vector<std::pair<std::string, std::vector<double>>> logs;
};

} // namespace patois::cli
