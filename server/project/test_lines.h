// The `//TEST` lines of a file, as requests for the worker. `patois test` and the editor both run these.
#pragma once

#include "analysis/options/flags.h"
#include "server/worker/protocol.h"

namespace patois::project {

struct TestLine {
  uint32_t number = 0;
  /// Without its settings: `TEST -cpu`.
  std::string label;
  /// Its project has yet to prepare it, with `flags` before those of the user.
  worker::Request request{.command = worker::Command::Test, .format = "hex", .device = ""};
  CompilerFlags flags;
  /// For a line that cannot run.
  std::optional<worker::Reply> verdict;
};

/// Those that are not disabled.
std::vector<TestLine> testLinesOf(const SourceFile& file);

/// `passed`, `failed` or `skipped`.
const char* verdictOf(const worker::Reply& reply);

/// Notes those of the flags that must find what they name in the request's own program.
void noteOwnFlags(const CompilerFlags& flags, worker::Request& request);

} // namespace patois::project
