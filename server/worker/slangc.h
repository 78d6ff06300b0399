// The user's own `slangc`, for `--compiler slangc`.
#pragma once

#include "compiler/report/checkpoints.h"
#include "server/worker/commands.h"

namespace patois::worker {

struct SlangcOutput {
  std::string code;
  /// Its diagnostics, which name the user's file.
  std::string messages;
};

/// Compiles the request's file, with text appended, under the request's options. A program that is missing, fails,
/// crashes or hangs is an error that says so and gives the command line.
llvm::Expected<SlangcOutput> runSlangc(Job& job, llvm::StringRef appended, llvm::ArrayRef<std::string> arguments);

/// What `slangc` says that it stores for the functions of our report.
llvm::Expected<report::CheckpointReport> slangcCheckpoints(Job& job, pipeline::Compilation& compilation,
                                                           const report::CheckpointReport& ours);

} // namespace patois::worker
