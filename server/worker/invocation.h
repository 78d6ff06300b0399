// One request being served: its files, its compilation and its reply.
#pragma once

#include "compiler/driver/loader.h"
#include "runtime/devices/interpreter.h"
#include "server/worker/protocol.h"

namespace patois::worker {

/// The reply's ranges point into what this holds.
class Invocation {
public:
  Invocation(const Request& request, std::function<void(const Progress&)> progress);

  /// Loads and checks the request's file, or that one. Null if that failed, which the reply then says.
  pipeline::Compilation* load(LanguageOptions options, llvm::StringRef path = {});
  /// The checkpoint plan that the request asks for, or else the one that suits the device.
  autodiff::PlanOptions plan(bool isGpu) const;
  llvm::Expected<std::unique_ptr<devices::Device>> openDevice() const;
  /// None unless the request's code is to be interpreted.
  std::optional<devices::InterpreterOptions> interpreter() const;
  /// Null before `load`.
  pipeline::Compilation* loaded() { return disk.loader.loaded(); }

  /// The user's code or test is at fault: the status is 1.
  void fail(const llvm::Twine& reason) { end(1, reason); }
  void fail(llvm::Error error) { fail(llvm::toString(std::move(error))); }
  /// The request cannot be served as it stands: the status is 2.
  void refuse(const llvm::Twine& reason) { end(2, reason); }
  void refuse(llvm::Error error) { refuse(llvm::toString(std::move(error))); }
  /// A test cannot run here.
  void skip(llvm::Error error) { end(skippedStatus, llvm::toString(std::move(error))); }
  /// Adds the compilation's diagnostics to the reply. An error among them makes the status 1.
  const Reply& finish();

  const Request& request;
  std::function<void(const Progress&)> progress;
  /// When set, it runs the launches.
  std::function<llvm::Error(const devices::InterpretedLaunch&)> debugger;
  driver::DiskLoader disk{request.command != Command::Compile};
  DiskFiles& files = disk.files;
  Reply reply;

private:
  void end(int status, const llvm::Twine& failure);
};

} // namespace patois::worker
