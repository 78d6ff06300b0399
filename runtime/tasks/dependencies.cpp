#include "runtime/tasks/dependencies.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::tasks {

std::vector<uint32_t> Dependencies::add(const Uses& uses) {
  std::vector<uint32_t> earlier;
  for (const uint32_t index : llvm::concat<const uint32_t>(uses.reads, uses.writes))
    if (const std::optional<uint32_t> writer = data[index].writer)
      earlier.push_back(*writer);
  for (const uint32_t index : uses.writes)
    llvm::append_range(earlier, data[index].readersSince);
  for (const uint32_t index : uses.reads)
    data[index].readersSince.push_back(count);
  for (const uint32_t index : uses.writes)
    data[index] = {count, {}};
  ++count;
  llvm::sort(earlier);
  earlier.erase(std::unique(earlier.begin(), earlier.end()), earlier.end());
  return earlier;
}

} // namespace patois::tasks
