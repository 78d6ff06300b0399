#include "server/cli/report.h"

#include "analysis/base/disk_files.h"
#include "server/project/columns.h"
#include "server/project/project.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Unicode.h>
#include <llvm/Support/WithColor.h>
#include <nlohmann/json.hpp>

namespace patois::cli {
namespace {

using Text = llvm::StringRef;

bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

uint32_t charactersIn(Text text) { return static_cast<uint32_t>(llvm::count_if(text, startsCharacter)); }

constexpr uint32_t mostContext = 100;

Text firstCharacters(Text text) {
  uint32_t count = 0;
  return text.take_until([&](char byte) { return startsCharacter(byte) && ++count > mostContext; });
}

Text lastCharacters(Text text) {
  size_t at = text.size();
  for (uint32_t count = 0; at > 0 && count < mostContext;)
    count += startsCharacter(text[--at]);
  return text.drop_front(at);
}

/// Below the current folder it is relative, and reads the same on every system.
std::string shownPath(Text path) {
  static const std::string current = normalPath(".");
  if (!project::isInside(path, current))
    return path.str();
  return llvm::sys::path::convert_to_slash(path.drop_front(current.size()).ltrim("/\\"));
}

Remark remarkAt(FileRange range, const std::string& message, llvm::ArrayRef<preprocess::LineMark> marks,
                project::Columns& columns) {
  if (!range.file)
    return {.message = message};
  Text path = range.file->path();
  int64_t shift = 0;
  for (const preprocess::LineMark& mark : marks)
    if (mark.file == range.file && mark.offset <= range.begin)
      std::tie(path, shift) = std::tie(mark.path, mark.shift);
  const auto placeOf = [&](uint32_t offset) {
    return LineColumn{static_cast<uint32_t>(range.file->lineColumn(offset).line + shift),
                      columns.before(*range.file, offset) + 1};
  };

  const auto [number, column] = range.file->lineColumn(range.begin);
  const Text line = range.file->lineText(number);
  const Text marked = firstCharacters(line.substr(column - 1, range.end - range.begin));
  return {.file = shownPath(path),
          .begin = placeOf(range.begin),
          .end = placeOf(range.end),
          .message = message,
          .before = lastCharacters(line.take_front(column - 1)).str(),
          .marked = marked.str(),
          .after = firstCharacters(line.substr(column - 1 + marked.size())).str(),
          .lineKey = lineKeyOf(line)};
}

/// Tabs become spaces, so that the caret lines up, and nothing in a file can drive the terminal.
std::string printable(Text text) {
  std::string result;
  for (const char c : text)
    result += c == '\t' ? "    " : std::string(1, static_cast<unsigned char>(c) < ' ' || c == '\x7F' ? '?' : c);
  return result;
}

unsigned widthOf(const std::string& text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? static_cast<unsigned>(text.size()) : width;
}

void printExcerpt(const Remark& remark, llvm::HighlightColor colour, llvm::raw_ostream& out) {
  const std::string before = printable(remark.before);
  const std::string marked = printable(remark.marked);
  out << llvm::format_decimal(remark.begin.line, 6) << " | " << before << marked << printable(remark.after) << "\n";
  out.indent(6) << " | ";
  llvm::WithColor(out.indent(widthOf(before)), colour) << '^' << std::string(std::max(widthOf(marked), 1U) - 1, '~');
  out << "\n";
}

void printRemark(const Remark& remark, const llvm::Twine& label, llvm::HighlightColor colour, llvm::raw_ostream& out) {
  if (remark.file.empty())
    out << "  ";
  else
    out << printable(remark.file) << ':' << remark.begin.line << ':' << remark.begin.column << ": ";
  llvm::WithColor(out, colour) << label << ": ";
  out << printable(remark.message) << "\n";
  if (!remark.file.empty())
    printExcerpt(remark, colour, out);
}

nlohmann::ordered_json toJson(const Remark& remark) {
  return {{"file", remark.file},        {"line", remark.begin.line},      {"column", remark.begin.column},
          {"endLine", remark.end.line}, {"endColumn", remark.end.column}, {"message", remark.message}};
}

} // namespace

std::string lineKeyOf(Text line) {
  constexpr size_t longestKey = 1000;
  std::string key;
  for (size_t at = 0; at < line.size() && key.size() < longestKey; ++at)
    if (!llvm::isSpace(line[at]))
      key += line[at];
  return key;
}

std::vector<Report> locate(llvm::ArrayRef<Diagnostic> diagnostics, llvm::ArrayRef<preprocess::LineMark> marks) {
  project::Columns columns(charactersIn);
  std::vector<Report> reports;
  for (const Diagnostic& diagnostic : diagnostics) {
    reports.push_back(
        {remarkAt(diagnostic.range, diagnostic.message, marks, columns), diagnostic.severity, diagnostic.codeText()});
    for (const Note& note : diagnostic.notes)
      reports.back().notes.push_back(remarkAt(note.range, note.message, marks, columns));
  }
  return reports;
}

void printText(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out) {
  using Colour = llvm::HighlightColor;
  for (const Report& report : reports) {
    printRemark(report, llvm::Twine(severityName(report.severity)) + "[" + report.code + "]",
                report.severity == Severity::Error ? Colour::Error : Colour::Warning, out);
    for (const Remark& note : report.notes)
      printRemark(note, "note", Colour::Note, out);
    if (!report.configurations.empty())
      printRemark({.message = "only under the configuration " + llvm::join(report.configurations, ", ")}, "note",
                  Colour::Note, out);
  }
}

void printJson(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out) {
  auto items = nlohmann::ordered_json::array();
  for (const Report& report : reports) {
    auto& item = items.emplace_back(toJson(report));
    item["severity"] = severityName(report.severity);
    item["code"] = report.code;
    item["notes"] = nlohmann::ordered_json::array();
    for (const Remark& note : report.notes)
      item["notes"].push_back(toJson(note));
    if (!report.configurations.empty())
      item["configurations"] = report.configurations;
  }
  out << nlohmann::ordered_json{{"diagnostics", items}}.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)
      << "\n";
}

} // namespace patois::cli
