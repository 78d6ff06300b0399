// What the commands share.
#include "server/cli/commands.h"

#include "analysis/base/disk_files.h"
#include "analysis/language/capabilities.h"
#include "server/cli/report.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/WithColor.h>

namespace patois::cli {

int fail(const llvm::Twine& message, Status status) {
  llvm::WithColor::error(llvm::errs(), "patois") << message << "\n";
  return status;
}

std::optional<std::vector<std::string>> filesAt(const std::string& path) {
  if (!llvm::sys::fs::is_directory(path))
    return std::vector{path};

  project::Listing listing = project::listShaderFiles(path);
  for (const auto& [folder, error] : listing.unreadable)
    fail("cannot read '" + folder + "': " + error.message());
  return listing.unreadable.empty() ? std::optional(std::move(listing.files)) : std::nullopt;
}

std::string projectRootOf(llvm::StringRef path) {
  const llvm::StringRef folder = llvm::sys::fs::is_directory(path) ? path : llvm::sys::path::parent_path(path);
  const std::string current = normalPath(".");
  return project::Project::findRoot(folder).value_or(project::isInside(folder, current) ? current : folder.str());
}

std::unique_ptr<project::Project> openProject(const std::string& root, FileSystem& files,
                                              const SourceArguments& source) {
  auto opened = std::make_unique<project::Project>(
      root, files, project::Settings{.flags = source.flags, .target = findLanguage(source.target)}, normalPath("."));
  const project::Settings& settings = opened->settings();
  if (!settings.problems.empty()) {
    printText(locate(settings.problems), llvm::errs());
    return nullptr;
  }
  if (!source.configuration.empty() &&
      !llvm::is_contained(llvm::make_first_range(settings.configurations), source.configuration)) {
    fail("the settings in '" + root + "' have no configuration '" + source.configuration + "'");
    return nullptr;
  }
  return opened;
}

} // namespace patois::cli
