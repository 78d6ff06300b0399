// Growing a selection along the syntax.
#include "analysis/ide/features.h"

namespace patois::ide {

std::vector<FileRange> selections(const View& view, uint32_t offset) {
  std::vector<FileRange> around;
  if (const auto token = view.tokenAt(offset))
    around.push_back(view.expanded().spellingOf(view.expanded().tokens[*token]));
  for (const uint32_t number : view.treesIn(offset, offset))
    for (const syntax::Node& node : view.tree(number).nodes)
      if (const FileRange range = view.parsed().rangeOf(number, node.span); touches(range, view.file, offset))
        around.push_back(range);
  std::ranges::sort(around, {}, [](FileRange range) { return std::pair(range.end - range.begin, range.begin); });
  std::vector<FileRange> nested;
  for (const FileRange range : around)
    if (nested.empty() ||
        (range != nested.back() && range.begin <= nested.back().begin && range.end >= nested.back().end))
      nested.push_back(range);
  return nested;
}

} // namespace patois::ide
