#include "server/cli/report.h"

#include "analysis/base/disk_files.h"
#include "server/project/project.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/Unicode.h>
#include <llvm/Support/WithColor.h>
#include <nlohmann/json.hpp>

namespace patois::cli {
namespace {

using Text = llvm::StringRef;

bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

/// The offset of the character in this column.
size_t offsetOfColumn(Text line, uint32_t column) {
  size_t at = 0;
  for (; at < line.size() && (!startsCharacter(line[at]) || --column > 0); ++at) {
  }
  return at;
}

Remark remarkAt(FileRange range, const std::string& message, llvm::ArrayRef<preprocess::LineMark> marks) {
  if (!range.file)
    return {.message = message};
  Text path = range.file->path();
  int64_t shift = 0;
  for (const preprocess::LineMark& mark : marks)
    if (mark.file == range.file && mark.offset <= range.begin)
      std::tie(path, shift) = std::tie(mark.path, mark.shift);
  const auto placeOf = [&](uint32_t offset) {
    const auto [line, column] = range.file->lineColumn(offset);
    const auto characters = llvm::count_if(range.file->text().substr(offset - column + 1, column - 1), startsCharacter);
    return LineColumn{static_cast<uint32_t>(line + shift), static_cast<uint32_t>(characters + 1)};
  };
  static const std::string current = normalPath(".");
  return {(project::isInside(path, current) ? path.drop_front(current.size()).ltrim("/\\") : path).str(),
          placeOf(range.begin), placeOf(range.end),
          range.file->lineText(range.file->lineColumn(range.begin).line).str(), message};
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
  constexpr uint32_t mostContext = 100;
  const Text line = remark.sourceLine;
  const uint32_t first = remark.begin.column;
  const uint32_t last =
      std::min(remark.end.line == remark.begin.line ? remark.end.column : UINT32_MAX, first + mostContext);
  const auto columns = [&](uint32_t from, uint32_t to) {
    return printable(line.slice(offsetOfColumn(line, from), offsetOfColumn(line, to)));
  };
  const std::string before = columns(first > mostContext ? first - mostContext : 1, first);
  const std::string marked = columns(first, last);
  out << llvm::format_decimal(remark.begin.line, 6) << " | " << before << marked << columns(last, last + mostContext)
      << "\n";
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

std::vector<Report> locate(llvm::ArrayRef<Diagnostic> diagnostics, llvm::ArrayRef<preprocess::LineMark> marks) {
  std::vector<Report> reports;
  for (const Diagnostic& diagnostic : diagnostics) {
    reports.push_back(
        {remarkAt(diagnostic.range, diagnostic.message, marks), diagnostic.severity, diagnostic.codeText()});
    for (const Note& note : diagnostic.notes)
      reports.back().notes.push_back(remarkAt(note.range, note.message, marks));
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
