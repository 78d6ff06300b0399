// The user's own `slangc`, for `--compiler slangc`.
#pragma once

#include "compiler/report/checkpoints.h"
#include "runtime/calls/callable.h"
#include "server/worker/invocation.h"

namespace patois::worker {

struct SlangcOutput {
  std::string code;
  /// Its diagnostics, which name the user's file.
  std::string messages;
};

/// Compiles the request's file, with text appended, under the request's options. A program that is missing, fails,
/// crashes or hangs is an error that says so and gives the command line; but a failure is none if its messages suffice.
llvm::Expected<SlangcOutput> runSlangc(Invocation& invocation, llvm::StringRef appended,
                                       llvm::ArrayRef<std::string> arguments,
                                       llvm::function_ref<bool(llvm::StringRef)> suffice = nullptr);

/// The Vulkan device, holding what `slangc` makes of those entry points.
llvm::Expected<std::unique_ptr<devices::Device>> openForSlangc(Invocation& invocation, llvm::StringRef appended,
                                                               llvm::ArrayRef<EntryPointRequest> entries,
                                                               llvm::ArrayRef<std::string> flags);

/// One function as `slangc` compiles it, with the compilation of ours that lays out its inputs.
struct SlangcProbe {
  driver::DiskLoader disk;
  std::optional<calls::Callable> callable;
};

llvm::Expected<std::unique_ptr<SlangcProbe>> compileWithSlangc(Invocation& invocation, const std::string& function,
                                                               const probe::Shape& shape,
                                                               llvm::ArrayRef<probe::Action> actions,
                                                               llvm::ArrayRef<std::string> flags = {});

/// What `slangc` says that it stores for the functions of our report.
llvm::Expected<report::CheckpointReport> slangcCheckpoints(Invocation& invocation, pipeline::Compilation& compilation,
                                                           const report::CheckpointReport& ours);

} // namespace patois::worker
