// The commands of `patois`. Each returns its exit status.
#pragma once

#include "server/project/project.h"
#include "server/worker/protocol.h"

namespace patois::cli {

enum Status : uint8_t { Success = 0, Failed = 1, BadUsage = 2 };

/// What every command that reads source takes.
struct SourceArguments {
  CompilerFlags flags;
  std::string configuration;
  /// In place of the settings' `target`; empty for none.
  std::string target;
  /// As for `slangc`, the flags are all that counts: no settings are read, and no import is searched for.
  bool isOutsideProjects = false;
};

struct CheckArguments {
  std::vector<std::string> paths;
  std::string format = "text";
  std::string baseline;
  std::string newBaseline;
  bool fix = false;
  /// What the worker is asked for each file that has budgets.
  worker::Request budgets{.command = worker::Command::Checkpoints};
};

/// Applies the fixes that have no alternative. False when a file could not be written.
bool fixFiles(llvm::ArrayRef<std::string> paths, const SourceArguments& source);

int check(const CheckArguments& arguments, const SourceArguments& source);

/// Runs the `//TEST` lines of the files, and of those in the folders. `cpu` is the device for `-cpu`.
int test(llvm::ArrayRef<std::string> paths, const SourceArguments& source, bool printsJson, const std::string& cpu);
struct FormatArguments {
  std::vector<std::string> paths;
  bool onlyChecks = false;
};

int formatFiles(const FormatArguments& arguments, const SourceArguments& source);

/// A file itself, or the shader files below a folder. Nothing, after saying why, when a folder cannot be read.
std::optional<std::vector<std::string>> filesAt(const std::string& path);

/// Replaces a source file atomically, and keeps its encoding, its permissions and any link to it.
llvm::Error replaceSource(const std::string& path, const std::string& text);

/// Fills in the request's language options from the project, and has the worker serve it. The result goes to `output`,
/// or to standard output when that is empty.
int delegate(worker::Request request, const SourceArguments& source, const std::string& output);

/// Prints the message on standard error.
int fail(const llvm::Twine& message, Status status = BadUsage);

/// The project that a file or folder belongs to: the nearest with settings, else the current folder if the path is in
/// it, else the path's own folder.
std::string projectRootOf(llvm::StringRef path);
/// Null, after saying why, when the settings are wrong or lack the configuration.
std::unique_ptr<project::Project> openProject(const std::string& root, FileSystem& files,
                                              const SourceArguments& source);

} // namespace patois::cli
