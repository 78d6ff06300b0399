// Counts columns in a time that does not grow with the length of the line.
#pragma once

#include "analysis/base/source.h"

#include <functional>
#include <map>

namespace patois::project {

/// It knows files by their addresses, so they must outlive it.
class Columns {
public:
  explicit Columns(std::function<uint32_t(llvm::StringRef)> widthOf) : widthOf(std::move(widthOf)) {}

  /// The width of what precedes the offset on its line.
  uint32_t before(const SourceFile& file, uint32_t offset);
  void clear() { longLines.clear(); }

private:
  struct Milestone {
    uint32_t bytes = 0;
    uint32_t width = 0;
  };

  std::function<uint32_t(llvm::StringRef)> widthOf;
  std::map<std::pair<const SourceFile*, uint32_t>, std::vector<Milestone>> longLines;
};

} // namespace patois::project
