// Diagnostics for CI systems: SARIF 2.1.0, and GitHub's workflow commands.
#include "analysis/base/disk_files.h"
#include "analysis/catalogue/catalogue.h"
#include "server/cli/report.h"
#include "server/project/project.h"
#include "server/project/uri.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <nlohmann/json.hpp>

namespace patois::cli {
namespace {

using nlohmann::json;
using Text = llvm::StringRef;

constexpr const char* rootId = "SRCROOT";

/// What paths are relative to. GitHub reads them from the repository's root, whichever folder a step runs in.
std::string rootFolder() {
  const std::string current = normalPath(".");
  llvm::SmallString<256> workspace;
  const bool exists = !llvm::sys::fs::real_path(llvm::sys::Process::GetEnv("GITHUB_WORKSPACE").value_or(""), workspace);
  return exists && !workspace.empty() && project::isInside(current, workspace) ? std::string(workspace) : current;
}

/// Absolute when it is outside the root.
std::string pathFromRoot(Text file) {
  static const std::string root = rootFolder();
  const std::string path = normalPath(file);
  return llvm::sys::path::convert_to_slash(project::isInside(path, root) ? Text(path).substr(root.size()).ltrim("/\\")
                                                                         : Text(path));
}

/// Both formats count from 1, and `#line` can give 0.
uint32_t lineOf(LineColumn place) { return std::max(place.line, 1U); }

std::string asLine(const Remark& note) {
  return "\n" + (note.file.empty() ? "" : note.file + ":" + std::to_string(note.begin.line) + ": ") + note.message;
}

json sarifLocation(const Remark& remark) {
  const json region{{"startLine", lineOf(remark.begin)},
                    {"startColumn", remark.begin.column},
                    {"endLine", lineOf(remark.end)},
                    {"endColumn", remark.end.column}};
  const std::string path = pathFromRoot(remark.file);
  const json artifact = llvm::sys::path::is_absolute(path)
                            ? json{{"uri", project::fileUri(path)}}
                            : json{{"uri", project::percentEncoded(path, "/-_.~")}, {"uriBaseId", rootId}};
  return {{"physicalLocation", {{"artifactLocation", artifact}, {"region", region}}}};
}

/// In SARIF's plain text, braces make placeholders and `[text](target)` a link. Other brackets are shown as they are,
/// and so would a backslash before them be.
json sarifMessage(Text message) {
  const Text special = message.contains("](") ? "[]\\" : "";
  std::string text;
  for (const char c : message)
    text += special.contains(c) ? std::string{'\\', c} : std::string(c == '{' || c == '}' ? 2 : 1, c);
  return {{"text", text}};
}

json sarifRule(Text code) {
  json rule{{"id", code.str()}};
  if (const catalogue::Entry* entry = catalogue::find(code)) {
    const std::string page = catalogue::explain(*entry);
    rule["shortDescription"] = {{"text", entry->title.str()}};
    rule["help"] = {{"text", page}, {"markdown", page}};
  }
  return rule;
}

std::string escaped(Text text, Text special) {
  std::string result;
  for (const char c : text)
    result += special.contains(c) ? "%" + llvm::toHex(Text(&c, 1)) : std::string(1, c);
  return result;
}

} // namespace

void printSarif(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out) {
  json results = json::array();
  llvm::SetVector<Text> codes;
  for (const Report& report : reports) {
    codes.insert(report.code);
    json result{{"ruleId", report.code}, {"level", severityName(report.severity)}};
    std::string message = report.message;
    if (!report.file.empty())
      result["locations"].push_back(sarifLocation(report));
    for (const auto& [index, note] : llvm::enumerate(report.notes)) {
      // The standard library and the macros of the settings are in no file that a viewer could open.
      if (!llvm::sys::fs::exists(note.file)) {
        message += asLine(note);
        continue;
      }
      json related = sarifLocation(note);
      related.update({{"id", index}, {"message", sarifMessage(note.message)}});
      result["relatedLocations"].push_back(std::move(related));
    }
    result["message"] = sarifMessage(message);
    results.push_back(std::move(result));
  }
  json rules = json::array();
  for (const Text code : codes)
    rules.push_back(sarifRule(code));
  const std::string root = project::fileUri(rootFolder());
  const json run{{"tool", {{"driver", {{"name", "patois"}, {"version", PATOIS_VERSION}, {"rules", rules}}}}},
                 {"columnKind", "unicodeCodePoints"},
                 {"newlineSequences", {"\r\n", "\n", "\r"}},
                 {"originalUriBaseIds", {{rootId, {{"uri", root.ends_with('/') ? root : root + "/"}}}}},
                 {"results", results}};
  out << json{{"version", "2.1.0"}, {"runs", json::array({run})}}.dump(1, ' ', false, json::error_handler_t::replace)
      << "\n";
}

void printGithub(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out) {
  const auto property = [](Text text) { return escaped(text, "%\r\n:,"); };
  for (const Report& report : reports) {
    out << "::" << severityName(report.severity) << " title=" << property(report.code);
    if (!report.file.empty())
      out << ",file=" << property(pathFromRoot(report.file)) << ",line=" << lineOf(report.begin)
          << ",endLine=" << lineOf(report.end);
    // GitHub refuses columns on an annotation of several lines.
    if (!report.file.empty() && report.begin.line == report.end.line)
      out << ",col=" << report.begin.column << ",endColumn=" << report.end.column;
    std::string message = report.message;
    for (const Remark& note : report.notes)
      message += asLine(note);
    out << "::" << escaped(message, "%\r\n") << "\n";
  }
}

} // namespace patois::cli
