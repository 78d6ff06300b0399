#include "server/project/columns.h"

#include <algorithm>

namespace patois::project {

uint32_t Columns::before(const SourceFile& file, uint32_t offset) {
  constexpr uint32_t stride = 256;
  const auto [line, column] = file.lineColumn(offset);
  const llvm::StringRef text = file.lineText(line).take_front(column - 1);
  if (text.size() <= stride)
    return widthOf(text);

  std::vector<Milestone>& milestones = longLines.try_emplace({&file, line}, 1).first->second;
  while (milestones.back().bytes + stride < text.size()) {
    const Milestone last = milestones.back();
    uint32_t next = last.bytes + stride;
    while (next < text.size() && (text[next] & 0xC0) == 0x80)
      ++next;
    milestones.push_back({next, last.width + widthOf(text.slice(last.bytes, next))});
  }
  const Milestone nearest = std::ranges::upper_bound(milestones, text.size(), {}, &Milestone::bytes)[-1];
  return nearest.width + widthOf(text.drop_front(nearest.bytes));
}

} // namespace patois::project
