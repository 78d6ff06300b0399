#include "server/views/layout_page.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <nlohmann/json.hpp>

namespace patois::views {
namespace {

using llvm::formatv;
using nlohmann::json;

constexpr uint64_t rowBytes = 16;
constexpr uint64_t mostRows = 64;
constexpr size_t hueCount = 6;

constexpr const char* style = R"css(
body { --back: var(--vscode-editor-background, Canvas); --dim: var(--vscode-descriptionForeground, GrayText);
  --line: var(--vscode-editorWidget-border, #8884); --mono: var(--vscode-editor-font-family, ui-monospace), monospace;
  margin: 0 auto; padding: 14px 20px; max-width: 70em; background: var(--back);
  color: var(--vscode-foreground, CanvasText); font: 13px/1.45 var(--vscode-font-family, system-ui), sans-serif; }
h1 { font: 600 1.3em var(--mono); margin: 0; } h2 { font-size: 1em; font-weight: 600; margin: 0; }
section { border-top: 1px solid var(--line); margin-top: 12px; padding-top: 10px; }
p { margin: 2px 0; } .dim { color: var(--dim); }
.both { display: flex; flex-wrap: wrap; gap: 8px 24px; align-items: start; margin: 8px 0; }
.bytes { flex: 1 1 22em; display: grid; grid-template-columns: 3em repeat(16, minmax(0, 1fr)); gap: 2px 0; font: .9em/22px var(--mono); }
.bytes > .dim { grid-column: 1; text-align: right; padding-right: 8px; }
.box, .padding { margin-right: 2px; border-radius: 3px; text-indent: 5px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.box, .key { background: color-mix(in srgb, var(--hue) 42%, var(--back)); outline: 1px solid var(--vscode-contrastBorder, transparent); outline-offset: -1px; }
.padding { background: repeating-linear-gradient(135deg, var(--line) 0 2px, transparent 2px 6px); }
.key { display: inline-block; width: .8em; height: .8em; margin-right: .5em; border-radius: 2px; }
.hue0 { --hue: var(--vscode-charts-blue, #3794ff); } .hue1 { --hue: var(--vscode-charts-yellow, #d4a72c); }
.hue2 { --hue: var(--vscode-charts-green, #3fb950); } .hue3 { --hue: var(--vscode-charts-purple, #a371f7); }
.hue4 { --hue: var(--vscode-charts-red, #f14c4c); } .hue5 { --hue: #2bb5b5; }
table { border-collapse: collapse; font: .9em/1.6 var(--mono); } th { font-weight: 400; color: var(--dim); }
td, th { padding: 0 8px; text-align: right; white-space: nowrap; } td:nth-child(-n+2), th:nth-child(-n+2) { text-align: left; }
)css";

std::string escaped(const json& text) {
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::printHTMLEscaped(text.get<std::string>(), out);
  return result;
}

uint64_t numberOf(const json& value) { return value.get<uint64_t>(); }

std::string placeOf(const json& field) {
  return field.contains("uri")
             ? formatv(R"( data-file="{0}" data-line="{1}")", escaped(field["uri"]), numberOf(field["line"])).str()
             : "";
}

void drawBytes(const json& layout, llvm::raw_ostream& out) {
  const json& fields = layout["fields"];
  const uint64_t size = numberOf(layout["size"]);
  const size_t padding = fields.size();
  std::vector<size_t> owners(std::min(size, mostRows * rowBytes), padding);
  for (size_t index = 0; index < fields.size(); ++index)
    for (const json& run : fields[index]["runs"])
      for (uint64_t at = numberOf(run[0]); at < std::min<uint64_t>(numberOf(run[0]) + numberOf(run[1]), owners.size());
           ++at)
        owners[at] = index;

  out << R"(<div class="bytes" role="img" aria-label="The bytes, sixteen to a row">)";
  for (size_t begin = 0, end = 1; begin < owners.size(); begin = end++) {
    while (end < owners.size() && end % rowBytes != 0 && owners[end] == owners[begin])
      ++end;
    if (begin % rowBytes == 0)
      out << R"(<span class="dim">)" << begin << "</span>";

    const std::string span = formatv(R"( style="grid-column: span {0}")", end - begin);
    if (owners[begin] == padding)
      out << formatv(R"(<span class="padding" title="padding"{0}></span>)", span);
    else
      out << formatv(R"(<span class="box hue{0}" title="{1}"{2}{3}>{1}</span>)", owners[begin] % hueCount,
                     escaped(fields[owners[begin]]["name"]), span, placeOf(fields[owners[begin]]));
  }
  out << (owners.size() < size ? R"(<span class="dim">…</span>)" : "") << "</div>";
}

void listFields(const json& layout, llvm::raw_ostream& out) {
  out << "<table><tr><th>field</th><th>type</th><th>offset</th><th>size</th></tr>";
  for (size_t index = 0; index < layout["fields"].size(); ++index) {
    const json& field = layout["fields"][index];
    out << formatv(R"(<tr{0}><td><span class="key hue{1}"></span>{2}</td><td class="dim">{3}</td>)", placeOf(field),
                   index % hueCount, escaped(field["name"]), escaped(field["type"]));
    if (numberOf(field["size"]) == 0)
      out << R"(<td class="dim" colspan="2">no bytes</td></tr>)";
    else
      out << formatv("<td>{0}</td><td>{1}</td></tr>", numberOf(field["offset"]), numberOf(field["size"]));
  }
  out << "</table>";
}

} // namespace

std::string layoutPage(const json& report) {
  std::string page;
  llvm::raw_string_ostream out(page);
  out << formatv(
      R"(<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{0}</title><style>{1}</style></head><body><main><h1>{0}</h1>)",
      escaped(report["type"]), style);
  for (const json& layout : report["layouts"]) {
    out << formatv(R"(<section data-rules="{0}"><h2>{1} <span class="dim">({0})</span></h2>)", escaped(layout["rules"]),
                   escaped(layout["title"]));
    out << formatv("<p>{0:N} bytes, of which {1:N} are padding; aligned to {2}.", numberOf(layout["size"]),
                   numberOf(layout["padding"]), numberOf(layout["alignment"]));
    llvm::ListSeparator separator;
    out << (layout["uses"].empty() ? "" : " So for ");
    for (const json& use : layout["uses"])
      out << separator << escaped(use);
    out << (layout["uses"].empty() ? "" : ".") << R"(</p><div class="both">)";

    drawBytes(layout, out);
    listFields(layout, out);
    out << "</div></section>\n";
  }
  out << "</main></body></html>\n";
  return page;
}

} // namespace patois::views
