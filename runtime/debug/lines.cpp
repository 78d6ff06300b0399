#include "runtime/debug/lines.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace patois::debug {

Lines::Lines(const flat::Kernel& kernel, const PlaceResolver& places) : kernel(kernel), places(places) {
  // Overloads have one name.
  std::map<llvm::StringRef, std::set<uint32_t>> entries;
  for (const flat::Mark& mark : kernel.marks) {
    positions.push_back(of(mark.place));
    if (mark.kind == ir::Mark::Entry)
      entries[mark.function].insert(positions.back().at.line);
  }

  for (const auto [mark, position] : llvm::zip(kernel.marks, positions)) {
    const std::set<uint32_t>& lines = entries[mark.function];
    const auto later = lines.upper_bound(position.at.line);
    firstLines.push_back(later == lines.begin() ? position.at.line : *std::prev(later));
  }
}

Position Lines::of(Place place) const {
  const FileRange range = place ? places.rangeOf(place) : FileRange();
  return {range.file, range.file ? range.file->lineColumn(range.begin) : LineColumn()};
}

std::optional<Position> Lines::firstStatement(llvm::function_ref<bool(const flat::Mark&)> isWanted) const {
  std::optional<Position> first;
  for (const auto [mark, position] : llvm::zip(kernel.marks, positions))
    if (mark.kind == ir::Mark::Statement && position.file && isWanted(mark) &&
        (!first || position.at.line < first->at.line))
      first = position;
  return first;
}

std::optional<Position> Lines::statementAt(llvm::StringRef path, uint32_t line) const {
  return firstStatement([&](const flat::Mark& mark) {
    return startOf(mark) <= line && line <= of(mark).at.line && of(mark).file->path() == path;
  });
}

std::optional<Position> Lines::statementOf(llvm::StringRef function) const {
  return firstStatement([&](const flat::Mark& mark) { return isNamed(mark.function, function); });
}

bool Lines::isNamed(llvm::StringRef instance, llvm::StringRef name) {
  std::string plain;
  int depth = 0;
  for (const char c : instance) {
    depth += c == '<' ? 1 : 0;
    if (depth == 0)
      plain += c;
    depth -= c == '>' && depth > 0 ? 1 : 0;
  }
  return instance == name || plain == name || plain.ends_with("." + name.str());
}

bool Lines::entersLine(const interpreter::Thread& thread) const {
  const interpreter::Scope& scope = thread.scopes.back();
  if (thread.hasJustReturned)
    return false;
  if (!scope.previous || scope.previous == scope.mark || scope.mark->kind == ir::Mark::Entry)
    return true;

  // A loop on one line enters it for each iteration.
  const Position& now = of(*scope.mark);
  const Position& before = of(*scope.previous);
  const bool goesBack =
      scope.mark->sweep == ir::Mark::Reverse ? now.at.column > before.at.column : now.at.column < before.at.column;
  return !now.isOnLineOf(before) || goesBack;
}

} // namespace patois::debug
