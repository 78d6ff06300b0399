// The lines that an editor may fold: braces, inactive branches and runs of comments.
#include "analysis/base/stable_sort.h"
#include "analysis/ide/features.h"

namespace patois::ide {

std::vector<Fold> folds(const View& view) {
  const SourceFile& file = view.file;
  std::vector<Fold> found;
  const auto add = [&](uint32_t first, uint32_t last, bool isComment) {
    if (first < last)
      found.push_back({first, last, isComment});
  };
  const auto lineOf = [&](uint32_t offset) { return file.lineColumn(offset).line; };
  std::vector<uint32_t> open;
  uint32_t previous = 0;
  for (const Token& token : view.expanded().tokens) {
    if (!view.shows(token))
      continue;
    // A brace on a line of its own folds into its header.
    if (token.is('{')) {
      open.push_back(lineOf(
          token.startsLine && file.text().substr(previous, 1).find_first_of(";{},") != 0 ? previous : token.offset));
    } else if (token.is('}') && !open.empty()) {
      add(open.back(), lineOf(token.offset) - 1, false);
      open.pop_back();
    }
    previous = token.offset;
  }
  for (const FileRange inactive : view.expanded().inactiveRanges)
    if (inactive.file == &file)
      add(lineOf(inactive.begin), lineOf(inactive.end) - 1, false);
  for (uint32_t line = 1; line <= file.lineCount(); ++line) {
    const uint32_t first = line;
    const llvm::StringRef start = file.lineText(line).ltrim();
    if (start.starts_with("/*"))
      while (line < file.lineCount() && !file.lineText(line).contains("*/"))
        ++line;
    else if (start.starts_with("//"))
      while (line < file.lineCount() && file.lineText(line + 1).ltrim().starts_with("//"))
        ++line;
    add(first, line, true);
  }
  stableSort(found, {}, &Fold::firstLine);
  return found;
}

} // namespace patois::ide
