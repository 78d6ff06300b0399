// Diagnostics for CI systems: SARIF 2.1.0, and GitHub's workflow commands.
#include "server/cli/report.h"
#include "server/project/uri.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace patois::cli {
namespace {

using nlohmann::json;
using Text = llvm::StringRef;

json sarifLocation(const Remark& remark) {
  const bool isAbsolute = llvm::sys::path::is_absolute(remark.file);
  const json region{{"startLine", remark.begin.line},
                    {"startColumn", remark.begin.column},
                    {"endLine", remark.end.line},
                    {"endColumn", remark.end.column}};
  const std::string uri = isAbsolute ? project::fileUri(remark.file)
                                     : project::percentEncoded(llvm::sys::path::convert_to_slash(remark.file), "/-_.~");
  return {{"physicalLocation", {{"artifactLocation", {{"uri", uri}}}, {"region", region}}}};
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
json sarifMessage(Text message) {
  std::string text;
  for (const char c : message)
    text += Text("[]\\").contains(c) ? std::string{'\\', c} : std::string(c == '{' || c == '}' ? 2 : 1, c);
  return {{"text", text}};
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
      if (note.file.empty()) {
        message += "\n" + note.message;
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
    rules.push_back({{"id", code.str()}});
  const json run{{"tool", {{"driver", {{"name", "patois"}, {"version", PATOIS_VERSION}, {"rules", rules}}}}},
                 {"columnKind", "unicodeCodePoints"},
                 {"results", results}};
  out << json{{"version", "2.1.0"}, {"runs", json::array({run})}}.dump(1, ' ', false, json::error_handler_t::replace)
      << "\n";
}

void printGithub(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out) {
  const auto property = [](Text text) { return escaped(text, "%\r\n:,"); };
  for (const Report& report : reports) {
    out << "::" << severityName(report.severity) << " title=" << property(report.code);
    if (!report.file.empty())
      out << ",file=" << property(llvm::sys::path::convert_to_slash(report.file)) << ",line=" << report.begin.line
          << ",endLine=" << report.end.line;
    // GitHub refuses columns on an annotation of several lines.
    if (!report.file.empty() && report.begin.line == report.end.line)
      out << ",col=" << report.begin.column << ",endColumn=" << report.end.column;
    std::string message = report.message;
    for (const Remark& note : report.notes)
      message +=
          "\n" + (note.file.empty() ? "" : note.file + ":" + std::to_string(note.begin.line) + ": ") + note.message;
    out << "::" << escaped(message, "%\r\n") << "\n";
  }
}

} // namespace patois::cli
