#include "server/views/checkpoints_page.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace patois::views {
namespace {

using llvm::formatv;
using nlohmann::json;

/// The colours are VS Code's where it defines them, and otherwise follow the system's light or dark scheme.
constexpr const char* style = R"css(
:root { --paper: #fff; --ink: #24292f; --faint: #656d76; --rule: #d8dee4; }
@media (prefers-color-scheme: dark) { :root { --paper: #1f1f1f; --ink: #ddd; --faint: #9d9d9d; --rule: #3c3c3c; } }
body { --back: var(--vscode-editor-background, var(--paper)); --dim: var(--vscode-descriptionForeground, var(--faint));
  --line: var(--vscode-editorWidget-border, var(--rule)); --mono: var(--vscode-editor-font-family, ui-monospace), monospace;
  margin: 0 auto; padding: 14px 20px; max-width: 70em; background: var(--back);
  color: var(--vscode-foreground, var(--ink)); font: 13px/1.45 var(--vscode-font-family, system-ui), sans-serif; }
h1 { font-size: 1.3em; font-weight: 600; margin: 0; }
h2 { display: flex; flex-wrap: wrap; gap: 0 .7em; align-items: baseline; font-size: 1.05em; font-weight: 400; margin: 0; }
h2 .name { font: 600 1.05em var(--mono); margin-right: auto; overflow-wrap: anywhere; }
p { margin: 4px 0; } .dim { color: var(--dim); }
code { font: .95em var(--mono); color: inherit; background: none; padding: 0; border-radius: 0; }
section { border-top: 1px solid var(--line); margin-top: 12px; padding-top: 10px; }
.picture { margin: 8px 0; min-width: 6px; } .parts { display: flex; } .part { min-width: 3px; }
.picture, .part { container-type: inline-size; } @container (width < 60px) { .box { color: transparent; } }
.box { height: 22px; line-height: 22px; margin: 0 1px 2px 0; border-radius: 3px; text-indent: 6px; overflow: hidden;
  white-space: nowrap; text-overflow: ellipsis; background: color-mix(in srgb, var(--hue) 42%, var(--back));
  outline: 1px solid var(--vscode-contrastBorder, transparent); outline-offset: -1px; }
.function { --hue: var(--vscode-charts-purple, #a371f7); } .loop { --hue: var(--vscode-charts-yellow, #d4a72c); }
.item { --hue: var(--vscode-charts-blue, #3794ff); } .callee { --hue: var(--dim); }
.other { --hue: var(--vscode-charts-red, #f14c4c); }
.key { display: inline-block; width: .8em; height: .8em; margin: 0 .35em 0 .9em; border-radius: 2px;
  background: color-mix(in srgb, var(--hue) 60%, var(--back)); } .key:first-child { margin-left: 0; }
table { width: 100%; border-collapse: collapse; }
td { padding: 3px 4px; vertical-align: baseline; overflow-wrap: anywhere; }
td:first-child { min-width: 4em; white-space: nowrap; } td:last-child { width: 100%; max-width: 0; }
.size { float: right; margin-left: 1em; font-variant-numeric: tabular-nums; }
td .source { display: block; margin-top: 2px; padding-left: 6px; border-left: 2px solid var(--line); color: var(--dim);
  white-space: pre; overflow: hidden; text-overflow: ellipsis; }
.gone code { text-decoration: line-through; color: var(--dim); }
.more, .less { padding: 0 6px; border-radius: 9px; white-space: nowrap; background: color-mix(in srgb, var(--hue) 30%, var(--back)); }
.more { --hue: var(--vscode-charts-red, #f14c4c); } .less { --hue: var(--vscode-charts-green, #3fb950); }
.advice { border-left: 3px solid var(--vscode-charts-green, #3fb950); padding: 1px 8px; }
)css";

std::string escaped(llvm::StringRef text) {
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::printHTMLEscaped(text, out);
  return result;
}

std::string textOf(const json& object, const char* key) { return escaped(object.value(key, "")); }
int64_t numberOf(const json& object, const char* key) { return object.value(key, int64_t{0}); }
int64_t totalOf(const json& item) { return numberOf(item, "bytes") * numberOf(item, "count"); }
std::string bytes(int64_t count) { return formatv("{0:N} B", count); }

const json& listOf(const json& object, const char* key) {
  static const json none = json::array();
  return object.contains(key) ? object[key] : none;
}

std::string placeOf(const json& object) {
  return formatv(R"( data-file="{0}" data-line="{1}")", textOf(object, "file"), numberOf(object, "line"));
}

std::string change(int64_t now, int64_t before) {
  if (now == before)
    return "";
  return formatv(R"( <span class="{0}">{1}{2}</span>)", now > before ? "more" : "less", now > before ? "+" : "−",
                 bytes(std::abs(now - before)));
}

/// Lines move as the user types, so things are matched by name: each to the first of `unmatched`, which loses it.
const json* takeMatch(std::vector<const json*>& unmatched, const json& object,
                      std::initializer_list<const char*> keys) {
  const auto match = llvm::find_if(unmatched, [&](const json* other) {
    return llvm::all_of(keys, [&](const char* key) { return other->value(key, "") == object.value(key, ""); });
  });
  if (match == unmatched.end())
    return nullptr;
  const json* found = *match;
  unmatched.erase(match);
  return found;
}

std::vector<const json*> pointersTo(const json& list) {
  std::vector<const json*> pointers;
  for (const json& each : list)
    pointers.push_back(&each);
  return pointers;
}

class Page {
public:
  Page(llvm::raw_ostream& out, const json& beside, SourceReader read)
      : out(out), beside(beside), others(pointersTo(listOf(beside, "contexts"))), read(read) {}

  void print(llvm::StringRef file, const json& report, const json& earlier) {
    const std::string name = escaped(llvm::sys::path::filename(file));
    out << "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
        << R"(<meta name="viewport" content="width=device-width"><title>Checkpoints of )" << name << "</title><style>"
        << style << "</style></head><body><main>\n<h1>Checkpoints of " << name << "</h1>\n"
        << R"(<p class="dim">What the code of )" << textOf(report, "compiler")
        << R"( stores for each thread, to one scale.</p><p class="dim">)"
        << R"(<i class="key function"></i>function<i class="key loop"></i>loop<i class="key item"></i>value)"
        << R"(<i class="key callee"></i>recomputed callee</p>)" << '\n';
    std::vector<const json*> unmatched = pointersTo(listOf(earlier, "contexts"));
    std::vector<std::pair<const json*, const json*>> contexts;
    for (const json& context : listOf(report, "contexts")) {
      contexts.emplace_back(&context, takeMatch(unmatched, context, {"function", "file"}));
      largest = std::max(largest, numberOf(context, "peakBytes"));
    }
    for (const json* other : others)
      largest = std::max(largest, numberOf(*other, "bytes"));
    llvm::sort(contexts, [](const auto& a, const auto& b) {
      return std::pair(-numberOf(*a.first, "peakBytes"), a.first) <
             std::pair(-numberOf(*b.first, "peakBytes"), b.first);
    });
    for (const auto& [context, before] : contexts)
      printContext(*context, before);
    for (const json& skipped : listOf(report, "skipped"))
      out << formatv(R"(<section><h2{0}><span class="name">{1}</span>skipped</h2><p class="dim">{2}</p></section>)",
                     placeOf(skipped), textOf(skipped, "function"), textOf(skipped, "reason"));
    if (contexts.empty() && listOf(report, "skipped").empty())
      out << "<section>No function here is <code>[Differentiable]</code>.</section>";
    out << "\n</main></body></html>\n";
  }

private:
  void printContext(const json& context, const json* before) {
    const int64_t own = numberOf(context, "bytes");
    const int64_t peak = numberOf(context, "peakBytes");
    out << "<section><h2" << placeOf(context) << R"(><span class="name">)" << textOf(context, "function") << "</span>";
    if (own != 0)
      out << "<b>" << bytes(own) << "</b>";
    else
      out << R"(<span class="dim">)"
          << (context.value("customDerivative", false) ? "custom derivative" : "stores nothing") << "</span>";
    out << change(own, before ? numberOf(*before, "bytes") : own);
    if (peak != own)
      out << R"(<span class="dim">peak )" << bytes(peak) << "</span>"
          << change(peak, before ? numberOf(*before, "peakBytes") : peak);
    out << "</h2>\n";
    if (const json& path = listOf(context, "callPath"); !path.empty())
      out << R"(<p class="dim">reached through )" << escaped(llvm::join(path.get<std::vector<std::string>>(), " › "))
          << "</p>";
    if (peak != 0) {
      out << formatv(R"(<div class="picture" style="width:{0:F2}%">)", 100.0 * double(peak) / double(largest));
      printBox("function", context, textOf(context, "function"), peak);
      out << R"(<div class="parts">)";
      printParts(pointersTo(listOf(context, "items")), 0);
      if (peak != own)
        printPart("callee", context, "recomputed callee", peak - own, [] {});
      out << "</div></div>\n";
    }
    if (const json* other = takeMatch(others, context, {"function", "file"}))
      out << formatv(
          R"(<div class="picture" style="width:{0:F2}%"><div class="box other"></div></div><p class="dim">{1} stores {2}.</p>)",
          100.0 * double(numberOf(*other, "bytes")) / double(largest), textOf(beside, "compiler"),
          bytes(numberOf(*other, "bytes")));
    printTable(context, before);
    for (const json& advice : listOf(context, "advice"))
      out << formatv(R"(<p class="advice"{0}><code>[{1}]</code> on <code>{2}</code> would save {3} at the peak.</p>)",
                     placeOf(advice), textOf(advice, "attribute"), textOf(advice, "function"),
                     bytes(numberOf(advice, "savedBytes")));
    out << "</section>\n";
  }

  void printBox(const char* kind, const json& place, const std::string& label, int64_t size) {
    out << formatv(R"(<div class="box {0}"{1} title="{2}: {3}">{2} · {3}</div>)", kind, placeOf(place), label,
                   bytes(size));
  }

  void printPart(const char* kind, const json& place, const std::string& label, int64_t size,
                 llvm::function_ref<void()> printInside) {
    out << R"(<div class="part" style="flex:)" << size << R"( 1 0">)";
    printBox(kind, place, label, size);
    out << R"(<div class="parts">)";
    printInside();
    out << "</div></div>";
  }

  /// Items that are inside the same `depth` loops: each under the next of its loops, if it has another.
  void printParts(std::vector<const json*> items, size_t depth) {
    const auto loopOf = [&](const json* item) {
      const json& loops = listOf(*item, "loops");
      return depth < loops.size() ? loops[depth] : json();
    };
    while (!items.empty()) {
      const json& first = *items.front();
      const json loop = loopOf(&first);
      const auto belongs = [&](const json* item) { return loop.is_null() ? item == &first : loopOf(item) == loop; };
      std::vector<const json*> inside;
      llvm::copy_if(items, std::back_inserter(inside), belongs);
      llvm::erase_if(items, belongs);
      int64_t size = 0;
      for (const json* item : inside)
        size += totalOf(*item);
      if (loop.is_null())
        printPart("item", first, textOf(first, "name") + ", line " + std::to_string(numberOf(first, "line")), size,
                  [] {});
      else
        printPart("loop", loop, "loop at line " + std::to_string(numberOf(loop, "line")), size,
                  [&] { printParts(inside, depth + 1); });
    }
  }

  void printTable(const json& context, const json* before) {
    std::vector<const json*> unmatched = pointersTo(listOf(before ? *before : context, "items"));
    out << "<table>";
    for (const json& item : listOf(context, "items")) {
      const json* match = takeMatch(unmatched, item, {"name", "type"});
      const std::string file = item.value("file", "");
      const auto line = item.value("line", 0U);
      const auto source = read(file);
      const std::string where =
          file == context.value("file", "") ? "line " : escaped(llvm::sys::path::filename(file)) + ":";
      out << "<tr" << placeOf(item) << R"(><td class="dim">)" << where << line << R"(</td><td><span class="size">)";
      if (numberOf(item, "count") != 1)
        out << formatv("{0:N} × ", numberOf(item, "count"));
      out << bytes(numberOf(item, "bytes")) << change(totalOf(item), match ? totalOf(*match) : 0)
          << formatv(R"(</span><code>{0} <b>{1}</b></code><div class="dim">{2}</div>)", textOf(item, "type"),
                     textOf(item, "name"), textOf(item, "reason"));
      if (source && line != 0 && line <= source->lineCount())
        out << R"(<code class="source">)" << escaped(source->lineText(line).trim()) << "</code>";
      out << "</td></tr>\n";
    }
    for (const json* item : unmatched)
      out << formatv(R"(<tr class="gone"><td></td><td><span class="size">{2}</span><code>{0} {1}</code></td></tr>)",
                     textOf(*item, "type"), textOf(*item, "name"), change(0, totalOf(*item)));
    out << "</table>";
  }

  llvm::raw_ostream& out;
  const json& beside;
  /// Its contexts that are not yet drawn.
  std::vector<const json*> others;
  SourceReader read;
  int64_t largest = 1;
};

} // namespace

std::string checkpointsPage(llvm::StringRef file, const json& report, const json& earlier, const json& beside,
                            SourceReader read) {
  std::string page;
  llvm::raw_string_ostream out(page);
  Page(out, beside, read).print(file, report, earlier);
  return page;
}

} // namespace patois::views
