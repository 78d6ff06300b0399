// The worker's commands.
#pragma once

#include "analysis/base/disk_files.h"
#include "analysis/syntax/unit_cache.h"
#include "compiler/pipeline/compilation.h"
#include "runtime/devices/device.h"
#include "server/worker/protocol.h"

#include <set>

namespace patois::worker {

/// Notes each path that is asked for, whether or not it exists.
class NotedFiles final : public FileSystem {
public:
  explicit NotedFiles(FileSystem& files) : files(files) {}
  llvm::ErrorOr<std::shared_ptr<const SourceFile>> read(llvm::StringRef path) override {
    paths.insert(normalPath(path));
    return files.read(path);
  }
  std::set<std::string> paths;

private:
  FileSystem& files;
};

/// One request being served. The reply's ranges point into what this holds.
class Job {
public:
  Job(const Request& request, std::function<void(const Progress&)> progress);

  /// Loads and checks the request's file, or that one. Null if that failed, which the reply then says.
  pipeline::Compilation* load(LanguageOptions options, llvm::StringRef path = {});
  /// The checkpoint plan that the request asks for, or else the one that suits the device.
  autodiff::PlanOptions plan(bool isGpu) const;
  /// Sets the reply's status and failure.
  void fail(int status, llvm::Error error);
  /// Null before `load`.
  pipeline::Compilation* loaded() { return compilation ? &*compilation : nullptr; }
  /// Adds the compilation's diagnostics to the reply. An error among them makes the status 1.
  const Reply& finish();

  const Request& request;
  std::function<void(const Progress&)> progress;
  DiskFiles files;
  /// What compiling has read.
  NotedFiles sources{files};
  Reply reply;

private:
  syntax::UnitCache units{sources};
  std::optional<pipeline::Compilation> compilation;
};

llvm::Expected<std::unique_ptr<devices::Device>> openDevice(const Request& request);

void listDevices(Job& job);
void run(Job& job);
void runJob(Job& job);
void test(Job& job);
void compile(Job& job);
void checkpoints(Job& job);
void call(Job& job);
void gradcheck(Job& job);

} // namespace patois::worker
