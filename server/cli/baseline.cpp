#include "server/cli/baseline.h"

#include "analysis/base/disk_files.h"
#include "analysis/base/replace_file.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace patois::cli {
namespace {

using nlohmann::json;

constexpr int formatVersion = 1;

/// With the file relative to the baseline.
json entryOf(const Report& report, const std::string& baseline) {
  const std::filesystem::path folder = std::filesystem::path(normalPath(baseline)).parent_path();

  return {{"file", std::filesystem::path(normalPath(report.file)).lexically_relative(folder).generic_string()},
          {"code", report.code},
          {"source", report.lineKey}};
}

std::string lineOf(const json& entry) { return entry.dump(-1, ' ', false, json::error_handler_t::replace); }

} // namespace

llvm::Error writeBaseline(const std::string& path, llvm::ArrayRef<Report> reports) {
  // One entry to a line, so that baselines merge well.
  std::vector<std::string> lines;
  for (const Report& report : reports)
    lines.push_back("\n  " + lineOf(entryOf(report, path)));
  return replaceFile(path, R"({"version": )" + std::to_string(formatVersion) + R"(, "diagnostics": [)" +
                               llvm::join(lines, ",") + "\n]}\n");
}

llvm::Error applyBaseline(const std::string& path, std::vector<Report>& reports) {
  const auto file = DiskFiles().read(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  std::map<std::string, size_t> accepted;
  try {
    const json root = json::parse((*file)->text(), nullptr, true, /*ignore_comments=*/true);
    if (root.value("version", formatVersion) != formatVersion)
      return llvm::createStringError("'" + path + "': this release reads version 1 of baselines, not " +
                                     root["version"].dump());
    for (const json& entry : root.at("diagnostics"))
      ++accepted[lineOf({{"file", entry.at("file")},
                         {"code", entry.at("code")},
                         {"source", lineKeyOf(entry.at("source").get<std::string>())}})];
  } catch (const json::exception& error) {
    return llvm::createStringError("'" + path + "' is not a baseline: " + error.what());
  }
  std::vector<Report> fresh;
  for (Report& report : reports) {
    if (size_t& left = accepted[lineOf(entryOf(report, path))]; left > 0)
      --left;
    else
      fresh.push_back(std::move(report));
  }
  reports = std::move(fresh);
  return llvm::Error::success();
}

} // namespace patois::cli
