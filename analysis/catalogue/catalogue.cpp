#include "analysis/catalogue/catalogue.h"

#include "analysis/base/diagnostic.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <vector>

namespace patois::catalogue {
namespace {

using llvm::StringRef;

Entry parseEntry(StringRef section) {
  const auto [heading, body] = section.split('\n');
  const auto [code, title] = heading.split(": ");
  const auto [prose, example] = body.split("```diff\n");
  return {.code = code, .title = title, .prose = prose.trim(), .difference = example.split("\n```").first};
}

std::vector<Entry> parsePages() {
  std::vector<Entry> parsed;
  for (const StringRef page : pages())
    for (const StringRef section : llvm::drop_begin(llvm::split(page, "\n## ")))
      parsed.push_back(parseEntry(section));

  std::ranges::sort(parsed, [](const Entry& a, const Entry& b) { return a.code < b.code; });
  return parsed;
}

/// The lines that both sides share, and those with this sign.
std::string sideOf(StringRef difference, char sign) {
  std::string side;
  for (const StringRef line : llvm::split(difference, '\n'))
    if (line.empty() || line.front() == ' ' || line.front() == sign)
      side += line.substr(1).str() + "\n";
  return side;
}

} // namespace

std::string Entry::wrong() const { return sideOf(difference, '-'); }

std::string Entry::mended() const { return sideOf(difference, '+'); }

llvm::ArrayRef<Entry> entries() {
  static const std::vector<Entry> all = parsePages();
  return all;
}

const Entry* find(StringRef code) {
  uint32_t number = 0;
  const bool isNumber = !code.ltrim("EWew").getAsInteger(10, number);
  const std::string spelling = isNumber ? Diagnostic{.code = number}.codeText() : code.str();

  const auto* found = llvm::find_if(entries(), [&](const Entry& entry) { return entry.code == spelling; });
  return found == entries().end() ? nullptr : found;
}

std::string explain(const Entry& entry) {
  std::string page = ("# " + entry.code + ": " + entry.title + "\n\n" + entry.prose + "\n").str();
  if (entry.difference.empty())
    return page;

  page += "\nWrong:\n\n```slang\n" + entry.wrong() + "```\n";
  page += "\nMended:\n\n```slang\n" + entry.mended() + "```\n";
  return page;
}

} // namespace patois::catalogue
