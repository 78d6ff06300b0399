#include "server/lsp/commands.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::lsp {
namespace {

using Lines = std::vector<std::string>;

std::string shortened(const json& value) {
  constexpr size_t longest = 400;
  const std::string text = value.dump();
  return text.size() <= longest ? text : text.substr(0, longest) + "...";
}

void addCheckpoints(const json& context, Lines& lines) {
  lines.push_back(context.value("function", "") + " stores " + bytesText(lookup(context, "/bytes")));
  for (const json& item : lookup(context, "/items"))
    lines.push_back("  line " + lookup(item, "/line").dump() + ": " + item.value("name", "") + ", " +
                    lookup(item, "/count").dump() + " x " + bytesText(lookup(item, "/bytes")) + ": " +
                    item.value("reason", ""));
}

void addGradientCheck(const json& check, Lines& lines) {
  lines.push_back(check.value("function", "") + " " + check.value("status", "") +
                  (check.contains("reason") ? ": " + check.value("reason", "") : ""));
  if (const json& first = lookup(check, "/mismatches"); !first.empty())
    lines.push_back("  d " + first[0].value("output", "") + " / d " + first[0].value("input", "") + " is " +
                    lookup(first[0], "/forward").dump() + " forward, " + lookup(first[0], "/backward").dump() +
                    " backward, and " + lookup(first[0], "/differences").dump() + " by differences");
  for (const char* gaps : {"/findings", "/unreached"})
    for (const json& gap : lookup(check, gaps))
      if (!gap.value("fails", false))
        lines.push_back((gap.contains("line") ? "  line " + gap["line"].dump() + ": " : "  ") +
                        gap.value("message", ""));
  if (const json& fault = lookup(check, "/fault"); fault.is_object())
    lines.push_back("  the custom derivative at fault is " + fault.value("function", ""));
}

} // namespace

std::string bytesText(const json& count) { return count.dump() + (count == 1 ? " byte" : " bytes"); }

std::string summaryOf(const json& result) {
  Lines lines;
  for (const auto& output : lookup(result, "/outputs").items())
    lines.push_back(output.key() + " = " + shortened(output.value()));
  for (const json& context : lookup(result, "/contexts"))
    addCheckpoints(context, lines);
  for (const json& skipped : lookup(result, "/skipped"))
    lines.push_back(skipped.value("function", "") + ": " + skipped.value("reason", ""));
  for (const json& check : lookup(result, "/functions"))
    addGradientCheck(check, lines);
  for (const json& call : lookup(result, "/calls"))
    lines.push_back(shortened(call));
  if (result.contains("code"))
    lines.push_back(result.value("code", ""));
  return lines.empty() ? "Done; there is nothing to show." : llvm::join(lines, "\n");
}

} // namespace patois::lsp
